/* The actions that only read: expand, url-stats, stats and db-stats. */
#include <string.h>
#include <strings.h>

#include "base/timestamp.h"
#include "handlers/yourls.h"
#include "store/links.h"
#include "store/stats.h"
#include "store/yourls_links.h"

#define NOT_FOUND "Error: short URL not found"
#define NOT_SIMPLE "Need either XML or JSON format for stats"

/* Milliseconds. Totals and rankings read all of an owner's links. */
enum {
    TOTALS_PATIENCE = 10000
};

const char *yourls_title(const struct link *link)
{
    return link->title ? link->title : link->long_url;
}

const char *yourls_date(struct arena *arena, moment when)
{
    const char *time = timestamp_format(arena, when);

    return arena_printf(arena, "%.10s %.8s", time, strchr(time, 'T') + 1);
}

const char *yourls_short_url(const struct yourls *yourls, const struct link *link)
{
    return code_short_url(yourls->call->arena, yourls->call->config->base_url, link->code);
}

/* The `shorturl` parameter: a code, or one of this site's short URLs under either scheme. */
static const char *keyword_of(const struct yourls *yourls)
{
    struct arena *arena = yourls->call->arena;
    const char *given = text_trim(arena, yourls_parameter(yourls, "shorturl"));
    const char *site = strstr(yourls->call->config->base_url, "//") + 2;
    const char *slashes = strstr(given, "://");
    const char *rest = slashes ? slashes + 3 : given;
    size_t length = strlen(site);

    if (strncasecmp(rest, site, length) != 0 || rest[length] != '/')
        return given;
    rest += length + 1;

    const char *code = text_percent_decode(arena, rest, strcspn(rest, "?#"), &length);
    return code_is_possible(code, length) ? code : given;
}

/* Anyone may learn what the preview page would show them; the rest is the owner's. */
static bool may_expand(const struct call *call, const struct link *link)
{
    if (call->owner && link_may_be_managed(link, call->owner))
        return link->long_url;
    return link_state(link, call->session.now) == LINK_ACTIVE && !link_is_guarded(link);
}

const struct err *yourls_expand(struct yourls *yourls)
{
    const char *keyword = keyword_of(yourls);
    struct link link;
    const struct err *err = links_named(&yourls->call->session, keyword, &link);

    if (err && err->kind != ERR_NOT_FOUND)
        return err;
    if (err || !may_expand(yourls->call, &link)) {
        yourls->status = 404;
        yourls->simple = "not found";
        json_set_text(yourls->fields, "keyword", keyword);
        json_set_text(yourls->fields, "message", NOT_FOUND);
        json_set_text(yourls->fields, "errorCode", "404");
        return NULL;
    }
    yourls->simple = link.long_url;
    json_set_text(yourls->fields, "keyword", link.code);
    json_set_text(yourls->fields, "shorturl", yourls_short_url(yourls, &link));
    json_set_text(yourls->fields, "longurl", link.long_url);
    json_set_text(yourls->fields, "title", yourls_title(&link));
    json_set_text(yourls->fields, "message", "success");
    json_set_text(yourls->fields, "statusCode", "200");
    return NULL;
}

static void set_link(struct yourls *yourls, json_object *parent, const char *name,
                     const struct link *link)
{
    json_object *object = json_object_new_object();

    json_object_object_add(parent, name, object);
    json_set_text(object, "shorturl", yourls_short_url(yourls, link));
    json_set_text(object, "url", link->long_url);
    json_set_text(object, "title", yourls_title(link));
    json_set_text(object, "timestamp", yourls_date(yourls->call->arena, link->created_at));
    json_set_text(object, "ip", "");
    json_set_int(object, "clicks", link->clicks);
}

static void set_status(struct yourls *yourls, int status, const char *message)
{
    yourls->status = status;
    yourls->simple = NOT_SIMPLE;
    json_set_text(yourls->fields, "statusCode", arena_printf(yourls->call->arena, "%d", status));
    json_set_text(yourls->fields, "message", message);
}

const struct err *yourls_url_stats(struct yourls *yourls)
{
    struct session *session = &yourls->call->session;
    struct link link;
    const struct err *err = links_owned(session, yourls->call->owner, keyword_of(yourls), &link);

    if (err_is(err, ERR_NOT_FOUND) || err_is(err, ERR_GONE)) {
        set_status(yourls, 404, NOT_FOUND);
        return NULL;
    }
    TRY(err);
    TRY(stats_fill_clicks(session, (struct links){ &link, 1 }));
    set_status(yourls, 200, "success");
    set_link(yourls, yourls->fields, "link", &link);
    return NULL;
}

static int64_t visible_owner(const struct yourls *yourls)
{
    return yourls->call->owner->admin ? 0 : yourls->call->owner->id;
}

static const struct err *begin_counting(struct session *session)
{
    session->deadline = clock_ticks() + TOTALS_PATIENCE;
    return stats_bring_in(session);
}

static const struct err *set_totals(struct yourls *yourls, const char *name)
{
    int64_t links;
    int64_t clicks;

    TRY(yourls_totals(&yourls->call->session, visible_owner(yourls), &links, &clicks));

    json_object *totals = json_set_object(yourls->fields, name);
    json_set_int(totals, "total_links", links);
    json_set_int(totals, "total_clicks", clicks);
    set_status(yourls, 200, "success");
    return NULL;
}

/* As in YOURLS, what is not a number is 0. */
static int64_t count_parameter(const struct yourls *yourls, const char *name)
{
    int64_t count;

    return text_to_int(yourls_parameter(yourls, name), 0, INT64_MAX / 2, &count) ? count : 0;
}

static const char *order_of(const char *filter)
{
    if (text_equals(filter, "rand") || text_equals(filter, "random"))
        return "rand";
    return text_equals(filter, "bottom") || text_equals(filter, "last") ? filter : "top";
}

const struct err *yourls_stats(struct yourls *yourls)
{
    struct call *call = yourls->call;
    int64_t limit = count_parameter(yourls, "limit");
    struct yourls_ranking ranking = {
        .owner_id = visible_owner(yourls),
        .order = order_of(yourls_parameter(yourls, "filter")),
        .limit = limit < LIST_MAX ? limit : LIST_MAX,
        .start = count_parameter(yourls, "start"),
    };
    struct links links = { 0 };

    TRY(begin_counting(&call->session));
    if (limit > 0)
        TRY(yourls_ranked_links(&call->session, &ranking, &links));

    json_object *list = links.count ? json_set_object(yourls->fields, "links") : NULL;
    for (size_t i = 0; i < links.count; i++)
        set_link(yourls, list, arena_printf(call->arena, "link_%zu", i + 1), &links.items[i]);
    return set_totals(yourls, "stats");
}

const struct err *yourls_db_stats(struct yourls *yourls)
{
    TRY(begin_counting(&yourls->call->session));
    return set_totals(yourls, "db-stats");
}

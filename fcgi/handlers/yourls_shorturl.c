/* action=shorturl */
#include <string.h>

#include "core/destination.h"
#include "handlers/yourls.h"
#include "store/create.h"
#include "store/stats.h"
#include "transfer/cells.h"

enum {
    QUOTED_URL_MAX = 60,
    QUOTED_URL_CUT = 55
};

void yourls_outcome(struct yourls *yourls, int status, const char *code, const char *message)
{
    const char *number = arena_printf(yourls->call->arena, "%d", status);

    yourls->status = status;
    json_set_text(yourls->fields, "status", *code ? "fail" : "success");
    json_set_text(yourls->fields, "code", code);
    json_set_text(yourls->fields, "message", message);
    json_set_text(yourls->fields, "errorCode", status == 200 ? "" : number);
    json_set_text(yourls->fields, "statusCode", number);
}

static const char *quoted_url(struct arena *arena, const char *url)
{
    return strlen(url) > QUOTED_URL_MAX ? arena_printf(arena, "%.*s[...]", QUOTED_URL_CUT, url)
                                        : url;
}

/* Returns the `url` member. */
static json_object *describe(struct yourls *yourls, const struct link *link)
{
    json_object *url = json_set_object(yourls->fields, "url");

    json_set_text(url, "keyword", link->code);
    json_set_text(url, "url", link->long_url);
    json_set_text(url, "title", yourls_title(link));
    json_set_text(url, "date", yourls_date(yourls->call->arena, link->created_at));
    json_set_text(url, "ip", "");
    yourls->simple = yourls_short_url(yourls, link);
    json_set_text(yourls->fields, "title", yourls_title(link));
    json_set_text(yourls->fields, "shorturl", yourls->simple);
    return url;
}

/* With HTTP 200, as older YOURLS did: ShareX and others take nothing else. */
static const struct err *answer_existing(struct yourls *yourls, struct link *link)
{
    struct call *call = yourls->call;

    TRY(stats_fill_clicks(&call->session, (struct links){ link, 1 }));
    yourls_outcome(yourls, 200, "error:url",
                   arena_printf(call->arena, "%s already exists in database (short URL: %s)",
                                quoted_url(call->arena, link->long_url),
                                strstr(yourls_short_url(yourls, link), "//") + 2));
    json_set_int(describe(yourls, link), "clicks", link->clicks);
    return NULL;
}

/* Clients send a page's title as they find it, and YOURLS refuses none. */
static const char *tidy_title(struct arena *arena, const char *text)
{
    struct texts words = text_split(arena, cells_one_line(arena, text), " ");

    return cells_cut(arena, text_join(arena, words, " "), TITLE_MAX);
}

static const struct err *shorten(struct yourls *yourls, const char *url, const char *keyword)
{
    struct call *call = yourls->call;
    struct in6_addr client = call_client(call);
    const struct creator creator = { .owner = call->owner, .address = &client };
    struct draft draft = {
        .long_url = url,
        .alias = keyword,
        .title = tidy_title(call->arena, yourls_parameter(yourls, "title")),
    };
    struct creation made = { 0 };
    const struct err *err = call->owner && !*keyword
                                ? create_or_reuse(&call->session, &creator, &draft, &made)
                                : create_link(&call->session, &creator, &draft, &made);

    if (err_is(err, ERR_CONFLICT)) {
        yourls_outcome(yourls, 400, "error:keyword",
                       arena_printf(call->arena,
                                    "Short URL %s already exists in database or is reserved",
                                    keyword));
        return NULL;
    }
    TRY(err);
    if (made.is_reused)
        return answer_existing(yourls, &made.link);
    yourls_outcome(yourls, 200, "",
                   arena_printf(call->arena, "%s added to database",
                                quoted_url(call->arena, made.link.long_url)));
    describe(yourls, &made.link);
    if (made.owner_key)
        json_set_text(yourls->fields, "ownerKey", made.owner_key);
    return NULL;
}

const struct err *yourls_shorturl(struct yourls *yourls)
{
    struct call *call = yourls->call;
    const char *url = yourls_parameter(yourls, "url");
    const char *keyword = text_trim(call->arena, yourls_parameter(yourls, "keyword"));
    struct destination destination;
    const struct err *err = destination_parse(call->arena, url, strlen(url), &destination);

    if (err) {
        yourls_outcome(yourls, 400, "error:nourl",
                       arena_printf(call->arena, "Missing or malformed URL%s%s", *url ? ". " : "",
                                    *url ? err->message : ""));
        return NULL;
    }
    if (destination_is_short_link(call->arena, &destination, call->config->base_url)) {
        yourls_outcome(yourls, 400, "error:noloop", "URL is a short URL");
        return NULL;
    }
    return shorten(yourls, url, keyword);
}

#include "ingest.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "store/click.h"
#include "store/country.h"
#include "store/db.h"
#include "store/edge_history.h"
#include "store/log_receipts.h"
#include "store/ship.h"

struct redirect {
    const char *code; /* NULL unless it was asked for exactly as its short URL spells it */
    bool is_elsewhere;
    enum edge_mark mark;
    struct click click;
};

/* Only redirects are part of a stretch, so a log may be filtered for them. */
struct stretch {
    struct log_digest last;
    struct log_digest digests[STRETCH_LINES];
    struct redirect redirects[STRETCH_LINES];
    size_t length;
};

static bool is_redirect(const struct edge_line *line)
{
    return line->status == 302 && !line->is_internal &&
           (text_equals(line->method, "GET") || text_equals(line->method, "HEAD"));
}

static size_t length_without_port(const char *host)
{
    return *host == '[' ? strcspn(host, "]") : strcspn(host, ":");
}

static bool is_our_host(const struct config *config, const char *host)
{
    const char *ours = strstr(config->base_origin, "://") + 3;
    size_t length = length_without_port(ours);
    struct in6_addr address;

    /* Asked for by its address, the edge was asked for no other site. */
    if (address_parse(host, &address))
        return true;
    return length == length_without_port(host) && strncasecmp(ours, host, length) == 0;
}

/* One CDN may log many sites, and another site's /login is no click on ours. */
static bool is_ours(const struct config *config, const struct edge_line *line)
{
    return (!line->host || is_our_host(config, line->host)) &&
           text_starts_with(line->target, config->base_path) &&
           line->target[strlen(config->base_path)] == '/';
}

static const char *exact_code(struct arena *arena, const struct config *config, const char *target)
{
    const char *spelled = target + strlen(config->base_path) + 1;
    size_t length;
    const char *code = text_percent_decode(arena, spelled, strlen(spelled), &length);

    if (!code_is_possible(code, length))
        return NULL;
    return text_equals(code_short_url(arena, config->base_path, code), target) ? code : NULL;
}

static void find_country(const struct store *store, const struct edge_line *line,
                         char country[static 3])
{
    const unsigned char *given = (const unsigned char *)line->country;
    struct in6_addr address;

    if (given && isalpha(given[0]) && isalpha(given[1]) && !given[2] &&
        strcasecmp(line->country, "XX") != 0) {
        country[0] = (char)toupper(given[0]);
        country[1] = (char)toupper(given[1]);
    } else if (store->countries && line->address && address_parse(line->address, &address)) {
        country_of(store->countries, &address, country);
    }
}

/* What is kept of the line goes to the session's arena. */
static struct redirect redirect_of(struct session *session, struct arena *scratch,
                                   const struct edge_line *line)
{
    struct redirect redirect = { .is_elsewhere = !is_ours(session->config, line) };
    char referrer[REFERRER_MAX + 1];

    if (redirect.is_elsewhere || line->mark == MARK_NOT_CACHEABLE)
        return redirect;

    const char *code = exact_code(scratch, session->config, line->target);

    if (!code)
        return redirect;
    redirect.code = arena_strdup(session->arena, code);
    redirect.mark = line->mark;
    redirect.click = (struct click){
        .at = line->at,
        .agent = agent_classify(line->user_agent),
        .referrer =
            arena_strndup(session->arena, referrer, agent_referrer_host(line->referer, referrer)),
    };
    redirect.click.agent.is_bot |= line->is_prefetch || text_equals(line->method, "HEAD");
    find_country(session->store, line, redirect.click.country);
    return redirect;
}

static const struct err *read_redirect(struct session *session, struct arena *scratch,
                                       struct edge_log *log, struct stretch *stretch)
{
    struct edge_line line;
    const struct err *err = edge_log_next(log, scratch, &line);

    if (err)
        return err_new(session->arena, err->kind, "%s", err->message);
    if (log->has_ended || !is_redirect(&line))
        return NULL;

    const struct redirect redirect = redirect_of(session, scratch, &line);

    if (redirect.code && redirect.mark == MARK_UNKNOWN && session->config->edge_max_age == 0)
        return err_new(session->arena, ERR_INVALID,
                       "%s:%" PRId64 ": edge_max_age is 0 in %s, so the origin counts every click "
                       "itself, and this log would count them again.",
                       log->name, log->line_number, session->config->path);
    stretch->last = log_digest_next(stretch->last, log->text);
    stretch->digests[stretch->length] = stretch->last;
    stretch->redirects[stretch->length++] = redirect;
    return NULL;
}

static const struct err *read_stretch(struct session *session, struct edge_log *log,
                                      struct stretch *stretch)
{
    struct arena scratch = { 0 };
    const struct err *err = NULL;

    arena_alloc(&scratch, 1); /* so that rewinding keeps a block */
    const struct arena mark = scratch;

    for (stretch->length = 0; !err && !log->has_ended && stretch->length < STRETCH_LINES;) {
        err = read_redirect(session, &scratch, log, stretch);
        arena_rewind(&scratch, mark);
    }
    arena_free(&scratch);
    return err;
}

static int by_code(const void *one, const void *other)
{
    return strcmp(((const struct link *)one)->code, ((const struct link *)other)->code);
}

/* Tombstones too: the clicks of a link that has since been deleted still count for its owner. */
static const struct err *read_links(struct session *session, const struct redirect *redirects,
                                    size_t count, struct links *links, struct edge_history *history)
{
    struct arena *arena = session->arena;
    struct texts folds = { 0 };
    struct rows *rows;

    for (size_t i = 0; i < count; i++)
        if (redirects[i].code)
            texts_add(arena, &folds, code_fold(arena, redirects[i].code));
    TRY(db_query(session, &Q_EDGE_LINKS, PARAMS(param_array(arena, folds)), &rows));

    *links = (struct links){ .items = ARENA_NEW(arena, struct link, rows_count(rows)) };
    folds = (struct texts){ 0 };
    while (rows_next(rows)) {
        links->items[links->count++] = (struct link){
            .fold = row_text(rows, "fold"),
            .code = row_text(rows, "code"),
            .id = row_int(rows, "id"),
            .owner_id = row_int(rows, "owner_id"),
            .max_clicks = row_int(rows, "max_clicks"),
        };
        texts_add(arena, &folds, row_text(rows, "fold"));
    }
    return edge_history_read(session, folds, history);
}

/* The link that a redirect is to be counted for, or NULL. */
static const struct link *link_to_count(const struct redirect *redirect, struct links links,
                                        struct edge_history history)
{
    const struct link wanted = { .code = redirect->code };
    const struct link *link =
        wanted.code ? bsearch(&wanted, links.items, links.count, sizeof wanted, by_code) : NULL;

    if (!link)
        return NULL;
    switch (edge_history_counter(history, link, redirect->click.at)) {
    case BY_EDGE:
        return link;
    case BY_ORIGIN:
        /* The edge goes on answering from its cache until the purge reaches it. */
        return redirect->mark == MARK_CACHEABLE ? link : NULL;
    default:
        return NULL;
    }
}

static const struct err *count_redirects(struct session *session, const struct redirect *redirects,
                                         size_t count, struct ingested *sums)
{
    struct buf records = { .arena = session->arena };
    struct edge_history history;
    struct links links;

    TRY(read_links(session, redirects, count, &links, &history));
    for (size_t i = 0; i < count; i++) {
        const struct link *link = link_to_count(&redirects[i], links, history);
        struct click click = redirects[i].click;
        uint8_t record[CLICK_RECORD_MAX];

        if (!link) {
            ++*(redirects[i].is_elsewhere ? &sums->elsewhere : &sums->at_origin);
            continue;
        }
        click.link_id = link->id;
        click.owner_id = link->owner_id;
        click.fold = link->fold;
        buf_add(&records, record, click_encode(&click, record));
        ++*(click.agent.is_bot ? &sums->bots : &sums->clicks);
    }
    if (records.length == 0)
        return NULL;
    return ship_records(session, (const uint8_t *)records.data, records.length);
}

static const struct err *count_stretch(struct session *session, const struct stretch *stretch,
                                       struct ingested *sums)
{
    size_t counted;

    TRY(log_receipts_take(session, stretch->digests, stretch->length, &counted));
    sums->before += (int64_t)counted;
    if (counted == stretch->length)
        return NULL;
    return count_redirects(session, stretch->redirects + counted, stretch->length - counted, sums);
}

const struct err *ingest_log(struct session *session, struct edge_log *log, struct ingested *out)
{
    struct stretch *stretch = ARENA_NEW(session->arena, struct stretch, 1);

    *out = (struct ingested){ 0 };
    TRY(log_digest_start(session, &stretch->last));

    const struct arena mark = *session->arena;

    while (!log->has_ended) {
        TRY(read_stretch(session, log, stretch));
        if (stretch->length == 0)
            break;
        TRY(db_begin(session));
        TRY(db_end(session, count_stretch(session, stretch, out)));
        arena_rewind(session->arena, mark);
    }
    return NULL;
}

#include "store/links.h"

#include <inttypes.h>
#include <string.h>

#include "core/destination.h"
#include "store/stats.h"

enum {
    SEARCH_MAX = 1000
};

struct link link_from_row(const struct rows *row)
{
    return (struct link){
        .fold = row_text(row, "fold"),
        .code = row_text(row, "code"),
        .kind = (enum code_kind) * row_text(row, "kind"),
        .id = row_int(row, "id"),
        .owner_id = row_int(row, "owner_id"),
        .long_url = row_text(row, "long_url"),
        .starts_at = row_time(row, "starts_at"),
        .expires_at = row_time(row, "expires_at"),
        .used_up_at = row_time(row, "used_up_at"),
        .max_clicks = row_int(row, "max_clicks"),
        .has_password = !row_is_null(row, "password_hash"),
        .forward_query = row_bool(row, "forward_query"),
        .blocked = row_bool(row, "blocked"),
        .disabled = row_bool(row, "disabled"),
        .host = row_text(row, "host"),
        .title = row_text(row, "title"),
        .password_hash = row_text(row, "password_hash"),
        .tags = row_texts(row, "tags"),
        .created_at = row_time(row, "created_at"),
        .used_clicks = row_int(row, "used_clicks"),
        .imported_clicks = row_int(row, "imported_clicks"),
    };
}

struct links links_from_rows(struct arena *arena, struct rows *rows)
{
    struct links links = { ARENA_NEW(arena, struct link, rows_count(rows)), 0 };

    while (rows_next(rows))
        links.items[links.count++] = link_from_row(rows);
    return links;
}

const struct err *links_query(struct session *session, const struct query *query,
                              struct params params, struct links *out)
{
    struct rows *rows;

    TRY(db_query(session, query, params, &rows));
    *out = links_from_rows(session->arena, rows);
    return NULL;
}

struct link_keys links_keys(struct arena *arena, struct links links)
{
    struct texts folds = { 0 };
    struct texts ids = { 0 };

    for (size_t i = 0; i < links.count; i++) {
        texts_add(arena, &folds, links.items[i].fold);
        texts_add(arena, &ids, param_int(arena, links.items[i].id));
    }
    return (struct link_keys){ param_array(arena, folds), param_array(arena, ids) };
}

const struct err *links_of_folds(struct session *session, struct texts folds, struct links *out)
{
    return links_query(session, &Q_LINKS_OF_FOLDS, PARAMS(param_array(session->arena, folds)), out);
}

static const struct err *find(struct session *session, const struct query *query, const char *code,
                              struct link *out)
{
    struct links family;

    if (!code_is_possible(code, strlen(code)))
        return &link_unknown;
    TRY(links_query(session, query, PARAMS(code_fold(session->arena, code)), &family));

    const struct link *link = link_named(session->arena, family, code);
    if (!link)
        return &link_unknown;
    *out = *link;
    return NULL;
}

const struct err *links_named(struct session *session, const char *code, struct link *out)
{
    return find(session, &Q_LINKS_OF_FOLD, code, out);
}

const struct err *links_lock(struct session *session, const char *code, struct link *out)
{
    return find(session, &Q_LINKS_LOCK, code, out);
}

const struct err *links_check_owner(struct session *session, const struct owner *owner,
                                    const struct link *link)
{
    if (!link_may_be_managed(link, owner))
        return err_new(session->arena, ERR_FORBIDDEN, "This link belongs to someone else.");
    return link->long_url ? NULL : link_check_open(link, session->now);
}

const struct err *links_owned(struct session *session, const struct owner *owner, const char *code,
                              struct link *out)
{
    TRY(links_named(session, code, out));
    return links_check_owner(session, owner, out);
}

/* A cursor is the last link's creation time and id. */
static const struct err *read_cursor(struct arena *arena, const char *cursor, moment *created_at,
                                     int64_t *id)
{
    static const moment year_10000 = 253402300800 * SECOND;
    struct texts parts = text_split(arena, cursor, "_");

    if (parts.count != 2 ||
        !text_to_int(parts.items[0], -year_10000 / 5, year_10000 - 1, created_at) ||
        !text_to_int(parts.items[1], 0, INT64_MAX, id))
        return err_new(arena, ERR_INVALID, "cursor must be the `next` of an earlier page.");
    return NULL;
}

static const char *like_pattern(struct arena *arena, const char *search)
{
    struct buf pattern = { .arena = arena };

    buf_add_char(&pattern, '%');
    for (; *search; search++) {
        if (strchr("%_\\", *search))
            buf_add_char(&pattern, '\\');
        buf_add_char(&pattern, *search);
    }
    buf_add_char(&pattern, '%');
    return buf_text(&pattern);
}

/* People paste the whole short link, with its scheme or as the pages show it. */
static const char *without_base_url(struct arena *arena, const char *base_url, const char *search)
{
    const char *prefix = arena_printf(arena, "%s/", base_url);
    size_t length;

    if (!text_starts_with(search, prefix))
        prefix = strstr(prefix, "//") + 2;
    if (!text_starts_with(search, prefix))
        return search;
    search += strlen(prefix);

    const char *code = text_percent_decode(arena, search, strlen(search), &length);
    return text_is_utf8(code, length) ? code : search;
}

/* A destination is kept in ASCII, so what is not is also looked for in that spelling. */
struct patterns {
    const char *typed, *as_path, *as_url;
};

static struct patterns search_patterns(struct arena *arena, const char *search)
{
    struct patterns patterns = { .typed = *search ? like_pattern(arena, search) : NULL };
    const char *escaped = destination_escape(arena, search);
    const char *scheme = strstr(search, "://") ? "" : "https://";
    const char *url = arena_printf(arena, "%s%s", scheme, search);
    struct destination destination;

    if (text_equals(escaped, search))
        return patterns;
    patterns.as_path = like_pattern(arena, escaped);
    if (!destination_parse(arena, url, strlen(url), &destination))
        patterns.as_url = like_pattern(arena, destination.location + strlen(scheme));
    return patterns;
}

const struct err *links_list(struct session *session, const struct link_filter *filter,
                             struct links *out, const char **next)
{
    struct arena *arena = session->arena;
    const char *search = text_trim(arena, filter->search ? filter->search : "");
    const char *before = "infinity";
    int64_t before_id = 0;

    if (text_characters(search) > SEARCH_MAX)
        return err_new(arena, ERR_INVALID, "A search can be at most %d characters.", SEARCH_MAX);
    if (!text_is_empty(filter->cursor)) {
        moment created_at = 0;

        TRY(read_cursor(arena, filter->cursor, &created_at, &before_id));
        before = created_at ? param_time(arena, created_at) : "epoch";
    }

    struct patterns patterns =
        search_patterns(arena, without_base_url(arena, session->config->base_url, search));
    TRY(links_query(session, &Q_LINKS_LIST,
                    PARAMS(param_int_or_null(arena, filter->owner_id), before,
                           param_int(arena, before_id), patterns.typed,
                           text_is_empty(filter->tag) ? NULL : filter->tag,
                           param_int(arena, filter->limit + 1), patterns.as_path, patterns.as_url),
                    out));
    *next = NULL;
    if (out->count > (size_t)filter->limit) {
        const struct link *last = &out->items[--out->count - 1];

        *next = arena_printf(arena, "%" PRId64 "_%" PRId64, last->created_at, last->id);
    }
    return stats_fill_clicks(session, *out);
}

#include "store/block_marks.h"

#include <stdio.h>
#include <string.h>

#include "store/blocks.h"
#include "store/changes.h"
#include "store/follow.h"
#include "store/links.h"

enum {
    HOSTS_PER_PAGE = 2000,
    LINKS_PER_TRANSACTION = 1000,
    /* Each search passes over the host's links that are done, so there should be few searches. */
    LINKS_PER_SEARCH = 200000,
};

/* Hosts whose links are to get one mark. */
struct correction {
    bool blocked;
    struct texts hosts;
    int64_t *count;
};

/* Asks the blocklist again, under its lock: it may have changed since the hosts were chosen. */
static const struct err *mark_links(struct session *session, const struct correction *correction,
                                    struct texts folds)
{
    struct arena *arena = session->arena;
    bool *blocked = ARENA_NEW(arena, bool, correction->hosts.count);
    struct texts hosts = { 0 };
    struct rows *rows;

    TRY(db_lock(session, LOCK_BLOCKLIST));
    TRY(blocks_check_all(session, correction->hosts, blocked));
    for (size_t i = 0; i < correction->hosts.count; i++)
        if (blocked[i] == correction->blocked)
            texts_add(arena, &hosts, correction->hosts.items[i]);

    TRY(db_query(session, &Q_BLOCKS_MARK,
                 PARAMS(param_array(arena, folds), param_array(arena, hosts),
                        param_bool(correction->blocked)),
                 &rows));
    struct links links = links_from_rows(arena, rows);
    if (links.count == 0)
        return NULL;
    *correction->count += (int64_t)links.count;
    return changes_record(session, correction->blocked ? CHANGE_BLOCKED : CHANGE_UNBLOCKED, links);
}

static const struct err *mark_found(struct session *session, const struct correction *correction,
                                    struct rows *found)
{
    for (;;) {
        struct arena mark = *session->arena;
        struct texts folds = { 0 };

        while (folds.count < LINKS_PER_TRANSACTION && rows_next(found))
            texts_add(session->arena, &folds, row_text(found, "fold"));
        if (folds.count == 0)
            return NULL;
        TRY(db_begin(session));
        TRY(db_end(session, mark_links(session, correction, folds)));
        TRY(follow_changes(session));
        arena_rewind(session->arena, mark);
        if (folds.count < LINKS_PER_TRANSACTION)
            return NULL;
    }
}

static const char *index_key(struct arena *arena, const char *host)
{
    size_t length = strlen(host);
    char *key = arena_alloc(arena, length + 2);

    for (size_t i = 0; i < length; i++)
        key[i] = host[length - 1 - i];
    key[length] = '.';
    return key;
}

static const struct err *apply(struct session *session, const struct correction *correction)
{
    struct arena *arena = session->arena;
    struct texts keys = { 0 };

    for (size_t i = 0; i < correction->hosts.count; i++)
        texts_add(arena, &keys, index_key(arena, correction->hosts.items[i]));

    for (bool more = keys.count > 0; more;) {
        struct arena mark = *arena;
        int64_t before = *correction->count;
        struct rows *found;

        TRY(db_query(session, &Q_BLOCKS_UNMARKED,
                     PARAMS(param_array(arena, keys), param_bool(correction->blocked),
                            param_int(arena, LINKS_PER_SEARCH)),
                     &found));
        TRY(mark_found(session, correction, found));
        more = rows_count(found) == LINKS_PER_SEARCH && *correction->count > before;
        arena_rewind(arena, mark);
    }
    return NULL;
}

static const struct err *read_page(struct session *session, const char *from, const char *to,
                                   struct rows **rows)
{
    TRY(db_query(session, &Q_BLOCKS_PREFER_INDEX, NO_PARAMS, NULL));
    return db_query(session, &Q_BLOCKS_HOSTS,
                    PARAMS(from, to, param_int(session->arena, HOSTS_PER_PAGE)), rows);
}

/* Reads rows of Q_BLOCKS_HOSTS into `hosts`, and corrects those whose links need it. */
static const struct err *correct_page(struct session *session, struct rows *rows,
                                      struct texts *hosts, struct marked *marked)
{
    struct arena *arena = session->arena;
    bool *some_open = ARENA_NEW(arena, bool, rows_count(rows));
    bool *some_blocked = ARENA_NEW(arena, bool, rows_count(rows));
    bool *blocked = ARENA_NEW(arena, bool, rows_count(rows));
    struct correction stop = { .blocked = true, .count = &marked->stopped };
    struct correction restore = { .blocked = false, .count = &marked->restored };

    while (rows_next(rows)) {
        some_open[hosts->count] = row_bool(rows, "some_open");
        some_blocked[hosts->count] = row_bool(rows, "some_blocked");
        texts_add(arena, hosts, row_text(rows, "host"));
    }
    TRY(blocks_check_all(session, *hosts, blocked));
    for (size_t i = 0; i < hosts->count; i++)
        if (blocked[i] ? some_open[i] : some_blocked[i])
            texts_add(arena, blocked[i] ? &stop.hosts : &restore.hosts, hosts->items[i]);
    TRY(apply(session, &stop));
    return apply(session, &restore);
}

/* The range's ends are compared backwards, where '/' follows '.', a space comes before every
 * character of a host, and DEL after. */
const struct err *block_marks_correct(struct session *session, const char *domain,
                                      struct marked *marked)
{
    struct arena *arena = session->arena;
    const char *from = *domain ? arena_printf(arena, ".%s", domain) : "";
    const char *to = *domain ? arena_printf(arena, "/%s", domain) : "\x7f";
    char next[sizeof " ." + DOMAIN_MAX + 1];

    for (bool more = true; more; from = next) {
        struct arena mark = *arena;
        struct texts hosts = { 0 };
        struct rows *rows = NULL;

        TRY(db_begin(session));
        TRY(db_end(session, read_page(session, from, to, &rows)));
        TRY(correct_page(session, rows, &hosts, marked));
        more = hosts.count == HOSTS_PER_PAGE;
        if (more)
            snprintf(next, sizeof next, " .%s", hosts.items[hosts.count - 1]);
        arena_rewind(arena, mark);
    }
    return NULL;
}

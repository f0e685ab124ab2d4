#include "store/warm.h"

#include <string.h>

#include "store/follow.h"
#include "store/links.h"

enum {
    BATCH = 2000,
    BATCH_SHARE = 32,
    ENTRY_GUESS = 256
};

/* The rest is left to the links that visitors ask for. */
#define FULL_ENOUGH 0.8

/* A link's created_at is when its transaction began, which may be well before it showed. */
#define COMMIT_LAG (2 * MINUTE)

struct pass {
    struct session *session;
    struct cache_mark first;
    int64_t batch;
    char fold[2 * CODE_MAX]; /* how far a whole pass has come */
    moment created_at;       /* how far a pass over new links has come */
    int64_t id;
};

static const struct err *read_next(struct pass *pass, struct links *links)
{
    struct arena *arena = pass->session->arena;
    const char *batch = param_int(arena, pass->batch);
    struct texts folds = { 0 };
    struct rows *rows;

    if (!pass->created_at) {
        TRY(links_query(pass->session, &Q_LINKS_AFTER_FOLD, PARAMS(pass->fold, batch), links));
        if (links->count > 0)
            *stpncpy(pass->fold, links->items[links->count - 1].fold, sizeof pass->fold - 1) = '\0';
        return NULL;
    }
    TRY(db_query(pass->session, &Q_LINKS_MADE_SINCE,
                 PARAMS(param_time(arena, pass->created_at), param_int(arena, pass->id), batch),
                 &rows));
    while (rows_next(rows)) {
        texts_add(arena, &folds, row_text(rows, "fold"));
        pass->created_at = row_time(rows, "created_at");
        pass->id = row_int(rows, "id");
    }
    return links_of_folds(pass->session, folds, links);
}

const struct err *warm_run(struct session *session, bool only_new, struct warming *out)
{
    struct cache *cache = session->store->cache;
    struct arena *arena = session->arena;
    /* A batch must not by itself fill a small cache. */
    int64_t fitting = session->config->cache_size / BATCH_SHARE / ENTRY_GUESS;
    struct pass pass = { .session = session, .batch = fitting < BATCH ? fitting : BATCH };
    struct rows *clock;
    double fullness = 0;

    TRY(follow_changes(session));
    TRY(follow_mark(session, &pass.first));
    *out = (struct warming){ .has_cache = pass.first.change != 0 };
    if (!out->has_cache)
        return NULL;
    if (only_new && pass.first.warmed_at)
        pass.created_at = pass.first.warmed_at - COMMIT_LAG;
    TRY(db_query_row(session, &Q_INSTALL_NOW, NO_PARAMS, &clock));

    for (struct arena start = *arena;; arena_rewind(arena, start)) {
        struct cache_mark mark;
        struct links links;

        TRY(follow_mark(session, &mark));
        out->is_full = !mark.change || mark.serial != pass.first.serial ||
                       !cache_add(cache, arena, &mark, (struct links){ 0 }, &fullness) ||
                       fullness > FULL_ENOUGH;
        if (out->is_full)
            break;
        TRY(read_next(&pass, &links));
        if (links.count == 0)
            break;
        if (!cache_add(cache, arena, &mark, links, NULL)) {
            out->is_full = true;
            return NULL;
        }
        out->links += (int64_t)links.count;
    }
    cache_note_warmed(cache, &pass.first, row_time(clock, "now"));
    return NULL;
}

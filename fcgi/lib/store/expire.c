#include "store/expire.h"

#include "store/events.h"
#include "store/links.h"
#include "store/stats.h"

enum {
    BATCH = 1000
};

struct progress {
    moment cutoff;
    moment reached; /* starting there skips the index entries of the batches before */
    int64_t removed;
    bool is_done;
};

static struct links read_keys(struct arena *arena, struct rows *rows, moment *last_end)
{
    struct links links = { ARENA_NEW(arena, struct link, rows_count(rows)), 0 };

    while (rows_next(rows)) {
        links.items[links.count++] =
            (struct link){ .fold = row_text(rows, "fold"), .id = row_int(rows, "id") };
        if (last_end)
            *last_end = row_time(rows, "ended_at");
    }
    return links;
}

static const struct err *expire_batch(struct session *session, struct progress *progress)
{
    struct arena *arena = session->arena;
    const char *cutoff = param_time(arena, progress->cutoff);
    struct rows *rows;

    TRY(db_lock(session, LOCK_STATISTICS));
    TRY(db_query(session, &Q_LINKS_ENDED,
                 PARAMS(param_time(arena, progress->reached), cutoff, param_int(arena, BATCH)),
                 &rows));

    struct links ended = read_keys(arena, rows, &progress->reached);
    progress->is_done = ended.count < BATCH;
    if (ended.count == 0)
        return NULL;

    /* Given the cutoff again, it spares a link that has just been renewed. */
    struct link_keys keys = links_keys(arena, ended);
    TRY(db_query(session, &Q_LINKS_BURY, PARAMS(keys.folds, keys.ids, cutoff), &rows));
    progress->removed += (int64_t)rows_count(rows);
    return stats_forget(session, read_keys(arena, rows, NULL));
}

const struct err *expire_run(struct session *session, int64_t *count)
{
    struct progress progress = { .cutoff =
                                     session->now - session->config->keep_expired_days * DAY };

    TRY(events_raise_endings(session));
    for (struct arena mark = *session->arena; !progress.is_done;
         arena_rewind(session->arena, mark)) {
        TRY(db_begin(session));
        TRY(db_end(session, expire_batch(session, &progress)));
    }
    *count = progress.removed;
    return NULL;
}

#include "store/ids.h"

#include <pthread.h>

#include "core/code.h"
#include "store/board.h"
#include "store/db.h"

/* In a burst, ids are drawn ahead to save a query a link. They are soon dropped, so that ids keep
 * close to the order of time. */
enum {
    AHEAD = 64,
    AHEAD_LIFE = 100
};

struct ids {
    pthread_mutex_t lock;
    int64_t drawn[AHEAD];
    size_t next, count;
    int64_t drawn_at;
};

struct ids *ids_open(struct arena *arena)
{
    struct ids *ids = ARENA_NEW(arena, struct ids, 1);

    pthread_mutex_init(&ids->lock, NULL);
    return ids;
}

const struct err *ids_take(struct session *session, int64_t *ids, size_t count)
{
    struct arena *arena = session->arena;
    struct board *board = session->store->board;
    struct rows *rows;

    TRY(db_query(session, &Q_LINKS_DRAW_IDS,
                 PARAMS(param_int(arena, (int64_t)count), param_int(arena, board->highest_id)),
                 &rows));
    for (size_t i = 0; i < count && rows_next(rows); i++) {
        ids[i] = row_int(rows, "id");
        if (ids[i] >= CODE_SPACE)
            return err_new(arena, ERR_INTERNAL, "all generated codes are used up");
        board_raise(&board->highest_id, ids[i]);
    }
    return NULL;
}

const struct err *ids_next(struct session *session, int64_t *id)
{
    struct ids *ids = session->store->ids;
    int64_t drawn[AHEAD] = { 0 };

    pthread_mutex_lock(&ids->lock);
    bool is_burst = clock_ticks() - ids->drawn_at < AHEAD_LIFE;
    *id = is_burst && ids->next < ids->count ? ids->drawn[ids->next++] : 0;
    pthread_mutex_unlock(&ids->lock);
    if (*id)
        return NULL;

    size_t count = is_burst ? AHEAD : 1;
    TRY(ids_take(session, drawn, count));
    *id = drawn[0];

    pthread_mutex_lock(&ids->lock);
    for (size_t i = 0; i < count; i++)
        ids->drawn[i] = drawn[i];
    ids->next = 1;
    ids->count = count;
    ids->drawn_at = clock_ticks();
    pthread_mutex_unlock(&ids->lock);
    return NULL;
}

#include "store/ids.h"

#include <pthread.h>
#include <string.h>

#include "core/code.h"
#include "store/board.h"
#include "store/db.h"

/* In a burst, ids are drawn ahead to save a query a link. They are soon dropped, so that ids keep
 * close to the order of time. Those dropped would push the sequence ahead of the clock, which is
 * what guards a restore, so a draw is only twice the last one that was used up. */
enum {
    AHEAD = 64,
    AHEAD_LIFE = 100
};

struct ids {
    pthread_mutex_t lock;
    int64_t drawn[AHEAD];
    size_t next, count;
    int64_t drawn_at;
    bool is_drawing_ahead;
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

    for (size_t taken = 0; taken < count;) {
        TRY(db_query(session, &Q_IDS_DRAW,
                     PARAMS(param_int(arena, (int64_t)count), param_int(arena, board->highest_id)),
                     &rows));
        for (; rows_next(rows); taken++) {
            ids[taken] = row_int(rows, "id");
            if (ids[taken] >= CODE_SPACE)
                return err_new(arena, ERR_INTERNAL, "all generated codes are used up");
            board_raise(&board->highest_id, ids[taken]);
        }
        if (taken == 0)
            TRY(db_query(session, &Q_IDS_LEAP, NO_PARAMS, NULL));
    }
    return NULL;
}

/* How many to draw now that none is left. One thread at a time draws ahead. */
static size_t plan_draw(struct ids *ids, bool is_burst)
{
    if (!is_burst || ids->is_drawing_ahead)
        return 1;
    ids->is_drawing_ahead = true;
    return ids->count < AHEAD / 2 ? 2 * ids->count : AHEAD;
}

const struct err *ids_next(struct session *session, int64_t *id)
{
    struct ids *ids = session->store->ids;
    int64_t drawn[AHEAD] = { 0 };

    pthread_mutex_lock(&ids->lock);
    bool is_burst = ids->count > 0 && clock_ticks() - ids->drawn_at < AHEAD_LIFE;
    *id = is_burst && ids->next < ids->count ? ids->drawn[ids->next++] : 0;
    size_t count = *id ? 0 : plan_draw(ids, is_burst);
    pthread_mutex_unlock(&ids->lock);
    if (*id)
        return NULL;

    const struct err *err = ids_take(session, drawn, count);
    *id = drawn[0];

    pthread_mutex_lock(&ids->lock);
    if (count > 1)
        ids->is_drawing_ahead = false;
    if (!err && (count > 1 || !is_burst)) {
        memcpy(ids->drawn, drawn, sizeof drawn);
        ids->next = 1;
        ids->count = count;
        ids->drawn_at = clock_ticks();
    }
    pthread_mutex_unlock(&ids->lock);
    return err;
}

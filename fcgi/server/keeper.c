#include "server/keeper.h"

#include "base/log.h"
#include "base/thread.h"
#include "store/board.h"
#include "store/follow.h"
#include "store/losses.h"
#include "store/ship.h"
#include "store/spool.h"

enum {
    TICK = 100,
    FOLLOW_EVERY = 250,
    TAKE_OVER_AFTER = 600, /* the same process goes on following, so only it keeps a connection */
    FOLLOW_PATIENCE = 2000,
    SHIP_EVERY = 3000,
    SHIP_PATIENCE = 60 * 1000,
    WRITERS_PATIENCE = 5 * TICK,
    OUTAGE_SEGMENT_BYTES = 4 * 1024 * 1024,
};

static void *follow(void *argument)
{
    struct keeper *keeper = argument;

    for (int64_t followed_at = 0; !keeper->is_stopping; clock_sleep(TICK)) {
        struct arena arena = { 0 };
        struct session session =
            session_open(keeper->store, &arena, clock_ticks() + FOLLOW_PATIENCE);
        bool is_in_charge = followed_at >= keeper->store->board->follow_begun_at;

        store_tend(keeper->store);
        if (follow_if_due(&session, is_in_charge ? FOLLOW_EVERY : TAKE_OVER_AFTER))
            followed_at = clock_ticks();
        keeper->kept_at = clock_ticks();
        session_close(&session);
        arena_free(&arena);
    }
    return NULL;
}

static void ship_once(struct store *store, int64_t deadline)
{
    struct arena arena = { 0 };
    struct session session = session_open(store, &arena, deadline);
    const struct err *err = NULL;

    if (store->board->database_state != DATABASE_UP)
        spool_close(store->spool, &arena, OUTAGE_SEGMENT_BYTES);
    else if (!(err = ship_spool(&session, WRITERS_PATIENCE)))
        err = losses_report(&session);

    if (err_is(err, ERR_INTERNAL))
        board_trouble(store->board, TROUBLE_SHIPPING,
                      arena_printf(&arena, "cannot ship clicks: %s", err->message));
    else if (!err)
        board_trouble_ended(store->board, TROUBLE_SHIPPING);
    session_close(&session);
    arena_free(&arena);
}

static void *ship(void *argument)
{
    struct keeper *keeper = argument;

    for (; !keeper->is_stopping; clock_sleep(TICK))
        if (board_claim(&keeper->store->board->shipped_at, SHIP_EVERY))
            ship_once(keeper->store, clock_ticks() + SHIP_PATIENCE);
    return NULL;
}

bool keeper_start(struct keeper *keeper, struct store *store)
{
    keeper->store = store;
    return thread_start(&keeper->follower, follow, keeper) &&
           thread_start(&keeper->shipper, ship, keeper);
}

bool keeper_stop(struct keeper *keeper, int64_t deadline)
{
    keeper->is_stopping = true;
    if (!thread_join(keeper->follower, deadline) || !thread_join(keeper->shipper, deadline))
        return false;
    ship_once(keeper->store, deadline);
    return true;
}

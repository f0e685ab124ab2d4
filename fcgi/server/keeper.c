#include "server/keeper.h"

#include "base/log.h"
#include "base/thread.h"
#include "store/board.h"
#include "store/follow.h"
#include "store/install.h"
#include "store/limits.h"
#include "store/losses.h"
#include "store/rollup.h"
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
    STAND_IN_EVERY = 5 * 60 * 1000,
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

/* Statistics read every batch that is not rolled up, so without cron they would slow to a halt. */
static const struct err *stand_in_for_cron(struct session *session)
{
    struct board *board = session->store->board;
    int64_t clicks;

    if (!board->last_cron || session->now - board->last_cron < CRON_OVERDUE ||
        !board_claim(&board->stood_in_at, STAND_IN_EVERY))
        return NULL;
    TRY(limits_prune(session));
    return rollup_run(session, &clicks);
}

static const struct err *ship_and_report(struct session *session)
{
    TRY(ship_spool(session, WRITERS_PATIENCE));
    TRY(losses_report(session));
    return stand_in_for_cron(session);
}

static void ship_once(struct store *store, int64_t deadline)
{
    struct arena arena = { 0 };
    struct session session = session_open(store, &arena, deadline);
    const struct err *err = NULL;

    if (store->board->database_state != DATABASE_UP)
        spool_close(store->spool, &arena, OUTAGE_SEGMENT_BYTES);
    else
        err = ship_and_report(&session);

    if (!err)
        board_trouble_ended(store->board, TROUBLE_SHIPPING);
    else if (err->kind == ERR_INTERNAL)
        board_trouble(store->board, TROUBLE_SHIPPING,
                      arena_printf(&arena, "cannot ship clicks: %s", err->message));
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

#include "store/replica.h"

#include "base/log.h"
#include "store/board.h"

enum {
    PATIENCE = 700,
    SKIP_FOR = 5000
};

static const struct err *ask(struct session *replica, const struct query *query,
                             struct params params, struct rows **rows)
{
    const struct board *board = replica->store->board;
    struct rows *row;

    TRY(db_query_row(replica, &Q_CHANGES_REPLAYED,
                     PARAMS(param_int(replica->arena, board->primary_change),
                            param_int(replica->arena, board->primary_wal)),
                     &row));
    return row_bool(row, "is_current") ? db_query(replica, query, params, rows) : NULL;
}

bool replica_query(struct session *session, const struct query *query, struct params params,
                   struct rows **rows)
{
    struct store *store = session->store;
    struct board *board = store->board;

    if (!store->replica || !session->may_wait || board->primary_change == 0 ||
        (board->troubles[TROUBLE_REPLICA] && !board_claim(&board->replica_failed_at, SKIP_FOR)))
        return false;

    struct session replica = session_open(store, session->arena, clock_ticks() + PATIENCE);
    replica.pool = store->replica;
    replica.is_probe = true;
    *rows = NULL;
    const struct err *err = ask(&replica, query, params, rows);
    session_close(&replica);

    if (err) {
        board->replica_failed_at = clock_ticks();
        board_trouble(board, TROUBLE_REPLICA,
                      arena_printf(session->arena, "skipping the replica: %s", err->message));
    } else if (board_trouble_ended(board, TROUBLE_REPLICA)) {
        log_line("the replica is back");
    }
    return !err && *rows;
}

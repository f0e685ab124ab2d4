#include "store/session.h"

#include "store/pool.h"

struct session session_open(struct store *store, struct arena *arena, int64_t deadline)
{
    return (struct session){
        .store = store,
        .config = store->config,
        .arena = arena,
        .now = clock_now(),
        .deadline = deadline,
        .may_wait = true,
        .pool = store->primary,
    };
}

static void give_back(struct session *session, bool is_sound)
{
    if (session->connection)
        pool_give_back(session->pool, session->connection, is_sound);
    session->connection = NULL;
}

void session_hang_up(struct session *session)
{
    give_back(session, false);
}

void session_close(struct session *session)
{
    give_back(session,
              session->connection && PQtransactionStatus(session->connection->pg) == PQTRANS_IDLE);
    session->transaction_depth = 0;
}

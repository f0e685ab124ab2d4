#include "store/db.h"

#include <stdlib.h>
#include <string.h>

#include "store/board.h"
#include "store/schema.h"
#include "store/wire.h"

enum {
    CONNECT_PATIENCE = 30 * 1000
};

static const struct err deferred = { ERR_DEFERRED, "this needs the database", NULL, 0 };

static const struct err *run(struct session *session, const struct query *query,
                             struct params params, PGresult **result)
{
    TRY(wire_send(session, query, params));
    return wire_finish(session, query->name, result);
}

static void copy_key(const struct rows *row, const char *column, uint8_t *key, size_t size)
{
    size_t length;
    const uint8_t *bytes = row_bytes(row, column, &length);

    memcpy(key, bytes, length < size ? length : size);
}

static const struct err *greet(struct session *session)
{
    struct connection *connection = session->connection;
    PGresult *result = NULL;

    const struct err *err = run(session, &Q_INSTALL_GREETING, NO_PARAMS, &result);
    if (err)
        return text_equals(session->sqlstate, "42P01") ? schema_check(session->arena, 0) : err;

    struct rows *row = rows_adopt(session->arena, result);
    TRY(schema_check(session->arena, rows_next(row) ? row_int(row, "schema_version") : 0));
    copy_key(row, "code_key", connection->install.code_key, sizeof connection->install.code_key);
    copy_key(row, "secret", connection->install.secret, sizeof connection->install.secret);
    connection->install.created_at = row_time(row, "created_at");
    /* A pooler makes up the process id that it tells its clients. */
    connection->is_direct = row_int(row, "pid") == PQbackendPID(connection->pg);
    if (connection->is_direct)
        TRY(run(session, &Q_INSTALL_SETTINGS, PARAMS(param_bool(session->store->role == STORE_WEB)),
                NULL));
    connection->is_greeted = true;
    return NULL;
}

static const struct err *connect_session(struct session *session)
{
    struct arena *arena = session->arena;

    if (!session->may_wait)
        return &deferred;
    *session->sqlstate = '\0';
    if (!session->connection) {
        if (session->transaction_depth > 0)
            return err_new(arena, ERR_UNAVAILABLE, "lost the database inside a transaction");
        if (!session->is_probe && session->store->spares_silent_database &&
            session->store->board->database_state == DATABASE_SILENT)
            return err_new(arena, ERR_UNAVAILABLE, "the database does not answer");

        const struct err *err = pool_take(
            session->pool, arena, wire_deadline(session, CONNECT_PATIENCE), &session->connection);
        if (err) {
            board_count(session->store->board, COUNT_QUERY_ERRORS, 1);
            return err;
        }
    }
    return session->connection->is_greeted || session->takes_any_schema ? NULL : greet(session);
}

const struct err *install_get(struct session *session, struct install *out)
{
    TRY(connect_session(session));
    *out = session->connection->install;
    return NULL;
}

const struct err *db_query(struct session *session, const struct query *query, struct params params,
                           struct rows **rows)
{
    PGresult *result = NULL;

    TRY(connect_session(session));
    TRY(run(session, query, params, rows ? &result : NULL));
    if (rows)
        *rows = rows_adopt(session->arena, result);
    return NULL;
}

const struct err *db_query_row(struct session *session, const struct query *query,
                               struct params params, struct rows **row)
{
    TRY(db_query(session, query, params, row));
    if (!rows_next(*row))
        return err_new(session->arena, ERR_INTERNAL, "%s gave no row", query->name);
    return NULL;
}

const struct err *db_count(struct session *session, const struct query *query, struct params params,
                           int64_t *count)
{
    PGresult *result = NULL;

    TRY(connect_session(session));
    TRY(run(session, query, params, &result));
    *count = strtoll(PQcmdTuples(result), NULL, 10);
    PQclear(result);
    return NULL;
}

const struct err *db_stream(struct session *session, const struct query *query,
                            struct params params,
                            const struct err *(*each)(struct rows *row, void *context),
                            void *context)
{
    TRY(connect_session(session));
    TRY(wire_send(session, query, params));
    PQsetSingleRowMode(session->connection->pg);
    for (struct arena mark = *session->arena;; arena_rewind(session->arena, mark)) {
        PGresult *result = NULL;

        TRY(wire_receive(session, query->name, &result));
        if (!result)
            return NULL;

        struct rows *row = rows_adopt(session->arena, result);
        const struct err *err = rows_next(row) ? each(row, context) : NULL;
        if (err) {
            session_hang_up(session);
            return err;
        }
    }
}

const struct err *db_script(struct session *session, const char *name, const char *sql)
{
    TRY(connect_session(session));
    TRY(wire_flush(session, name, PQsendQuery(session->connection->pg, sql)));
    return wire_finish(session, name, NULL);
}

const struct err *db_begin(struct session *session)
{
    if (session->transaction_depth == 0)
        TRY(db_script(session, "BEGIN", "BEGIN ISOLATION LEVEL READ COMMITTED"));
    session->transaction_depth++;
    return NULL;
}

const struct err *db_end(struct session *session, const struct err *outcome)
{
    if (--session->transaction_depth > 0)
        return outcome;
    /* COMMIT would report success for a transaction that has failed or is gone. */
    if (session->connection && PQtransactionStatus(session->connection->pg) == PQTRANS_INTRANS &&
        !outcome)
        return db_script(session, "COMMIT", "COMMIT");
    if (session->connection)
        db_script(session, "ROLLBACK", "ROLLBACK");
    return outcome ? outcome : err_new(session->arena, ERR_UNAVAILABLE, "a transaction was lost");
}

bool db_lost_race(const struct session *session)
{
    /* Citus passes on a worker's unique violation during COPY as XX000. */
    return text_equals(session->sqlstate, "23505") || text_equals(session->sqlstate, "40P01") ||
           text_equals(session->sqlstate, "XX000");
}

const struct err *db_copy_begin(struct session *session, const struct query *query)
{
    PGresult *result = NULL;

    TRY(connect_session(session));
    TRY(wire_send(session, query, NO_PARAMS));
    TRY(wire_receive(session, query->name, &result));
    PQclear(result);
    return NULL;
}

const struct err *db_copy_send(struct session *session, const char *bytes, size_t length)
{
    return wire_flush(session, "COPY", PQputCopyData(session->connection->pg, bytes, (int)length));
}

const struct err *db_copy_end(struct session *session)
{
    TRY(wire_flush(session, "COPY", PQputCopyEnd(session->connection->pg, NULL)));
    return wire_finish(session, "COPY", NULL);
}

const struct err *db_lock(struct session *session, enum db_lock lock)
{
    return db_query(session, &Q_INSTALL_LOCK, PARAMS(param_int(session->arena, lock)), NULL);
}

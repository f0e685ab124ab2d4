#include "store/wire.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "store/board.h"

enum {
    QUERY_PATIENCE = 10 * 60 * 1000,
    BINARY = 1
};

int64_t wire_deadline(const struct session *session, int64_t patience)
{
    return session->deadline ? session->deadline : clock_ticks() + patience;
}

static const struct err *hang_up(struct session *session, const char *name, const char *cause)
{
    const struct err *err =
        err_new(session->arena, ERR_UNAVAILABLE, "lost the database in %s: %.*s", name,
                (int)strcspn(cause, "\n"), cause);

    board_count(session->store->board, COUNT_QUERY_ERRORS, 1);
    session_hang_up(session);
    return err;
}

static const struct err *await(struct session *session, const char *name, short events)
{
    PGconn *pg = session->connection->pg;
    struct pollfd socket = { .fd = PQsocket(pg), .events = events };
    int64_t deadline = wire_deadline(session, QUERY_PATIENCE);
    int ready;

    if (socket.fd < 0)
        return hang_up(session, name, PQerrorMessage(pg));
    do {
        int64_t left = deadline - clock_ticks();

        ready = poll(&socket, 1, left < 0 ? 0 : left > INT32_MAX ? INT32_MAX : (int)left);
    } while (ready < 0 && errno == EINTR);
    if (ready <= 0)
        return hang_up(session, name, "it did not answer in time");
    if (socket.revents != POLLOUT && !PQconsumeInput(pg))
        return hang_up(session, name, PQerrorMessage(pg));
    return NULL;
}

const struct err *wire_flush(struct session *session, const char *name, int queued)
{
    PGconn *pg = session->connection->pg;
    int unsent = queued == 1 ? PQflush(pg) : -1;

    for (; unsent > 0; unsent = PQflush(pg))
        TRY(await(session, name, POLLIN | POLLOUT));
    return unsent < 0 ? hang_up(session, name, PQerrorMessage(pg)) : NULL;
}

static const struct err *receive(struct session *session, const char *name, PGresult **result)
{
    while (PQisBusy(session->connection->pg))
        TRY(await(session, name, POLLIN));
    *result = PQgetResult(session->connection->pg);
    return NULL;
}

static enum err_kind kind_of(const char *sqlstate)
{
    /* Of the connection, a read-only server, a rolled-back transaction, a table that a restore has
     * dropped, resources, a lock, a shutdown or timeout, the system. */
    static const char *const passing[] = { "08", "25006", "40", "42P01", "53", "55", "57", "58" };

    for (size_t i = 0; i < COUNT(passing); i++)
        if (text_starts_with(sqlstate, passing[i]))
            return ERR_UNAVAILABLE;
    return ERR_INTERNAL;
}

static const struct err *explain(struct session *session, const char *name, const PGresult *result)
{
    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);

    if (!sqlstate)
        return hang_up(session, name, PQresultErrorMessage(result));

    const struct err *err = err_new(session->arena, kind_of(sqlstate), "%s failed: %s (%s)", name,
                                    PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY), sqlstate);
    snprintf(session->sqlstate, sizeof session->sqlstate, "%s", sqlstate);
    board_count(session->store->board, COUNT_QUERY_ERRORS, 1);

    /* A demoted server, or statements prepared for tables since replaced, need a new connection. */
    PGresult *rest = NULL;
    if (!text_starts_with(sqlstate, "22") || receive(session, name, &rest) || rest)
        session_hang_up(session);
    PQclear(rest);
    return err;
}

const struct err *wire_receive(struct session *session, const char *name, PGresult **result)
{
    TRY(receive(session, name, result));
    if (!*result || PQresultStatus(*result) != PGRES_FATAL_ERROR)
        return NULL;

    const struct err *err = explain(session, name, *result);
    PQclear(*result);
    *result = NULL;
    return err;
}

const struct err *wire_finish(struct session *session, const char *name, PGresult **result)
{
    PGresult *last = NULL;
    PGresult *next = NULL;
    const struct err *err;

    while (!(err = wire_receive(session, name, &next)) && next) {
        PQclear(last);
        last = next;
    }
    if (err || !result)
        PQclear(last);
    else
        *result = last;
    return err;
}

static bool is_prepared(const struct connection *connection, const struct query *query)
{
    for (size_t i = 0; i < connection->prepared_count; i++)
        if (connection->prepared[i] == query)
            return true;
    return false;
}

const struct err *wire_send(struct session *session, const struct query *query,
                            struct params params)
{
    struct connection *connection = session->connection;
    PGconn *pg = connection->pg;
    int count = (int)params.count;

    board_count(session->store->board, COUNT_QUERIES, 1);
    if (query->hot && connection->is_direct && connection->prepared_count < PREPARED_MAX &&
        !is_prepared(connection, query)) {
        TRY(wire_flush(session, query->name, PQsendPrepare(pg, query->name, query->sql, 0, NULL)));
        TRY(wire_finish(session, query->name, NULL));
        connection->prepared[connection->prepared_count++] = query;
    }
    return wire_flush(
        session, query->name,
        is_prepared(connection, query)
            ? PQsendQueryPrepared(pg, query->name, count, params.values, NULL, NULL, BINARY)
            : PQsendQueryParams(pg, query->sql, count, NULL, params.values, NULL, NULL, BINARY));
}

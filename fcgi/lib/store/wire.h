/* libpq's asynchronous calls, made to block until the session's deadline and no longer: nothing
 * else ends a query whose server is frozen. Only db.c uses this. */
#pragma once

#include "store/params.h"
#include "store/pool.h"

/* The session's deadline, or for one without, `patience` from now. */
int64_t wire_deadline(const struct session *session, int64_t patience);

/* Takes what a PQsend or PQput call returned, and sends all that it queued. */
const struct err *wire_flush(struct session *session, const char *name, int queued);

const struct err *wire_send(struct session *session, const struct query *query,
                            struct params params);

/* The next result, which the caller must clear; NULL after the last. A failure ends the statement.
 */
const struct err *wire_receive(struct session *session, const char *name, PGresult **result);

/* Receives all results, and gives the last. `result` may be NULL. */
const struct err *wire_finish(struct session *session, const char *name, PGresult **result);

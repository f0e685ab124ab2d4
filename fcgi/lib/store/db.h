/* Statements to PostgreSQL, each under the session's deadline. A database that is away, silent or
 * of another schema version gives ERR_UNAVAILABLE. */
#pragma once

#include "queries.h"
#include "store/params.h"
#include "store/rows.h"
#include "store/session.h"

/* The rows live as long as the session's arena. `rows` may be NULL. */
const struct err *db_query(struct session *session, const struct query *query, struct params params,
                           struct rows **rows);

/* For a statement that always gives a row: `row` already stands on it. */
const struct err *db_query_row(struct session *session, const struct query *query,
                               struct params params, struct rows **row);

/* Gives the number of rows that the statement changed or found. */
const struct err *db_count(struct session *session, const struct query *query, struct params params,
                           int64_t *count);

/* Calls `each` for every row in flat memory: the arena is rewound after each. `each` must not
 * query this session. Its error ends the stream. */
const struct err *db_stream(struct session *session, const struct query *query,
                            struct params params,
                            const struct err *(*each)(struct rows *row, void *context),
                            void *context);

/* Several statements with no parameters, such as a migration. */
const struct err *db_script(struct session *session, const char *name, const char *sql);

/* `TRY(db_begin(session)); TRY(db_end(session, work(session)));` commits, or rolls back and
 * returns work's error. An inner pair joins the outer transaction. */
const struct err *db_begin(struct session *session);
const struct err *db_end(struct session *session, const struct err *outcome);

/* Whether the last failure was a unique violation or a deadlock: a lost race, worth another try. */
bool db_lost_race(const struct session *session);

/* COPY ... FROM STDIN, in whatever format the query names. */
const struct err *db_copy_begin(struct session *session, const struct query *query);
const struct err *db_copy_send(struct session *session, const char *bytes, size_t length);
const struct err *db_copy_end(struct session *session);

/* Holds a lock of the whole database until the transaction ends. */
enum db_lock {
    LOCK_SCHEMA = 1,
    LOCK_STATISTICS,
    LOCK_BLOCKLIST,
    LOCK_IMPORT,
    LOCK_ALERTS
};
const struct err *db_lock(struct session *session, enum db_lock lock);

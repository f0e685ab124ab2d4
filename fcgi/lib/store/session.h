/* One thread's use of the store for one request or command. It holds at most one connection,
 * taken at the first query. */
#pragma once

#include "base/clock.h"
#include "store/store.h"

struct session {
    struct store *store;
    const struct config *config;
    struct arena *arena;
    moment now;
    int64_t arrived_at; /* of a request, in microticks */
    int64_t deadline;   /* in ticks; 0 gives each query ten minutes instead */
    bool may_wait;      /* if false, whatever needs the database fails with ERR_DEFERRED */
    bool is_probe;      /* asks even a database that is known to be silent */

    const char *wanted_fold;     /* the cache miss behind an ERR_DEFERRED, if that was the cause */
    const struct links *fetched; /* the answer to that miss, if another session has fetched it */
    bool shares_inserts;         /* see create_link */
    struct link *wanted_link;

    bool takes_any_schema; /* for migrating it */
    char sqlstate[6];      /* of the last statement that failed */

    struct pool *pool;
    struct connection *connection;
    unsigned transaction_depth;
};

struct session session_open(struct store *store, struct arena *arena, int64_t deadline);

/* Rolls back what is open and returns the connection. The session can be used again. */
void session_close(struct session *session);

/* Closes a connection that is left in an unknown state. The server rolls back. */
void session_hang_up(struct session *session);

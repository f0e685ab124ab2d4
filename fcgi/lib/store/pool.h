/* Connections to one database, opened when first needed and closed when idle. */
#pragma once

#include <libpq-fe.h>

#include "base/asset.h"
#include "store/install.h"

enum {
    PREPARED_MAX = 32
};

struct connection {
    PGconn *pg;
    bool is_greeted; /* the schema is checked and `install` is known */
    bool is_direct;  /* no pooler stands between, so prepared statements and settings last */
    struct install install;
    const struct query *prepared[PREPARED_MAX];
    size_t prepared_count;

    struct connection *next_idle;
    int64_t idle_since;
};

struct pool *pool_open(struct arena *arena, const char *conninfo, size_t most);

/* Waits for a connection until the deadline. */
const struct err *pool_take(struct pool *pool, struct arena *arena, int64_t deadline,
                            struct connection **out);

/* A connection that is not sound is closed. */
void pool_give_back(struct pool *pool, struct connection *connection, bool is_sound);

void pool_close_idle(struct pool *pool, int64_t idle_for);

/* Whether a thread is still inside libpq, which makes it unsafe to run exit handlers. */
bool pool_is_connecting(struct pool *pool);

/* A process's hold on the data: connections, the host's cache and the click spool. */
#pragma once

#include "base/config.h"

enum store_role {
    STORE_WEB,     /* creates state_dir, and keeps queries short */
    STORE_COMMAND, /* uses state_dir only as the user who owns it */
    STORE_WARMER,  /* a command that may also create it */
};

struct store {
    const struct config *config;
    enum store_role role;
    bool spares_silent_database;    /* refuses at once while a probe of the host gets no answer */
    struct pool *primary, *replica; /* replica is NULL without one */
    struct state *state;
    struct board *board;
    struct cache *cache;
    struct spool *spool;
    struct ids *ids;
    struct last_key *last_key;
    struct countries *countries;
};

/* Connects to nothing yet, and cannot fail: without state_dir it runs without cache and spool.
 * The store is shared by threads, and closed with the arena. */
struct store *store_open(struct arena *arena, const struct config *config, enum store_role role);

/* For a long-lived process to call often, from one thread. It notices files that were deleted or
 * cut short, lets go of the spool and closes idle connections. It never waits. */
void store_tend(struct store *store);

/* Whether a thread is still inside libpq. If so, end the process without exit handlers. */
bool store_is_connecting(struct store *store);

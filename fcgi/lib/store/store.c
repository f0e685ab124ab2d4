#include "store/store.h"

#include <sodium.h>
#include <stdlib.h>

#include "store/cache_file.h"
#include "store/country.h"
#include "store/ids.h"
#include "store/last_key.h"
#include "store/pool.h"
#include "store/spool.h"
#include "store/state.h"

enum {
    IDLE_CONNECTION_LIFE = 10 * 1000
};

struct store *store_open(struct arena *arena, const struct config *config, enum store_role role)
{
    struct store *store = ARENA_NEW(arena, struct store, 1);
    size_t connections = (size_t)config->database_connections;

    if (sodium_init() < 0)
        abort();
    store->config = config;
    store->role = role;
    store->primary = pool_open(arena, config->database, connections);
    store->replica = config->replica ? pool_open(arena, config->replica, connections) : NULL;
    store->state = state_open(arena, config->state_dir, role);
    store->board = store->state->board;
    store->cache = cache_open(arena, store->state, config->cache_size);
    store->spool = spool_open(arena, store->state, config->spool_size);
    store->ids = ids_open(arena);
    store->last_key = last_key_open(arena);
    store->countries = role == STORE_WARMER ? NULL : country_open(arena, config->country_database);
    return store;
}

void store_tend(struct store *store)
{
    state_tend(store->state);
    cache_tend(store->cache);
    spool_let_go(store->spool);
    pool_close_idle(store->primary, IDLE_CONNECTION_LIFE);
    if (store->replica)
        pool_close_idle(store->replica, IDLE_CONNECTION_LIFE);
}

bool store_is_connecting(struct store *store)
{
    return pool_is_connecting(store->primary) ||
           (store->replica && pool_is_connecting(store->replica));
}

/* The cache's LMDB file. It is never repaired or cleared in place: whatever is wrong, a new file
 * takes over under a new serial number, and each process moves to it at its next use. */
#pragma once

#include <lmdb.h>

#include "store/state.h"

struct cache *cache_open(struct arena *arena, struct state *state, int64_t size);
void cache_tend(struct cache *cache);

/* Replaces the file of that serial number, unless someone has, and logs why. */
void cache_renew(struct cache *cache, uint64_t serial, const char *why);

enum cache_access {
    CACHE_READ,
    CACHE_ADD,     /* a failure only leaves something out */
    CACHE_CORRECT, /* a failure would leave a wrong answer, so it renews the file */
};

struct cache_transaction {
    MDB_txn *txn;
    MDB_dbi dbi;
    uint64_t serial;
    double fullness; /* 0 to 1 */
};

/* Runs the job in a transaction, which is committed if the job returns 0. It may also return an
 * error of LMDB's, or MDB_NOTFOUND to give up harmlessly. True on success. */
bool cache_run(struct cache *cache, enum cache_access access,
               int (*job)(const struct cache_transaction *transaction, void *context),
               void *context);

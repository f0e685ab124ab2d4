/* The host's cache of links. An entry holds every link of a fold, so a hit settles any spelling.
 *
 * Whoever would add to it first reads its mark, then the database. Each correction from the change
 * log starts a new turn and stamps the entries that it writes, and an addition never replaces an
 * entry of a later turn than its mark's. So a slow miss cannot put back what a delete removed. */
#pragma once

#include "core/link.h"
#include "store/store.h"

/* A link that the database had. If it is gone with no change to say so, the database is an older
 * one. id 0 is none. */
struct witness {
    int64_t id;
    char fold[CODE_MAX * 3 / 2 + 1];
};

struct cache_mark {
    uint64_t serial;
    int64_t turn;
    int64_t change, token; /* the last change applied; 0 in a cache that is not yet in use */
    int64_t settled;       /* changes up to this one have been applied twice */
    int64_t imports;       /* how many were seen, each of which undoes warmed_at */
    moment warmed_at;      /* links made before this are all in it, as far as they fit */
    struct witness newest;
    struct witness elder; /* what `newest` was when the database was last checked */
};

/* False on a miss. */
bool cache_get(struct cache *cache, struct arena *arena, const char *fold, struct links *family);

/* False if there is no cache. */
bool cache_read_mark(struct cache *cache, struct cache_mark *mark);

/* Adds whole families, which lie in runs. `fullness` may be NULL. False if they were not added. */
bool cache_add(struct cache *cache, struct arena *arena, const struct cache_mark *mark,
               struct links links, double *fullness);

/* Replaces the folds' entries with `links`, and moves the mark on to `next`, unless someone else
 * has moved it since `mark` was read. */
bool cache_correct(struct cache *cache, struct arena *arena, const struct cache_mark *mark,
                   const struct cache_mark *next, struct texts folds, struct links links);

void cache_note_warmed(struct cache *cache, const struct cache_mark *mark, moment warmed_at);

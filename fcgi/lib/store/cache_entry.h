/* A cache entry: all the links of one fold, and the turn at which they were read. */
#pragma once

#include "base/buf.h"
#include "core/link.h"

void cache_entry_encode(struct links family, int64_t turn, struct buf *out);

/* Copies it into the arena. False if it is damaged: LMDB has no checksums of its own. */
bool cache_entry_decode(struct arena *arena, const char *fold, const void *bytes, size_t length,
                        struct links *family, int64_t *turn);

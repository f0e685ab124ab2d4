/* An owner is a name with a secret key. */
#pragma once

#include <stdint.h>

#include "base/clock.h"
#include "base/err.h"

enum {
    KEY_HASH_SIZE = 32
};

struct owner {
    int64_t id;
    const char *name;
    moment created_at;
    bool admin;
    bool self_made;  /* by a create without a key, in public mode */
    bool has_key;    /* false once revoked */
    bool subscribed; /* to any alert, so that its links' events must be written */
};

const struct err *owner_check_name(struct arena *arena, const char *name);

char *owner_new_key(struct arena *arena);
bool owner_key_is_well_formed(const char *key);

/* Keys are long and random, so a fast hash is enough. */
void owner_hash_key(const char *key, uint8_t hash[static KEY_HASH_SIZE]);

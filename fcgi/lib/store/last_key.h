/* The last key that this process found good. A request that had arrived before the database was
 * asked can share the answer, which is as fresh as one of its own. */
#pragma once

#include "core/owner.h"

struct last_key *last_key_open(struct arena *arena);

/* Waits briefly for a lookup of this key that is under way. End only a turn that was had. */
bool last_key_take_turn(struct last_key *last, const uint8_t hash[static KEY_HASH_SIZE]);
void last_key_end_turn(struct last_key *last, const uint8_t hash[static KEY_HASH_SIZE]);

/* Times are in microticks. An `arrived_at` of 0 is not known, and shares nothing. */
void last_key_note(struct last_key *last, const uint8_t hash[static KEY_HASH_SIZE],
                   int64_t asked_at, const struct owner *owner);
bool last_key_owner(struct last_key *last, struct arena *arena,
                    const uint8_t hash[static KEY_HASH_SIZE], int64_t arrived_at,
                    struct owner *out);

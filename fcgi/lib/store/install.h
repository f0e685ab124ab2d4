/* What the database knows of the install as a whole. */
#pragma once

#include "core/code.h"
#include "store/session.h"

struct install {
    uint8_t code_key[CODE_KEY_SIZE];
    uint8_t secret[32]; /* keys the hashes of addresses, and whatever else must not be forged */
    moment created_at;
};

/* Costs no query: each connection learns it as it opens. */
const struct err *install_get(struct session *session, struct install *out);

/* The keyed hash of a text that must not be stored, as a bytea parameter. */
const struct err *install_hash(struct session *session, const char *text, const char **hash);

/* When `terse cron` last ran to its end on any host; 0 if never. */
const struct err *install_last_cron(struct session *session, moment *when);
const struct err *install_note_cron(struct session *session);

/* So long after its last run, cron counts as stopped. Shared hosts may allow a cron job only every
 * quarter of an hour. */
#define CRON_OVERDUE HOUR

/* Moves clicks into the database, each exactly once. */
#pragma once

#include "store/session.h"

/* Closes the spool's open segment and ships every closed one. It waits up to `patience`
 * milliseconds for segments that another process still holds. */
const struct err *ship_spool(struct session *session, int64_t patience);

/* Adds up a run of click_encode's records and writes the sums, in the caller's transaction. */
const struct err *ship_records(struct session *session, const uint8_t *records, size_t length);

/* The same, adding to `damaged` the stretches of bytes that are no record. */
const struct err *ship_sums(struct session *session, const uint8_t *records, size_t length,
                            int64_t *damaged);

const struct err *ship_prune_receipts(struct session *session);

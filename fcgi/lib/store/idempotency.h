/* Idempotency keys, remembered for a day. All calls but the last belong in the create's
 * transaction, so that a repeat waits for the first try. */
#pragma once

#include "store/session.h"

struct idempotency {
    const char *hash, *position;
};

/* Claims the key, or gives the code that it made before. Else `code` is NULL. */
const struct err *idempotency_claim(struct session *session, const char *key, size_t position,
                                    struct idempotency *claim, const char **code);

const struct err *idempotency_settle(struct session *session, const struct idempotency *claim,
                                     const char *code);

const struct err *idempotency_prune(struct session *session);

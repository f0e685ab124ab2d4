/* Removes the links that expired or were used up over keep_expired_days ago, and their statistics.
 * A tombstone stays. Caches need not hear of it: they answer 410 already. */
#pragma once

#include "store/session.h"

const struct err *expire_run(struct session *session, int64_t *count);

/* Links' ids, from the sequence, never one that this install has issued before. */
#pragma once

#include "store/session.h"

struct ids *ids_open(struct arena *arena);

const struct err *ids_next(struct session *session, int64_t *id);
const struct err *ids_take(struct session *session, int64_t *ids, size_t count);

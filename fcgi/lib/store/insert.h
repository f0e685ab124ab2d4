/* Gives a checked link its id and code, and its row. Only create.c uses this. */
#pragma once

#include "core/link.h"
#include "store/session.h"

/* `alias` is as typed. ERR_CONFLICT if it is taken, ERR_INVALID for a blocked domain. `has_kin`
 * tells that the fold had links before, whose cache entries are now out of date. */
const struct err *insert_link(struct session *session, struct link *link, const char *alias,
                              bool *has_kin);

/* One try at many links, in one statement. Those that got in have their created_at. */
const struct err *insert_together(struct session *session, struct links links);

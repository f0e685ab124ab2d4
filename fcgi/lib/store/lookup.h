/* Finding a link for a visitor: the cache, else the database. */
#pragma once

#include "core/link.h"
#include "store/session.h"

/* The link that the visitor's text means, in any state, with only the fields that the cache keeps.
 * Else ERR_NOT_FOUND. On a session that may not wait, a miss is ERR_DEFERRED with wanted_fold. */
const struct err *lookup_link(struct session *session, const char *text, struct link *out);

/* Whether the host can answer for a fold without the database. */
bool lookup_is_known(struct session *session, const char *fold, struct links *family);

/* Reads many folds with one query, and keeps the answers for the host. */
const struct err *lookup_fetch(struct session *session, struct texts folds, struct links *links);

/* Keeps this host's cache in step with the change log. */
#pragma once

#include "store/cache.h"
#include "store/session.h"

/* Applies what has been committed so far, and empties a cache that is not this database's. */
const struct err *follow_changes(struct session *session);

/* The same, if no process of the host has begun to in the last `interval` milliseconds. It notes
 * on the board whether the database answered. False if it was not due. */
bool follow_if_due(struct session *session, int64_t interval);

/* Before a process trusts a cache that nobody has kept for a second: catches up, or waits for the
 * process that does, until the session's deadline. With the database away it serves what it has. */
void follow_if_stale(struct session *session);

/* The mark to add links under, read before they are. Its `change` is 0 if there is no cache. */
const struct err *follow_mark(struct session *session, struct cache_mark *mark);

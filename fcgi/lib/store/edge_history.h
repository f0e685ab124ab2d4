/* A log in the plain combined format does not say which redirects the origin left to the edge, and
 * a link may have changed since a line was written. This remembers the changes that matter. */
#pragma once

#include "core/link.h"
#include "store/session.h"

/* In the transaction that changes a link. `after` is NULL when its code is released. */
const struct err *edge_history_note(struct session *session, const struct link *before,
                                    const struct link *after);

struct edge_history {
    struct edge_period *periods; /* by code, then by time */
    size_t count;
};

const struct err *edge_history_read(struct session *session, struct texts folds,
                                    struct edge_history *out);

/* Whether a redirect of the link's exact code was left to the edge at that time. */
bool edge_history_left_to_edge(struct edge_history history, const struct link *link, moment at);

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

/* The values are stored. */
enum counted_by {
    BY_EDGE = 'e',
    BY_ORIGIN = 'o',
    BY_NOBODY = 'n', /* the code was another link's, and has been released since */
};

/* Who is to count a redirect of the link's exact code that was made at that time. */
enum counted_by edge_history_counter(struct edge_history history, const struct link *link,
                                     moment at);

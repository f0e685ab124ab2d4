/* What YOURLS's clients ask about links, and /v1/ has no need to. */
#pragma once

#include "core/link.h"
#include "store/session.h"

/* Replaces `link` with the owner's link to the same URL, if one has no password, limit or end.
 * Others who ask the same wait until this transaction ends, and so find what it makes. */
const struct err *yourls_existing_link(struct session *session, int64_t owner_id, struct link *link,
                                       bool *is_found);

struct yourls_ranking {
    int64_t owner_id;  /* 0 is everyone's */
    const char *order; /* "top", "bottom", "last" or "rand" */
    int64_t limit, start;
};

/* The links have only their code, destination, title, creation time and clicks. */
const struct err *yourls_ranked_links(struct session *session, const struct yourls_ranking *ranking,
                                      struct links *out);

const struct err *yourls_totals(struct session *session, int64_t owner_id, int64_t *links,
                                int64_t *clicks);

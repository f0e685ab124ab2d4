/* The queue of short URLs that a CDN must forget. Each goes to each target twice: at once, and
 * again when no host can be giving the old answer any more. */
#pragma once

#include "core/link.h"
#include "store/session.h"

#define PURGE_CLOUDFLARE "cloudflare"

/* The entries of edge_purge, and PURGE_CLOUDFLARE if a zone is set. */
struct texts purges_targets(struct arena *arena, const struct config *config);

/* In the transaction that changes the links. Does nothing without edge_max_age or a target. */
const struct err *purges_queue(struct session *session, struct links links);

struct purge {
    int64_t id;
    const char *url;
    bool is_settled; /* this sending is the last */
    bool is_sent;    /* set by the sender */
};

struct purges {
    struct purge *items;
    size_t count;
};

/* Takes up to `limit` of a target's due purges. They are due again in 30 seconds, unless
 * purges_finish comes first. */
const struct err *purges_claim(struct session *session, const char *target, int64_t limit,
                               struct purges *out);

/* Those not sent are tried again, after a pause that grows. */
const struct err *purges_finish(struct session *session, struct purges purges);

/* None of those that wait for the target is sent in the next `seconds`. */
const struct err *purges_postpone(struct session *session, const char *target, int64_t seconds);

/* Drops what has long been waiting for a target that is no longer configured. */
const struct err *purges_prune(struct session *session);

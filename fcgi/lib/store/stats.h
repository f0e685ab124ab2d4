/* Statistics: the rollups, and the shipped clicks that are not in them yet. */
#pragma once

#include "core/link.h"
#include "store/session.h"

enum {
    STATS_DEFAULT_DAYS = 30,
    STATS_MAX_DAYS = 3700
};

/* Dates as typed (2027-01-02), both included, and an IANA zone. NULL or "" is: 30 days up to `to`;
 * today; UTC. Without from and to, all but `days` covers all time, imported clicks included. */
struct stats_range {
    const char *from, *to, *zone;
};

struct stats_count {
    const char *name; /* of a day, its date */
    int64_t clicks;
};

struct stats_counts {
    struct stats_count *items;
    size_t count;
};

/* Breakdowns are largest first, and leave out clicks whose country or referrer is unknown. */
struct stats {
    int64_t total, bots;
    struct stats_counts days, countries, devices, browsers, referrers;
};

/* Ships this host's spool, unless inside a transaction. */
const struct err *stats_bring_in(struct session *session);

/* Both ship this host's spool first, so they are current. */
const struct err *stats_of_link(struct session *session, const struct link *link,
                                const struct stats_range *range, struct stats *out);

/* All the clicks that the owner's links have had here, those of deleted links too. */
const struct err *stats_of_owner(struct session *session, int64_t owner_id,
                                 const struct stats_range *range, struct stats *out);

/* Sets each link's `clicks`, with one query. It too ships the spool first, outside a transaction.
 */
const struct err *stats_fill_clicks(struct session *session, struct links links);

/* Deletes the links' statistics. The transaction must hold LOCK_STATISTICS. */
const struct err *stats_forget(struct session *session, struct links links);

/* An owner's sums are kept like a link's, under this fold and the link id -owner_id. */
const char *stats_owner_fold(struct arena *arena, int64_t owner_id);

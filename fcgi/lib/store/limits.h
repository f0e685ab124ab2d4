/* Limits of so many events in any window of time. They live in the database, so they are exact
 * across processes and hosts. */
#pragma once

#include "store/session.h"

struct limit {
    const char *what; /* plural, for the message; it also tells limits apart: "new links" */
    int64_t most, seconds;
};

struct limit_turn {
    const char *key;
    int64_t number;
};

/* Counts one event of the subject, or fails with ERR_LIMITED. Only a keyed hash of the subject is
 * stored. `turn` may be NULL. */
const struct err *limits_take(struct session *session, const struct limit *limit,
                              const char *subject, struct limit_turn *turn);

/* For an event that turned out not to count, such as a right guess. */
const struct err *limits_give_back(struct session *session, const struct limit_turn *turn);

/* The subject for a client: its IPv4 address, or its IPv6 /64. */
const char *limits_client(struct arena *arena, const struct in6_addr *address);

const struct err *limits_prune(struct session *session);

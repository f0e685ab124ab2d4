/* Making links. A link is in the database and this host's cache when a call returns. */
#pragma once

#include "core/draft.h"
#include "store/session.h"

enum {
    BATCH_MAX = 1000
};

struct creator {
    const struct owner *owner;      /* NULL without a key: in public mode a new owner is made */
    const struct in6_addr *address; /* NULL on the command line, which has no limit */
    const char *idempotency_key;    /* or NULL */
};

struct creation {
    const struct err *refusal; /* in a batch: why this one was not made; if preset, it is skipped */
    struct link link;
    const char *owner_key; /* the key of the owner that was made for it, or NULL */
    bool is_reused;
};

/* Whether this owner, or someone with no key (NULL), may make links here. */
const struct err *create_check_owner(struct session *session, const struct owner *owner);

/* If the session shares inserts, a plain link is only checked: the call leaves it in `wanted_link`
 * and gives ERR_DEFERRED. Once create_together has made it, the same call gives it. */
const struct err *create_link(struct session *session, const struct creator *creator,
                              const struct draft *draft, struct creation *out);

/* Makes many sessions' wanted links in one statement. One that is left without a created_at needs
 * a create_link of its own, which finds the cause. */
const struct err *create_together(struct session *session, struct links links);

/* For an owner. Gives the link that yourls_existing_link finds, and makes one only if none is. */
const struct err *create_or_reuse(struct session *session, const struct creator *creator,
                                  const struct draft *draft, struct creation *out);

/* In one transaction, for an owner. A refused draft does not stop the others. */
const struct err *create_batch(struct session *session, const struct creator *creator,
                               const struct draft *drafts, struct creation *out, size_t count);

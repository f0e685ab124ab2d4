/* The queue of messages. A sender leases a whole subscription, not its rows: a message is written
 * to only when its attempt has ended, and a sender that dies leaves nothing but a short lease. */
#pragma once

#include "store/subscriptions.h"

struct delivery {
    int64_t id;
    enum event_kind kind;
    const char *message_id; /* the same in every attempt */
    const char *body;       /* a line of JSON for each event; one, for a webhook */
    int64_t event_count;    /* may be more than the body lists */
    int64_t attempts;
    moment created_at, failed_at;
    const char *error;
};

struct deliveries {
    struct delivery *items;
    size_t count;
};

/* Renews the sender's leases on `held` (ids), and takes others that have something due, up to
 * `most` in all. It gives those that the sender may serve for the next few seconds. */
const struct err *deliveries_lease(struct session *session, int64_t sender, struct texts held,
                                   int64_t most, struct subscriptions *out);
const struct err *deliveries_release(struct session *session, int64_t sender,
                                     int64_t subscription_id);

/* What may be sent now, most urgent first, leaving out the ids in `under_way`. */
const struct err *deliveries_due(struct session *session, const struct subscription *subscription,
                                 struct texts under_way, int64_t most, struct deliveries *out);

enum verdict {
    VERDICT_DELIVERED,
    VERDICT_FAILED,    /* to be tried again */
    VERDICT_THROTTLED, /* the same, and the receiver wants a rest */
    VERDICT_REFUSED,   /* trying again would not help */
    VERDICT_GONE,      /* the same, and the receiver wants no more */
};

struct outcome {
    enum verdict verdict;
    const char *error;   /* for the owner to read */
    int64_t retry_after; /* seconds, if the receiver named them */
};

/* The outcomes of one subscription's attempts, gathered for one statement. It starts zeroed. */
struct ledger {
    struct arena arena;
    struct texts delivered, failed, delays, errors;
    int64_t pause;
    const char *stopped, *latest_error;
};

void deliveries_note(struct ledger *ledger, const struct delivery *delivery,
                     struct outcome outcome);

/* Writes the ledger, and empties it even if that fails. */
const struct err *deliveries_settle(struct session *session, int64_t subscription_id,
                                    struct ledger *ledger);

/* Dead letters, newest first, with ids below `before` unless that is 0. */
const struct err *deliveries_dead(struct session *session, int64_t subscription_id, int64_t before,
                                  int64_t most, struct deliveries *out);

const struct err *deliveries_prune(struct session *session);

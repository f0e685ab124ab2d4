/* Subscriptions in the database. Each is its owner's alone: to anyone else it is ERR_NOT_FOUND. */
#pragma once

#include "core/subscription.h"
#include "store/db.h"

struct subscriptions {
    struct subscription *items;
    size_t count;
};

/* Reads a row of `SELECT subscriptions.*`. */
struct subscription subscription_from_row(const struct rows *row);

const struct err *subscriptions_list(struct session *session, const struct owner *owner,
                                     struct subscriptions *out);

/* The id is as typed. */
const struct err *subscriptions_get(struct session *session, const struct owner *owner,
                                    const char *id, struct subscription *out);

const struct err *subscriptions_add(struct session *session, const struct owner *owner,
                                    const struct subscription_draft *draft,
                                    struct subscription *out);
const struct err *subscriptions_change(struct session *session, const struct owner *owner,
                                       const char *id, const struct subscription_draft *draft,
                                       struct subscription *out);

/* Its unsent messages go with it. */
const struct err *subscriptions_remove(struct session *session,
                                       const struct subscription *subscription);

/* The email subscription with this unsubscribe token. */
const struct err *subscriptions_by_token(struct session *session, const char *token,
                                         struct subscription *out);

/* Queues a test message. ERR_CONFLICT if the subscription is stopped, here and below. */
const struct err *subscriptions_test(struct session *session,
                                     const struct subscription *subscription);

/* Queues a dead letter again, by its message id, or all of them if that is NULL. */
const struct err *subscriptions_resend(struct session *session,
                                       const struct subscription *subscription,
                                       const char *message_id, int64_t *count);

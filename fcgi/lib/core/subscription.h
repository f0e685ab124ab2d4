/* Which events an owner wants, and where. */
#pragma once

#include "base/config.h"
#include "core/event.h"
#include "core/owner.h"

enum alert_channel {
    CHANNEL_WEBHOOK, /* for programs; the others are for people */
    CHANNEL_EMAIL,
    CHANNEL_PUSH,
    CHANNEL_SMS,
    CHANNEL_COUNT
};

extern const char *const channel_names[CHANNEL_COUNT];

/* CHANNEL_COUNT if there is none of that name. */
enum alert_channel channel_named(const char *name);

/* NULL if this owner may use the channel on this install. */
const struct err *channel_check(struct arena *arena, const struct config *config,
                                const struct owner *owner, enum alert_channel channel);

#define WEBHOOK_SECRET_PREFIX "whsec_"

enum {
    WEBHOOK_KEY_SIZE = 32,
    SUBSCRIPTIONS_MAX = 20 /* of one owner */
};

struct subscription {
    int64_t id, owner_id;
    enum alert_channel channel;
    const char *target;
    /* A webhook's signing secret, an email's unsubscribe token, or ntfy's access token if any. */
    const char *secret;
    struct texts events;
    const char *time_zone;
    int64_t quiet_from, quiet_to; /* minutes into the day; none if the two are equal */
    const char *stopped;          /* why it gets nothing, or NULL */

    moment created_at, delivered_at;
    const char *error;     /* of the latest attempt, or NULL */
    int64_t waiting, dead; /* messages; counted only for its owner's view */
};

/* The fields as someone typed them. NULL leaves one as it is, or as its default. */
struct subscription_draft {
    const char *channel, *target, *token, *time_zone;
    const char *quiet_from, *quiet_to; /* "22:00"; both "" for no quiet hours */
    const struct texts *events;
    const bool *active;
};

/* A new subscription with the channel's defaults, and no target yet. */
const struct err *subscription_begin(struct arena *arena, const struct config *config,
                                     const struct owner *owner, const char *channel,
                                     struct subscription *out);

/* Checks the draft, but for its time zone, and writes it over the subscription. An error names
 * its field. */
const struct err *subscription_apply(struct arena *arena, const struct config *config,
                                     const struct owner *owner,
                                     const struct subscription_draft *draft,
                                     struct subscription *subscription);

const struct err *subscription_check_owner(struct arena *arena, const struct owner *owner);

/* "22:00" */
const char *subscription_format_time(struct arena *arena, int64_t minutes);

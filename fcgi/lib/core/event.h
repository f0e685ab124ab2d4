/* The kinds of things that an owner can be told of. */
#pragma once

#include <stdbool.h>

/* The values are stored. */
enum priority {
    PRIORITY_URGENT, /* passes a backlog and quiet hours */
    PRIORITY_NORMAL,
    PRIORITY_LOW,
};

enum event_kind {
    EVENT_BLOCKED,
    EVENT_REPORTED,
    EVENT_CLICKS_LOST,
    EVENT_CREATED,
    EVENT_CHANGED,
    EVENT_DELETED,
    EVENT_IMPORTED,
    EVENT_EXPIRING,
    EVENT_EXPIRED,
    EVENT_USED_UP,
    EVENT_MILESTONE,
    EVENT_DAILY_DIGEST,
    EVENT_WEEKLY_DIGEST,
    EVENT_TEST, /* sent on request: the kinds before it are those that can be subscribed to */
    EVENT_KIND_COUNT
};

struct event_info {
    const char *name;  /* in the API and the database */
    const char *label; /* for people; ASCII, as it goes into headers */
    enum priority priority;
    bool admins_only;
};

extern const struct event_info event_table[EVENT_KIND_COUNT];

/* EVENT_KIND_COUNT if there is none of that name. */
enum event_kind event_kind_named(const char *name);

#include "core/event.h"

#include "base/text.h"

const struct event_info event_table[EVENT_KIND_COUNT] = {
    [EVENT_BLOCKED] = { "link.blocked", "Link blocked", PRIORITY_URGENT, false },
    [EVENT_REPORTED] = { "link.reported", "Link reported", PRIORITY_URGENT, false },
    [EVENT_CLICKS_LOST] = { "clicks.lost", "Clicks are being lost", PRIORITY_URGENT, true },
    [EVENT_CREATED] = { "link.created", "Link created", PRIORITY_NORMAL, false },
    [EVENT_CHANGED] = { "link.changed", "Link changed", PRIORITY_NORMAL, false },
    [EVENT_DELETED] = { "link.deleted", "Link deleted", PRIORITY_NORMAL, false },
    [EVENT_IMPORTED] = { "links.imported", "Links imported", PRIORITY_NORMAL, false },
    [EVENT_EXPIRING] = { "link.expiring", "Link expires within 3 days", PRIORITY_NORMAL, false },
    [EVENT_EXPIRED] = { "link.expired", "Link expired", PRIORITY_NORMAL, false },
    [EVENT_USED_UP] = { "link.used_up", "Click limit reached", PRIORITY_NORMAL, false },
    [EVENT_MILESTONE] = { "link.milestone", "Click milestone", PRIORITY_NORMAL, false },
    [EVENT_DAILY_DIGEST] = { "digest.daily", "Daily digest", PRIORITY_LOW, false },
    [EVENT_WEEKLY_DIGEST] = { "digest.weekly", "Weekly digest", PRIORITY_LOW, false },
    [EVENT_TEST] = { "test", "Test alert", PRIORITY_URGENT, false },
};

enum event_kind event_kind_named(const char *name)
{
    enum event_kind kind = 0;

    while (kind < EVENT_KIND_COUNT && !text_equals(name, event_table[kind].name))
        kind++;
    return kind;
}

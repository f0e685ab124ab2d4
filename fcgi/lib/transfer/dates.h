/* Dates as programs and spreadsheets spell them. A time with no offset is in UTC. */
#pragma once

#include "base/clock.h"
#include "base/err.h"

/* How to read 01/02/2024. As a set of bits, the orders that a file's dates have shown. */
enum date_order {
    DATES_UNKNOWN,
    DATES_DAY_FIRST,
    DATES_MONTH_FIRST,
    DATES_MIXED,
    DATES_AMERICAN, /* none was shown, but the source writes slashed dates month first */
};

struct date {
    moment when;
    bool has_time;
};

/* `what` names the value in an error. */
const struct err *dates_read(struct arena *arena, const char *what, const char *text,
                             enum date_order order, struct date *out);

/* The order that this date proves, as 31/01/2024 does. */
enum date_order dates_order_shown(struct arena *arena, const char *text);

/* Reads "day-first" or "month-first"; NULL or "" is unknown. */
const struct err *dates_order_named(struct arena *arena, const char *name, enum date_order *out);

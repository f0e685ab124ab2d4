/* The days of a statistics range in its time zone, as quarters of an hour since 1970. */
#pragma once

#include "store/stats.h"

struct calendar {
    size_t count;
    int64_t first_date; /* in days since 1970 */
    int64_t *begins;    /* count + 1 of them: the last is where the range ends */
};

const struct err *calendar_read(struct session *session, const struct stats_range *range,
                                struct calendar *out);

/* The day that holds the quarter, or `count` if none does. */
size_t calendar_day_of(const struct calendar *calendar, int64_t quarter);

/* Whether all its days begin at midnight in UTC. */
bool calendar_is_utc(const struct calendar *calendar);

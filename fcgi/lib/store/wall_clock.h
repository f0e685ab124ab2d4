/* What the clocks of a time zone show. A reading is held as the moment at which a clock in UTC
 * shows the same. The zone must have passed zones_check. */
#pragma once

#include "store/session.h"

const struct err *wall_clock_at(struct session *session, const char *zone, moment when,
                                moment *reading);

/* Where the clocks change, a reading that is skipped or repeated means the later moment. */
const struct err *wall_clock_moment(struct session *session, const char *zone, moment reading,
                                    moment *when);

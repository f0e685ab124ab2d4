/* Time zones, whose rules PostgreSQL knows. */
#pragma once

#include "store/session.h"

/* ERR_INVALID unless it is UTC or an IANA name such as Asia/Kolkata. */
const struct err *zones_check(struct session *session, const char *zone);

/* The name to give SQL, which takes the zones CET, EET, MET and WET for fixed offsets. */
const char *zones_unambiguous(const char *zone);

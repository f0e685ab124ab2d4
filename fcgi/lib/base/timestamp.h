/* Times as text: RFC 3339, years 1 to 9999. */
#pragma once

#include "base/clock.h"
#include "base/err.h"

enum timestamp_shape {
    TIMESTAMP_INVALID,
    TIMESTAMP_DATE,  /* 2035-03-01, read as its first moment in UTC */
    TIMESTAMP_LOCAL, /* a time with no offset, read as if in UTC */
    TIMESTAMP_EXACT,
};

/* Takes T, t or a space between date and time; seconds and their fraction are optional; the
 * offset is Z, +05:30, +0530 or +05. A date that does not exist is invalid. */
enum timestamp_shape timestamp_parse(const char *text, moment *out);

/* "2035-03-01T06:30:00Z", with 3 or 6 decimals only where the moment has them. */
char *timestamp_format(struct arena *arena, moment when);

/* "2035-03-01" */
char *timestamp_format_date(struct arena *arena, moment when);

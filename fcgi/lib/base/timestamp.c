#include "base/timestamp.h"

#include <ctype.h>
#include <string.h>

#define YEAR_1 (INT64_C(-62135596800) * SECOND)
#define YEAR_10000 (INT64_C(253402300800) * SECOND)

/* Each take_ function moves `at` past what it has read. strptime is no help here: it takes missing
 * digits, stray spaces and the 31st of February. */
static bool take_char(const char **at, const char *choices)
{
    if (!**at || !strchr(choices, **at))
        return false;
    ++*at;
    return true;
}

static bool take_number(const char **at, int digits, int most, int *number)
{
    for (*number = 0; digits > 0; digits--, ++*at) {
        if (!isdigit((unsigned char)**at))
            return false;
        *number = *number * 10 + (**at - '0');
    }
    return *number <= most;
}

static bool take_date(const char **at, moment *midnight)
{
    int year;
    int month;
    int day;

    if (!take_number(at, 4, 9999, &year) || !take_char(at, "-") ||
        !take_number(at, 2, 12, &month) || !take_char(at, "-") || !take_number(at, 2, 31, &day))
        return false;

    struct tm date = { .tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day };
    *midnight = timegm(&date) * SECOND;
    /* timegm carries a day that does not exist into another month. */
    return year > 0 && date.tm_mon == month - 1;
}

static bool take_time(const char **at, moment *time)
{
    int hour;
    int minute;
    int second;

    if (!take_number(at, 2, 23, &hour) || !take_char(at, ":") || !take_number(at, 2, 59, &minute))
        return false;
    *time = hour * HOUR + minute * MINUTE;
    if (!take_char(at, ":"))
        return true;
    if (!take_number(at, 2, 60, &second)) /* a leap second is read as the one after it */
        return false;
    *time += second * SECOND;
    if (!take_char(at, "."))
        return true;

    const char *fraction = *at;
    for (moment unit = SECOND / 10; isdigit((unsigned char)**at); unit /= 10, ++*at)
        *time += (**at - '0') * unit;
    return *at > fraction;
}

static bool take_offset(const char **at, moment *offset)
{
    int sign = **at == '-' ? -1 : 1;
    int hours = 0;
    int minutes = 0;

    if (!take_char(at, "Zz")) {
        if (!take_char(at, "+-") || !take_number(at, 2, 23, &hours))
            return false;
        if ((take_char(at, ":") || **at) && !take_number(at, 2, 59, &minutes))
            return false;
    }
    *offset = sign * (hours * HOUR + minutes * MINUTE);
    return true;
}

enum timestamp_shape timestamp_parse(const char *text, moment *out)
{
    enum timestamp_shape shape = TIMESTAMP_DATE;
    moment midnight;
    moment time = 0;
    moment offset = 0;

    if (!take_date(&text, &midnight))
        return TIMESTAMP_INVALID;
    if (*text) {
        if (!take_char(&text, "Tt ") || !take_time(&text, &time))
            return TIMESTAMP_INVALID;
        shape = *text ? TIMESTAMP_EXACT : TIMESTAMP_LOCAL;
    }
    if (*text && (!take_offset(&text, &offset) || *text))
        return TIMESTAMP_INVALID;

    moment when = midnight + time - offset;
    if (when < YEAR_1 || when >= YEAR_10000)
        return TIMESTAMP_INVALID;
    *out = when;
    return shape;
}

/* Returns the microseconds, which a struct tm has no place for. */
static int break_down(moment when, struct tm *parts)
{
    moment fraction = (when % SECOND + SECOND) % SECOND;
    time_t seconds = (time_t)(when / SECOND - (when % SECOND < 0));

    gmtime_r(&seconds, parts);
    return (int)fraction;
}

char *timestamp_format(struct arena *arena, moment when)
{
    struct tm parts;
    int fraction = break_down(when, &parts);
    const char *decimals = "";

    if (fraction % 1000)
        decimals = arena_printf(arena, ".%06d", fraction);
    else if (fraction)
        decimals = arena_printf(arena, ".%03d", fraction / 1000);
    return arena_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02d%sZ", parts.tm_year + 1900,
                        parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec,
                        decimals);
}

char *timestamp_format_date(struct arena *arena, moment when)
{
    struct tm parts;

    break_down(when, &parts);
    return arena_printf(arena, "%04d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1,
                        parts.tm_mday);
}

#include "transfer/dates.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "base/timestamp.h"
#include "transfer/cells.h"

enum {
    SERIAL_OF_1970 = 25569, /* spreadsheets count days from the end of 1899 */
    YEAR_MIN = 1900
};

static const char digits[] = "0123456789";

/* For strptime. %y comes before %Y, which would take 24 for the year 24. */
static const char *const plain_shapes[] = {
    "%Y-%m-%d",  "%Y/%m/%d",     "%Y.%m.%d",      "%d %b %y",    "%d %b %Y",
    "%d %b, %Y", "%d-%b-%y",     "%d-%b-%Y",      "%b %d, %Y",   "%b %d %Y",
    "%d/%b/%Y",  "%a, %d %b %Y", "%a, %b %d, %Y", "%a %b %d %Y", NULL,
};
static const char *const day_first_shapes[] = { "%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y",
                                                "%d.%m.%y", "%d.%m.%Y", NULL };
static const char *const month_first_shapes[] = { "%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y",
                                                  "%m.%d.%y", "%m.%d.%Y", NULL };
static const char *const time_shapes[] = { "%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M", NULL };

static bool read_zone(const char *text, moment *when)
{
    struct tm zone = { 0 };

    text += strspn(text, " ");
    if (strncasecmp(text, "UTC", 3) == 0 || strncasecmp(text, "GMT", 3) == 0)
        text += 3;
    if (!*text)
        return true;
    text = strptime(text, "%z", &zone);
    *when -= zone.tm_gmtoff * SECOND;
    return text && (!*text || strcasecmp(text, " UTC") == 0);
}

static bool read_time(const char *text, moment *when)
{
    if (text_starts_with(text, "at "))
        text += strlen("at ");
    for (const char *const *shape = time_shapes; *shape; shape++) {
        struct tm time = { 0 };
        const char *rest = strptime(text, *shape, &time);

        if (!rest)
            continue;
        *when += time.tm_hour * HOUR + time.tm_min * MINUTE + time.tm_sec * SECOND;
        if (*rest == '.' || *rest == ',')
            for (moment unit = SECOND / 10; isdigit((unsigned char)*++rest); unit /= 10)
                *when += (*rest - '0') * unit;
        return read_zone(rest, when);
    }
    return false;
}

static bool read_shaped(const char *text, const char *const *shapes, struct date *out)
{
    for (; *shapes; shapes++) {
        struct tm date = { 0 };
        const char *rest = strptime(text, *shapes, &date);

        if (!rest || !strchr(" ,T", *rest) || date.tm_year + 1900 < YEAR_MIN)
            continue;
        /* strptime takes 99 for 1999, which would end a link that is meant to last. */
        if (strstr(*shapes, "%y"))
            date.tm_year = 100 + date.tm_year % 100;
        int day = date.tm_mday;
        *out = (struct date){ timegm(&date) * SECOND, *rest != '\0' };
        /* timegm has moved a day that does not exist into the next month. */
        if (date.tm_mday == day && (!*rest || read_time(rest + strspn(rest, " ,T"), &out->when)))
            return true;
    }
    return false;
}

/* The number of digits tells a spreadsheet's days, 20240131, Unix seconds and milliseconds apart.
 */
static bool read_number(struct arena *arena, const char *text, struct date *out)
{
    size_t whole = strspn(text, digits);
    const char *fraction = text + whole + (text[whole] == '.' || text[whole] == ',');

    if (fraction[strspn(fraction, digits)])
        return false;
    if (whole == 8 && !text[whole])
        return read_shaped(text, (const char *const[]){ "%Y%m%d", NULL }, out);
    int64_t number = strtoll(text, NULL, 10);
    double part = strtod(arena_printf(arena, "0.%s", fraction), NULL);

    if (whole == 5 && number > SERIAL_OF_1970)
        *out =
            (struct date){ (number - SERIAL_OF_1970) * DAY + (moment)(part * 86400 + 0.5) * SECOND,
                           *fraction != '\0' };
    else if (whole == 10 || whole == 13)
        *out = (struct date){ number * (whole == 10 ? SECOND : SECOND / 1000), true };
    else
        return false;
    return true;
}

const struct err *dates_read(struct arena *arena, const char *what, const char *text,
                             enum date_order order, struct date *out)
{
    enum timestamp_shape shape = timestamp_parse(text, &out->when);
    struct date day_first;
    struct date month_first;

    out->has_time = shape != TIMESTAMP_DATE;
    if (shape != TIMESTAMP_INVALID)
        return NULL;
    text = cells_plain(arena, text);
    if (read_shaped(text, plain_shapes, out) || read_number(arena, text, out))
        return NULL;

    /* Those who write dots put the day first, unless the file or the user says otherwise. */
    if ((order == DATES_UNKNOWN || order == DATES_AMERICAN) && text[strspn(text, digits)] == '.')
        order = DATES_DAY_FIRST;
    else if (order == DATES_AMERICAN)
        order = DATES_MONTH_FIRST;

    bool by_day = order != DATES_MONTH_FIRST && read_shaped(text, day_first_shapes, &day_first);
    bool by_month = order != DATES_DAY_FIRST && read_shaped(text, month_first_shapes, &month_first);
    if (!by_day && !by_month && dates_order_shown(arena, text))
        return err_new(arena, ERR_INVALID,
                       "The %s \"%s\" does not have the %s first, as --dates says.", what, text,
                       order == DATES_DAY_FIRST ? "day" : "month");
    if (!by_day && !by_month)
        return err_new(arena, ERR_INVALID,
                       "The %s \"%s\" is not a date. Write it as 2024-01-31 or 2024-01-31 09:30.",
                       what, text);
    if (by_day && by_month && day_first.when != month_first.when)
        return err_new(arena, ERR_INVALID,
                       "The %s \"%s\" is ambiguous. Say --dates day-first or --dates month-first.",
                       what, text);
    *out = by_day ? day_first : month_first;
    return NULL;
}

enum date_order dates_order_shown(struct arena *arena, const char *text)
{
    struct date date;

    text = cells_plain(arena, text);
    if (strspn(text, " 0123456789") > 3)
        return DATES_UNKNOWN;
    bool by_day = read_shaped(text, day_first_shapes, &date);
    bool by_month = read_shaped(text, month_first_shapes, &date);
    if (by_day == by_month)
        return DATES_UNKNOWN;
    return by_day ? DATES_DAY_FIRST : DATES_MONTH_FIRST;
}

const struct err *dates_order_named(struct arena *arena, const char *name, enum date_order *out)
{
    if (text_is_empty(name))
        *out = DATES_UNKNOWN;
    else if (text_equals(name, "day-first"))
        *out = DATES_DAY_FIRST;
    else if (text_equals(name, "month-first"))
        *out = DATES_MONTH_FIRST;
    else
        return err_new(arena, ERR_USAGE, "The order of dates is day-first or month-first.");
    return NULL;
}

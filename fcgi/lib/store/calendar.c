#include "store/calendar.h"

#include "base/timestamp.h"
#include "core/tally.h"
#include "store/db.h"
#include "store/zones.h"

static const struct err *read_date(struct arena *arena, const char *which, const char *name,
                                   const char *text, const char **param)
{
    moment when;

    *param = NULL;
    if (text_is_empty(text))
        return NULL;
    if (timestamp_parse(text, &when) != TIMESTAMP_DATE || when < 0)
        return err_in_field(
            arena, name,
            err_new(arena, ERR_INVALID,
                    "The %s day (%s) must be a date such as 2027-01-31, from 1970 on.", which,
                    name));
    *param = param_int(arena, when / DAY);
    return NULL;
}

const struct err *calendar_read(struct session *session, const struct stats_range *range,
                                struct calendar *out)
{
    struct arena *arena = session->arena;
    const char *zone = text_is_empty(range->zone) ? "UTC" : zones_unambiguous(range->zone);
    const char *from;
    const char *to;
    struct rows *rows;

    TRY(read_date(arena, "first", "from", range->from, &from));
    TRY(read_date(arena, "last", "to", range->to, &to));
    TRY(zones_check(session, zone));
    TRY(db_query(session, &Q_STATS_CALENDAR,
                 PARAMS(from, to, zone, param_int(arena, STATS_DEFAULT_DAYS),
                        param_int(arena, STATS_MAX_DAYS + 1)),
                 &rows));
    if (rows_count(rows) < 2)
        return err_in_field(
            arena, "from",
            err_new(arena, ERR_INVALID, "The first day (from) must not come after the last."));
    if (rows_count(rows) > STATS_MAX_DAYS + 1)
        return err_in_field(
            arena, "from",
            err_new(arena, ERR_INVALID,
                    "The first day (from) is too early: a range can span at most %d days.",
                    STATS_MAX_DAYS));

    out->count = rows_count(rows) - 1;
    out->begins = ARENA_NEW(arena, int64_t, out->count + 1);
    for (size_t i = 0; rows_next(rows); i++) {
        out->first_date = row_int(rows, "first");
        out->begins[i] = row_time(rows, "begins") / QUARTER;
    }
    return NULL;
}

size_t calendar_day_of(const struct calendar *calendar, int64_t quarter)
{
    if (quarter < calendar->begins[0] || quarter >= calendar->begins[calendar->count])
        return calendar->count;

    /* Nearly every day has 96 quarters, so this guess is at most a step or two off. */
    size_t day = (size_t)(quarter - calendar->begins[0]) / QUARTERS_PER_DAY;
    if (day >= calendar->count)
        day = calendar->count - 1;
    while (quarter < calendar->begins[day])
        day--;
    while (quarter >= calendar->begins[day + 1])
        day++;
    return day;
}

bool calendar_is_utc(const struct calendar *calendar)
{
    for (size_t i = 0; i <= calendar->count; i++)
        if (calendar->begins[i] % QUARTERS_PER_DAY != 0)
            return false;
    return true;
}

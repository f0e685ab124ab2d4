#include "store/wall_clock.h"

#include "store/db.h"
#include "store/zones.h"

static const struct err *convert(struct session *session, const struct query *query,
                                 const char *zone, moment from, moment *to)
{
    struct rows *row;

    *to = from;
    if (text_equals(zone, "UTC"))
        return NULL;
    TRY(db_query_row(session, query,
                     PARAMS(param_time(session->arena, from), zones_unambiguous(zone)), &row));
    *to = row_time(row, "result");
    return NULL;
}

const struct err *wall_clock_at(struct session *session, const char *zone, moment when,
                                moment *reading)
{
    return convert(session, &Q_WALL_CLOCK_AT, zone, when, reading);
}

const struct err *wall_clock_moment(struct session *session, const char *zone, moment reading,
                                    moment *when)
{
    return convert(session, &Q_WALL_CLOCK_MOMENT, zone, reading, when);
}

#include "store/stats.h"

#include <inttypes.h>

#include "base/timestamp.h"
#include "core/tally.h"
#include "store/calendar.h"
#include "store/links.h"
#include "store/replica.h"
#include "store/ship.h"

/* Long enough for an idle process to let go of the spool. */
enum {
    SHIP_PATIENCE = 300
};

const char *stats_owner_fold(struct arena *arena, int64_t owner_id)
{
    return arena_printf(arena, "OWNER %" PRId64, owner_id);
}

const struct err *stats_bring_in(struct session *session)
{
    return session->transaction_depth == 0 && session->may_wait ? ship_spool(session, SHIP_PATIENCE)
                                                                : NULL;
}

/* A summary has no quarters of its own, and counts at the start of its `utc_day`. */
static void count_days(const struct calendar *calendar, const char *text, int64_t utc_day,
                       struct stats_counts days)
{
    for (struct tally_reader reader = { .text = text }; text && tally_next(&reader);) {
        if (reader.entry.facet != FACET_PEOPLE)
            continue;

        int64_t quarter = reader.entry.quarter ? reader.entry.quarter : utc_day * QUARTERS_PER_DAY;
        size_t day = calendar_day_of(calendar, quarter);
        if (day < days.count)
            days.items[day].clicks += reader.entry.count;
    }
}

/* A summary has no quarters, and is sent only if all of it counts. Without a calendar, all does. */
static void count_facets(const struct calendar *calendar, const char *text, struct tally *summary)
{
    for (struct tally_reader reader = { .text = text }; text && tally_next(&reader);) {
        struct tally_entry entry = reader.entry;

        if (calendar && entry.quarter &&
            calendar_day_of(calendar, entry.quarter) == calendar->count)
            continue;
        entry.quarter = 0;
        tally_add(summary, entry);
    }
}

static struct stats_counts breakdown(const struct tally *summary, const struct tally_entry *ranked,
                                     enum facet facet)
{
    struct stats_counts counts = { ARENA_NEW(summary->arena, struct stats_count, summary->count),
                                   0 };

    for (size_t i = 0; i < summary->count; i++)
        if (ranked[i].facet == (char)facet)
            counts.items[counts.count++] = (struct stats_count){
                arena_strndup(summary->arena, ranked[i].value, ranked[i].length), ranked[i].count
            };
    return counts;
}

static struct stats_counts empty_days(struct arena *arena, const struct calendar *calendar)
{
    struct stats_counts days = { ARENA_NEW(arena, struct stats_count, calendar->count),
                                 calendar->count };

    for (size_t i = 0; i < days.count; i++)
        days.items[i].name =
            timestamp_format_date(arena, (calendar->first_date + (int64_t)i) * DAY);
    return days;
}

const struct err *stats_of_link(struct session *session, const struct link *link,
                                const struct stats_range *range, struct stats *out)
{
    struct arena *arena = session->arena;
    bool is_all_time = text_is_empty(range->from) && text_is_empty(range->to);
    struct tally summary = { .arena = arena };
    struct calendar calendar;
    struct rows *rows;

    TRY(calendar_read(session, range, &calendar));
    TRY(stats_bring_in(session));

    struct params params =
        PARAMS(link->fold, param_int(arena, link->id), param_int(arena, calendar.begins[0]),
               param_int(arena, calendar.begins[calendar.count]), param_bool(is_all_time),
               param_bool(calendar_is_utc(&calendar)));
    if (!replica_query(session, &Q_STATS_TALLIES, params, &rows))
        TRY(db_query(session, &Q_STATS_TALLIES, params, &rows));

    out->days = empty_days(arena, &calendar);
    while (rows_next(rows)) {
        const char *facets = row_text(rows, "facets");

        count_facets(is_all_time ? NULL : &calendar, facets, &summary);
        count_days(&calendar, row_bool(rows, "is_batch") ? facets : row_text(rows, "quarters"),
                   row_int(rows, "day"), out->days);
    }
    tally_bound_referrers(&summary);

    const struct tally_entry *ranked = tally_sorted(&summary, TALLY_LARGEST_FIRST);
    out->total = tally_sum(&summary, FACET_PEOPLE) + (is_all_time ? link->imported_clicks : 0);
    out->bots = tally_sum(&summary, FACET_BOTS);
    out->countries = breakdown(&summary, ranked, FACET_COUNTRY);
    out->devices = breakdown(&summary, ranked, FACET_DEVICE);
    out->browsers = breakdown(&summary, ranked, FACET_BROWSER);
    out->referrers = breakdown(&summary, ranked, FACET_REFERRER);
    return NULL;
}

const struct err *stats_of_owner(struct session *session, int64_t owner_id,
                                 const struct stats_range *range, struct stats *out)
{
    const struct link sums = { .fold = stats_owner_fold(session->arena, owner_id),
                               .id = -owner_id };

    return stats_of_link(session, &sums, range, out);
}

const struct err *stats_fill_clicks(struct session *session, struct links links)
{
    struct rows *rows;

    if (links.count == 0)
        return NULL;
    TRY(stats_bring_in(session));
    TRY(db_query(session, &Q_STATS_CLICKS, PARAMS(links_keys(session->arena, links).folds), &rows));
    for (size_t i = 0; i < links.count; i++)
        links.items[i].clicks = links.items[i].imported_clicks;
    while (rows_next(rows)) {
        int64_t id = row_int(rows, "link_id");

        for (size_t i = 0; i < links.count; i++)
            if (links.items[i].id == id && text_equals(links.items[i].fold, row_text(rows, "fold")))
                links.items[i].clicks += row_int(rows, "clicks");
    }
    return NULL;
}

const struct err *stats_forget(struct session *session, struct links links)
{
    struct link_keys keys = links_keys(session->arena, links);

    TRY(db_query(session, &Q_STATS_FORGET_BATCHES, PARAMS(keys.folds, keys.ids), NULL));
    TRY(db_query(session, &Q_STATS_FORGET_DAYS, PARAMS(keys.folds, keys.ids), NULL));
    return db_query(session, &Q_STATS_FORGET_TOTALS, PARAMS(keys.folds, keys.ids), NULL);
}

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

/* Where a tally's entries are added. */
struct sums {
    const struct calendar *calendar;
    bool is_all_time;         /* facets outside the calendar count too */
    struct tally *facets;     /* or NULL */
    struct stats_count *days; /* or NULL */
};

/* A summary has no quarters. It is sent only if all its facets count, and its people count at the
 * start of its `utc_day`. */
static void count_tally(const char *text, int64_t utc_day, struct sums sums)
{
    for (struct tally_reader reader = { .text = text }; text && tally_next(&reader);) {
        struct tally_entry entry = reader.entry;
        size_t day = calendar_day_of(sums.calendar,
                                     entry.quarter ? entry.quarter : utc_day * QUARTERS_PER_DAY);
        bool is_in_range = day < sums.calendar->count;

        if (sums.days && is_in_range && entry.facet == FACET_PEOPLE)
            sums.days[day].clicks += entry.count;
        if (sums.facets && (is_in_range || sums.is_all_time || !entry.quarter)) {
            entry.quarter = 0;
            tally_add(sums.facets, entry);
        }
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
        const char *quarters = row_text(rows, "quarters");
        int64_t day = row_int(rows, "day");

        count_tally(
            row_text(rows, "facets"), day,
            (struct sums){ &calendar, is_all_time, &summary, quarters ? NULL : out->days.items });
        count_tally(quarters, day, (struct sums){ &calendar, .days = out->days.items });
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

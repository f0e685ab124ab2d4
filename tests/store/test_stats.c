/* Statistics, before and after a rollup, against the C library's own calendar. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/tally.h"
#include "fixture.h"
#include "store/db.h"
#include "store/rollup.h"
#include "store/ship.h"
#include "store/stats.h"

enum {
    CLICKS = 6000,
    SHIPMENTS = 6
};

/* Odd offsets; changes by half an hour; midnights that are skipped or come twice. */
static const char *const zones[] = {
    "UTC",           "Asia/Kolkata",    "Asia/Kathmandu",      "Pacific/Kiritimati",
    "Europe/London", "America/Havana",  "America/Santiago",    "America/St_Johns",
    "Asia/Beirut",   "Pacific/Chatham", "Australia/Lord_Howe", "Atlantic/Azores",
};

/* When the clocks changed in those zones. */
static const char *const changes[] = { "2025-03-09", "2025-03-30", "2025-04-06", "2025-09-07",
                                       "2025-09-28", "2025-10-05", "2025-10-26", "2025-11-02" };

static struct click clicks[CLICKS];
static char local_dates[CLICKS][sizeof "2025-01-01"];

static void ship(const struct click *first, size_t count)
{
    uint8_t *records = arena_alloc(arena, count * CLICK_RECORD_MAX);
    size_t length = 0;

    for (size_t i = 0; i < count; i++)
        length += click_encode(&first[i], records + length);
    assert_ok(db_begin(session));
    assert_ok(db_end(session, ship_records(session, records, length)));
}

static void roll_up(void)
{
    int64_t rolled_up = 0;

    assert_ok(rollup_run(session, &rolled_up));
    assert_int_equal(sql_number("SELECT count(*) FROM click_batches"), 0);
}

static struct click random_click(const struct link *link)
{
    static const char *const countries[] = { "", "GB", "IN", "US" };
    static const char *const referrers[] = { "", "t.co", "a.example", "b.example" };
    struct tm day = { 0 };

    strptime(changes[seeded(COUNT(changes))], "%F", &day);

    struct click click = click_on(link, (timegm(&day) + seeded(3 * 86400)) * SECOND - DAY);
    click.agent = (struct agent){ seeded(10) == 0, (uint8_t)seeded(3), (uint8_t)seeded(3) };
    click.referrer = referrers[seeded(COUNT(referrers))];
    memccpy(click.country, countries[seeded(COUNT(countries))], '\0', sizeof click.country);
    return click;
}

static void find_local_dates(const char *zone)
{
    setenv("TZ", zone, true);
    tzset();
    for (size_t i = 0; i < CLICKS; i++) {
        struct tm local;

        localtime_r(&(time_t){ clicks[i].at / SECOND }, &local);
        assert_true(strftime(local_dates[i], sizeof local_dates[i], "%F", &local) > 0);
    }
}

/* Takes a click off its count, so that all are zero in the end. */
static void take_off(struct stats_counts counts, const char *name)
{
    if (*name == '\0')
        return;
    for (size_t i = 0; i < counts.count; i++)
        if (text_equals(counts.items[i].name, name)) {
            counts.items[i].clicks--;
            return;
        }
    fail_msg("%s is missing", name);
}

static void assert_none_left(struct stats_counts counts, const struct stats_range *range)
{
    for (size_t i = 0; i < counts.count; i++)
        if (counts.items[i].clicks != 0)
            fail_msg("in %s from %s to %s, %s is off by %" PRId64, range->zone, range->from,
                     range->to, counts.items[i].name, counts.items[i].clicks);
}

/* Of one link's clicks, or with link_id 0 of all. */
static void assert_matches(struct stats *stats, const struct stats_range *range, int64_t link_id)
{
    for (size_t i = 0; i < CLICKS; i++) {
        const struct click *click = &clicks[i];

        if ((link_id && click->link_id != link_id) || strcmp(local_dates[i], range->from) < 0 ||
            strcmp(local_dates[i], range->to) > 0)
            continue;
        *(click->agent.is_bot ? &stats->bots : &stats->total) -= 1;
        if (click->agent.is_bot)
            continue;
        take_off(stats->days, local_dates[i]);
        take_off(stats->countries, click->country);
        take_off(stats->referrers, click->referrer);
        take_off(stats->devices, agent_device_name(click->agent.device));
        take_off(stats->browsers, agent_browser_name(click->agent.browser));
    }
    assert_none_left(stats->days, range);
    assert_none_left(stats->countries, range);
    assert_none_left(stats->referrers, range);
    assert_none_left(stats->devices, range);
    assert_none_left(stats->browsers, range);
    assert_int_equal(stats->total, 0);
    assert_int_equal(stats->bots, 0);
}

static void assert_right_in_every_zone(const struct link *link)
{
    for (size_t z = 0; z < COUNT(zones); z++) {
        struct stats_range range = { "2025-01-01", "2025-12-31", zones[z] };
        struct stats stats;

        find_local_dates(zones[z]);
        assert_ok(stats_of_owner(session, ann.id, &range, &stats));
        assert_int_equal(stats.days.count, 365);
        assert_matches(&stats, &range, 0);
        for (size_t first = 0; first < COUNT(changes); first++) {
            range.from = changes[first];
            range.to = changes[first + seeded((uint32_t)(COUNT(changes) - first))];
            assert_ok(stats_of_link(session, link, &range, &stats));
            assert_matches(&stats, &range, link->id);
        }
    }
}

static void ship_random_clicks(const struct link links[static 2], size_t rolled_up_shipments)
{
    for (size_t i = 0; i < CLICKS; i++)
        clicks[i] = random_click(&links[seeded(4) == 0]);
    for (size_t i = 0; i < SHIPMENTS; i++) {
        ship(&clicks[i * CLICKS / SHIPMENTS], CLICKS / SHIPMENTS);
        if (i < rolled_up_shipments)
            roll_up();
    }
}

static void days_are_exact_before_a_rollup(void **state)
{
    const struct link links[] = { create((struct draft){ 0 }), create((struct draft){ 0 }) };

    (void)state;
    ship_random_clicks(links, 0);
    assert_right_in_every_zone(&links[0]);
}

static void days_are_exact_amid_rollups_and_after_them(void **state)
{
    const struct link links[] = { create((struct draft){ 0 }), create((struct draft){ 0 }) };

    (void)state;
    ship_random_clicks(links, SHIPMENTS / 2);
    assert_right_in_every_zone(&links[0]);
    roll_up();
    assert_right_in_every_zone(&links[0]);
    assert_right_in_every_zone(&links[1]);
}

static void assert_referrers_bounded(const struct link *link, const struct stats_range *range)
{
    struct stats stats;
    int64_t sum = 0;
    int64_t popular = 0;

    assert_ok(stats_of_link(session, link, range, &stats));
    assert_in_range(stats.referrers.count, 2, TALLY_REFERRERS_MAX + 1);
    for (size_t i = 0; i < stats.referrers.count; i++) {
        sum += stats.referrers.items[i].clicks;
        if (text_equals(stats.referrers.items[i].name, "popular.example"))
            popular = stats.referrers.items[i].clicks;
    }
    assert_int_equal(sum, CLICKS);
    assert_int_equal(popular, CLICKS / 10);
}

static void referrers_are_bounded_and_the_largest_kept(void **state)
{
    struct link link = create((struct draft){ 0 });
    const struct stats_range ranges[] = { { 0 }, { "2025-01-01", "2025-01-31", "Asia/Kolkata" } };

    (void)state;
    for (size_t i = 0; i < CLICKS; i++) {
        clicks[i] = click_on(&link, INT64_C(1736000000) * SECOND + seeded(200000) * SECOND);
        clicks[i].referrer = i % 10 ? arena_printf(arena, "spam%zu.example", i) : "popular.example";
    }
    for (size_t i = 0; i < SHIPMENTS; i++)
        ship(&clicks[i * CLICKS / SHIPMENTS], CLICKS / SHIPMENTS);
    for (int pass = 0; pass < 2; pass++, roll_up())
        for (size_t i = 0; i < COUNT(ranges); i++)
            assert_referrers_bounded(&link, &ranges[i]);
    assert_in_range(sql_number("SELECT max(length(summary)) FROM click_totals"), 1, 4000);
    assert_in_range(sql_number("SELECT max(length(detail)) FROM click_days"), 1, 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(days_are_exact_before_a_rollup),
        STORE_TEST(days_are_exact_amid_rollups_and_after_them),
        STORE_TEST(referrers_are_bounded_and_the_largest_kept),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Removing links that have ended. */
#include <inttypes.h>

#include "fixture.h"
#include "store/edit.h"
#include "store/expire.h"
#include "store/rollup.h"
#include "store/ship.h"
#include "store/spool.h"

static int64_t expire(void)
{
    int64_t removed = 0;

    assert_ok(expire_run(session, &removed));
    return removed;
}

static void links_that_end_at_one_instant_span_batches(void **state)
{
    (void)state;
    sql("INSERT INTO links (fold, spelling, code, kind, owner_id, long_url, expires_at) "
        "SELECT 'link' || n, '', 'link' || n, 'a', 1, '" DESTINATION "', "
        "       now() - CASE WHEN n <= 2500 THEN interval '31 days' ELSE interval '29 days' END "
        "  FROM generate_series(1, 2600) n");
    assert_int_equal(expire(), 2500);
    assert_int_equal(expire(), 0);
    assert_int_equal(sql_number("SELECT count(long_url) FROM links"), 100);
    assert_string_equal(visit(here, "link1"), "gone");
    assert_fails(try_create((struct draft){ .alias = "link1" }, NULL), ERR_CONFLICT);
}

static void a_link_can_be_renewed_until_it_is_removed(void **state)
{
    const struct draft renewal = { .expires_at = "" };

    (void)state;
    create((struct draft){ .alias = "early" });
    create((struct draft){ .alias = "late" });
    sql("UPDATE links SET expires_at = now() - interval '40 days'");
    assert_ok(edit_link(session, &ann, "early", &renewal, &(struct link){ 0 }));
    assert_int_equal(expire(), 1);
    assert_fails(edit_link(session, &ann, "late", &renewal, &(struct link){ 0 }), ERR_GONE);
    assert_string_equal(visit(here, "early"), DESTINATION);
}

static int64_t rows_about(const struct link *link)
{
    return sql_number(arena_printf(
        arena,
        "SELECT count(*) FROM (SELECT link_id FROM click_batches UNION ALL "
        "SELECT link_id FROM click_days UNION ALL SELECT link_id FROM click_totals) AS rows "
        "WHERE link_id = %" PRId64,
        link->id));
}

static void statistics_go_with_their_link(void **state)
{
    const struct link links[] = {
        create((struct draft){ .alias = "expired" }),
        create((struct draft){ .alias = "deleted" }),
        create((struct draft){ .alias = "kept" }),
    };
    int64_t rolled_up = 0;

    (void)state;
    for (int pass = 0; pass < 2; pass++) {
        assert_ok(rollup_run(session, &rolled_up));
        for (size_t i = 0; i < COUNT(links); i++) {
            struct click click = click_on(&links[i], session->now);

            spool_append(session->store->spool, &click);
        }
        assert_ok(ship_spool(session, 0));
    }
    sql("UPDATE links SET used_up_at = now() - interval '40 days' WHERE code = 'expired'");
    assert_int_equal(expire(), 1);
    assert_int_equal(rows_about(&links[0]), 0);
    assert_ok(edit_delete(session, &ann, "deleted"));
    assert_ok(rollup_run(session, &rolled_up));
    assert_int_equal(rows_about(&links[1]), 0);
    assert_int_equal(sql_number("SELECT clicks FROM click_totals WHERE fold = 'kept'"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(links_that_end_at_one_instant_span_batches),
        STORE_TEST(a_link_can_be_renewed_until_it_is_removed),
        STORE_TEST(statistics_go_with_their_link),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Ids only move forward, and nothing depends on their being unique. */
#include "fixture.h"
#include "store/board.h"
#include "store/db.h"
#include "store/ids.h"
#include "store/ship.h"
#include "store/spool.h"
#include "store/stats.h"

/* Rivals that both move the sequence up to the clock can draw the same id. */
static void links_that_share_an_id_keep_their_own_clicks(void **state)
{
    struct link links[] = { create((struct draft){ .alias = "first" }),
                            create((struct draft){ .alias = "second" }) };

    (void)state;
    sql("UPDATE links SET id = 7");
    for (size_t i = 0; i < COUNT(links); i++) {
        links[i].id = 7;
        struct click click = click_on(&links[i], session->now);
        spool_append(session->store->spool, &click);
    }
    assert_ok(ship_spool(session, 0));
    assert_ok(stats_fill_clicks(session, (struct links){ links, COUNT(links) }));
    assert_int_equal(links[0].clicks, 1);
    assert_int_equal(links[1].clicks, 1);
}

static void a_host_does_not_go_back_with_the_sequence(void **state)
{
    (void)state;
    sql("SELECT setval('links_id_seq', 1000000000)");
    int64_t before = create((struct draft){ 0 }).id;
    sql("SELECT setval('links_id_seq', 1)");
    assert_true(create((struct draft){ 0 }).id > before);
}

static void few_ids_are_drawn_and_not_used(void **state)
{
    (void)state;
    sql("SELECT setval('links_id_seq', 1000000000)");
    for (int i = 0; i < 5; i++)
        create((struct draft){ 0 });
    assert_in_range(sql_number("SELECT last_value - 1000000000 FROM links_id_seq"), 5, 10);
}

static void ids_keep_ahead_of_the_clock(void **state)
{
    (void)state;
    sql("UPDATE install SET created_at = now() - interval '1000 s'");
    assert_true(create((struct draft){ 0 }).id >= 1000000);
}

static int64_t draw(void)
{
    int64_t id;

    session->store->board->highest_id = 0;
    assert_ok(ids_take(session, &id, 1));
    return id;
}

static void ids_leap_once_after_a_start_or_a_restore(void **state)
{
    static const char *const signs[] = {
        "UPDATE id_leap SET server_start = '2000-01-01', written_by = DEFAULT",
        "UPDATE id_leap SET written_by = 0",
    };

    (void)state;
    for (size_t i = 0; i < COUNT(signs); i++) {
        sql("SELECT setval('links_id_seq', 1)");
        sql("UPDATE id_leap SET id = 0, written_by = DEFAULT");
        sql("%s", signs[i]);
        assert_in_range(draw(), 1000000000, 1011000000);

        int64_t leap = sql_number("SELECT id FROM id_leap");
        draw();
        assert_int_equal(sql_number("SELECT id FROM id_leap"), leap);
    }
}

static void restarts_do_not_use_up_the_codes(void **state)
{
    (void)state;
    for (int i = 0; i < 10; i++) {
        sql("UPDATE id_leap SET written_by = 0");
        assert_in_range(draw(), 1000000000, 1101000000);
    }
}

static void nor_do_leaps_that_are_rolled_back(void **state)
{
    (void)state;
    sql("UPDATE id_leap SET written_by = 0");
    sql("SELECT setval('links_id_seq', 1200000000)");
    assert_ok(db_begin(session));
    assert_int_equal(draw(), 1200000002);
    db_end(session, &link_unknown);
}

/* As when a virtual machine goes back to a snapshot of its memory: nothing restarts. */
static void ids_move_with_time_after_a_leap(void **state)
{
    (void)state;
    sql("UPDATE id_leap SET written_by = 0");
    int64_t before = draw();
    sql("UPDATE id_leap SET at = at - interval '1000 s', written_by = DEFAULT");
    assert_true(draw() > before + 400000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(links_that_share_an_id_keep_their_own_clicks),
        STORE_TEST(a_host_does_not_go_back_with_the_sequence),
        STORE_TEST(few_ids_are_drawn_and_not_used),
        STORE_TEST(ids_keep_ahead_of_the_clock),
        STORE_TEST(ids_leap_once_after_a_start_or_a_restore),
        STORE_TEST(restarts_do_not_use_up_the_codes),
        STORE_TEST(nor_do_leaps_that_are_rolled_back),
        STORE_TEST(ids_move_with_time_after_a_leap),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Ids only move forward, and nothing depends on their being unique. */
#include "fixture.h"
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
    sql("UPDATE install SET created_at = now() - interval '1000 s', written_by = DEFAULT");
    assert_true(create((struct draft){ 0 }).id >= 1000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(links_that_share_an_id_keep_their_own_clicks),
        STORE_TEST(a_host_does_not_go_back_with_the_sequence),
        STORE_TEST(few_ids_are_drawn_and_not_used),
        STORE_TEST(ids_keep_ahead_of_the_clock),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

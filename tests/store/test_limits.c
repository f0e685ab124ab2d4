/* Limits of so many events in any window. */
#include <pthread.h>
#include <stdatomic.h>

#include "fixture.h"
#include "store/limits.h"

static const struct limit three = { "tries", 3, 60 };

static void let_time_pass(int seconds)
{
    sql("UPDATE limit_turns SET ends_at = ends_at - interval '%d s'", seconds);
}

static void the_window_slides(void **state)
{
    (void)state;
    assert_ok(limits_take(session, &three, "x", NULL));
    let_time_pass(40);
    assert_ok(limits_take(session, &three, "x", NULL));
    assert_ok(limits_take(session, &three, "x", NULL));

    const struct err *refusal = limits_take(session, &three, "x", NULL);
    assert_fails(refusal, ERR_LIMITED);
    assert_in_range(refusal->retry_after, 10, 21);
    assert_ok(limits_take(session, &three, "y", NULL));

    let_time_pass(21);
    assert_ok(limits_prune(session));
    assert_ok(limits_take(session, &three, "x", NULL));
    assert_fails(limits_take(session, &three, "x", NULL), ERR_LIMITED);

    let_time_pass(61);
    assert_ok(limits_prune(session));
    assert_int_equal(sql_number("SELECT count(*) FROM limit_turns"), 0);
}

static void turns_given_back_never_allow_more_than_the_limit(void **state)
{
    (void)state;
    for (size_t returned = 0; returned < 3; returned++) {
        const char *subject = arena_printf(arena, "subject %zu", returned);
        struct limit_turn turns[3];

        for (size_t i = 0; i < COUNT(turns); i++)
            assert_ok(limits_take(session, &three, subject, &turns[i]));
        assert_ok(limits_give_back(session, &turns[returned]));
        const struct err *again = limits_take(session, &three, subject, NULL);
        /* A turn from the middle comes free only with the turns before it. */
        if (returned != 1)
            assert_ok(again);
        assert_fails(limits_take(session, &three, subject, NULL), ERR_LIMITED);
    }
}

static atomic_int granted, refused;

static void *take_many(void *store)
{
    struct arena own = { 0 };
    struct session rival = session_open(store, &own, 0);

    for (int i = 0; i < 50; i++) {
        const struct err *err = limits_take(&rival, &(struct limit){ "tries", 150, 60 }, "x", NULL);

        granted += !err;
        refused += err_is(err, ERR_LIMITED);
    }
    session_close(&rival);
    arena_free(&own);
    return NULL;
}

static void rivals_get_exactly_the_limit(void **state)
{
    pthread_t rivals[5];

    (void)state;
    for (size_t i = 0; i < COUNT(rivals); i++)
        assert_int_equal(pthread_create(&rivals[i], NULL, take_many, session->store), 0);
    for (size_t i = 0; i < COUNT(rivals); i++)
        pthread_join(rivals[i], NULL);
    assert_int_equal(granted, 150);
    assert_int_equal(refused, 100);
}

static void create_limit_counts_the_links_that_were_made(void **state)
{
    struct session *limited = &open_host("create_limit = 3")->session;
    struct owner admin = make_owner("root", true);
    struct creator creator = { &ann, &in6addr_loopback, NULL };
    const struct draft plain = { .long_url = DESTINATION };
    const struct draft taken = { .long_url = DESTINATION, .alias = "taken" };
    const struct draft drafts[] = { plain, plain, plain };
    struct creation made[COUNT(drafts)] = { 0 };

    (void)state;
    assert_ok(create_link(limited, &creator, &taken, &(struct creation){ 0 }));
    assert_fails(create_link(limited, &creator, &taken, &(struct creation){ 0 }), ERR_CONFLICT);
    assert_ok(create_batch(limited, &creator, drafts, made, COUNT(made)));
    assert_ok(made[1].refusal);
    assert_fails(made[2].refusal, ERR_LIMITED);

    creator.owner = &admin;
    for (int i = 0; i < 4; i++)
        assert_ok(create_link(limited, &creator, &plain, &(struct creation){ 0 }));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(the_window_slides),
        STORE_TEST(turns_given_back_never_allow_more_than_the_limit),
        STORE_TEST(rivals_get_exactly_the_limit),
        STORE_TEST(create_limit_counts_the_links_that_were_made),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

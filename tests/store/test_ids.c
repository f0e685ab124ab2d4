/* No id is issued twice: statistics tell links apart by it. */
#include <pthread.h>
#include <stdlib.h>

#include "fixture.h"
#include "store/ids.h"

enum {
    RIVALS = 4,
    ROUNDS = 150
};

static int64_t drawn[RIVALS * ROUNDS];
static pthread_barrier_t together;

/* After each pause the sequence has fallen behind the clock, and all the rivals move it on. */
static void *draw(void *share)
{
    struct arena own = { 0 };
    struct session rival = session_open(session->store, &own, 0);

    for (int i = 0; i < ROUNDS; i++) {
        clock_sleep(RIVALS + 1);
        pthread_barrier_wait(&together);
        ids_take(&rival, (int64_t *)share + i, 1);
    }
    session_close(&rival);
    arena_free(&own);
    return NULL;
}

static int ascending(const void *left, const void *right)
{
    int64_t difference = *(const int64_t *)left - *(const int64_t *)right;

    return (difference > 0) - (difference < 0);
}

static void rivals_draw_different_ids(void **state)
{
    pthread_t rivals[RIVALS];
    size_t repeated = 0;

    (void)state;
    pthread_barrier_init(&together, NULL, RIVALS);
    for (size_t i = 0; i < RIVALS; i++)
        assert_int_equal(pthread_create(&rivals[i], NULL, draw, &drawn[i * ROUNDS]), 0);
    for (size_t i = 0; i < RIVALS; i++)
        pthread_join(rivals[i], NULL);

    qsort(drawn, COUNT(drawn), sizeof *drawn, ascending);
    for (size_t i = 1; i < COUNT(drawn); i++)
        repeated += drawn[i] == drawn[i - 1];
    assert_true(drawn[0] > 0);
    assert_int_equal(repeated, 0);
}

static void a_host_does_not_go_back_with_the_sequence(void **state)
{
    (void)state;
    sql("SELECT setval('links_id_seq', 1000000000)");
    int64_t before = create((struct draft){ 0 }).id;
    sql("SELECT setval('links_id_seq', 1)");
    assert_true(create((struct draft){ 0 }).id > before);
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
        STORE_TEST(rivals_draw_different_ids),
        STORE_TEST(a_host_does_not_go_back_with_the_sequence),
        STORE_TEST(ids_keep_ahead_of_the_clock),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

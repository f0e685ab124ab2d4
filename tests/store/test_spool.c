/* Clicks on their way from the spool to the database. */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"
#include "store/ship.h"
#include "store/spool.h"

static int64_t clicks_shipped(void)
{
    return sql_number("SELECT sum(clicks) FROM click_batches WHERE link_id > 0");
}

static void append_clicks(const struct link *link, int count)
{
    struct click click = click_on(link, session->now);

    for (int i = 0; i < count; i++)
        spool_append(session->store->spool, &click);
}

static const char *spool_path(const char *name)
{
    return arena_printf(arena, "%s/spool/%s", here->config.state_dir, name);
}

static void a_segment_shipped_twice_counts_once(void **state)
{
    struct link clicked = create((struct draft){ 0 });

    (void)state;
    append_clicks(&clicked, 10);
    struct texts segments = spool_close(session->store->spool, arena, 1);
    assert_int_equal(segments.count, 1);

    const char *segment = spool_path(segments.items[0]);
    assert_int_equal(link(segment, spool_path("copy")), 0);
    assert_ok(ship_spool(session, 0));
    assert_int_equal(link(spool_path("copy"), segment), 0);
    assert_ok(ship_prune_receipts(session));
    assert_ok(ship_spool(session, 0));
    assert_int_equal(clicks_shipped(), 10);
    assert_int_equal(access(segment, F_OK), -1);
}

static void a_segment_that_fails_is_kept_for_later(void **state)
{
    struct link link = create((struct draft){ 0 });

    (void)state;
    append_clicks(&link, 10);
    sql("ALTER TABLE click_batches ADD CONSTRAINT refuse CHECK (link_id > 0)");
    assert_non_null(ship_spool(session, 0));
    assert_int_equal(clicks_shipped(), 0);
    sql("ALTER TABLE click_batches DROP CONSTRAINT refuse");
    assert_ok(ship_spool(session, 0));
    assert_int_equal(clicks_shipped(), 10);
}

static void a_record_torn_at_any_byte_costs_no_other(void **state)
{
    struct link link = create((struct draft){ 0 });
    struct click click = click_on(&link, session->now);
    uint8_t record[CLICK_RECORD_MAX];

    (void)state;
    click.referrer = "example.org";
    size_t length = click_encode(&click, record);
    append_clicks(&link, 1);

    int fd = open(spool_path("open"), O_WRONLY | O_APPEND | O_CLOEXEC);
    for (size_t cut = 1; cut < length; cut++) {
        assert_int_equal(write(fd, record, cut), cut);
        append_clicks(&link, 1);
    }
    close(fd);
    assert_ok(ship_spool(session, 0));
    assert_int_equal(clicks_shipped(), length);
    assert_int_equal(session->store->board->counters[COUNT_CLICKS_LOST], length - 1);
}

static void a_segment_too_large_to_read_at_once_loses_nothing(void **state)
{
    struct link link = create((struct draft){ 0 });
    struct click click = click_on(&link, session->now);

    (void)state;
    for (int i = 0; i < 80000; i++) {
        click.referrer = arena_printf(arena, "%0*d.example", (int)seeded(240), 0);
        spool_append(session->store->spool, &click);
    }
    assert_ok(ship_spool(session, 0));
    assert_int_equal(clicks_shipped(), 80000);
    assert_int_equal(session->store->board->counters[COUNT_CLICKS_LOST], 0);
}

static void processes_append_while_segments_are_shipped(void **state)
{
    enum {
        WRITERS = 3,
        EACH = 30000
    };
    struct link link = create((struct draft){ 0 });

    (void)state;
    for (int i = 0; i < WRITERS; i++)
        if (fork() == 0) {
            append_clicks(&link, EACH);
            _exit(0);
        }
    for (int running = WRITERS; running > 0; running -= waitpid(-1, NULL, WNOHANG) > 0)
        assert_ok(ship_spool(session, 0));
    assert_ok(ship_spool(session, 0));
    assert_int_equal(clicks_shipped(), WRITERS * EACH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_segment_shipped_twice_counts_once),
        STORE_TEST(a_segment_that_fails_is_kept_for_later),
        STORE_TEST(a_record_torn_at_any_byte_costs_no_other),
        STORE_TEST(a_segment_too_large_to_read_at_once_loses_nothing),
        STORE_TEST(processes_append_while_segments_are_shipped),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The cache against the change log. */
#include <inttypes.h>

#include "fixture.h"
#include "store/edit.h"
#include "store/follow.h"
#include "store/links.h"

#define OTHER "https://other.example/"

/* A miss that has read the database, and has yet to write the cache. */
struct slow_miss {
    struct host *host;
    struct cache_mark mark;
    struct links links;
};

static struct slow_miss begin_miss(struct host *host, const char *fold)
{
    struct slow_miss miss = { .host = host };

    assert_ok(follow_mark(&host->session, &miss.mark));
    assert_ok(links_of_folds(&host->session, (struct texts){ &fold, 1 }, &miss.links));
    return miss;
}

static void end_miss(const struct slow_miss *miss)
{
    cache_add(miss->host->session.store->cache, arena, &miss->mark, miss->links, NULL);
}

static void a_slow_miss_does_not_undo_a_delete_or_a_release(void **state)
{
    struct host *there = open_host("");

    (void)state;
    create((struct draft){ .alias = "offer" });
    struct slow_miss miss = begin_miss(there, "offer");
    assert_ok(edit_delete(&there->session, &ann, "offer"));
    end_miss(&miss);
    assert_string_equal(visit_cached(there, "offer"), "gone");

    assert_ok(edit_release(&there->session, "offer"));
    end_miss(&miss);
    assert_string_equal(visit(there, "offer"), "not_found");
}

static void a_host_follows_more_changes_than_one_batch_holds(void **state)
{
    struct host *there = open_host("");

    (void)state;
    create((struct draft){ .alias = "offer" });
    assert_string_equal(visit(there, "offer"), DESTINATION);
    sql("INSERT INTO changes (number, folds) "
        "SELECT number + n, ARRAY['other' || n] FROM change_counter, generate_series(1, 3000) n;"
        "UPDATE change_counter SET number = number + 3000");
    assert_ok(edit_delete(session, &ann, "offer"));
    assert_string_equal(visit_cached(there, "offer"), DESTINATION);
    assert_ok(follow_changes(&there->session));
    assert_string_equal(visit_cached(there, "offer"), "gone");
}

static void a_host_that_slept_through_pruned_changes_starts_anew(void **state)
{
    struct host *there = open_host("");

    (void)state;
    create((struct draft){ .alias = "offer" });
    assert_string_equal(visit(there, "offer"), DESTINATION);
    assert_ok(edit_delete(session, &ann, "offer"));
    assert_ok(edit_delete(session, &ann, create((struct draft){ 0 }).code));
    sql("DELETE FROM changes WHERE number < (SELECT number FROM change_counter)");
    assert_ok(follow_changes(&there->session));
    assert_string_equal(visit(there, "offer"), "gone");
}

static void a_cached_spelling_does_not_hide_another(void **state)
{
    (void)state;
    sql("INSERT INTO links (fold, spelling, code, kind, owner_id, long_url) VALUES "
        "('abc', 'abc', 'abc', 'i', 1, '" DESTINATION "'), ('abc', 'ABC', 'ABC', 'i', 1, '" OTHER
        "')");
    assert_string_equal(visit(here, "abc"), DESTINATION);
    assert_string_equal(visit_cached(here, "ABC"), OTHER);
    assert_string_equal(visit_cached(here, "Abc"), "not_found");
}

static void times_are_checked_on_every_read(void **state)
{
    (void)state;
    create((struct draft){ .alias = "soon",
                           .starts_at = "2100-01-01T00:00:00Z",
                           .expires_at = "2100-01-02T00:00:00Z" });
    assert_string_equal(visit_cached(here, "soon"), "not_found");
    session->now = INT64_C(4102444800) * SECOND;
    assert_string_equal(visit_cached(here, "soon"), DESTINATION);
    session->now += DAY;
    assert_string_equal(visit_cached(here, "soon"), "gone");
}

enum {
    ALIASES = 6,
    SLOW_MISSES = 4
};

/* Takes one step of a link's life on a host, and gives what a visitor should then get. */
static const char *change(struct host *host, const char *alias, const char *before)
{
    struct draft draft = { .long_url = arena_printf(arena, DESTINATION "%" PRIu32, seeded(1000)) };
    struct session *on = &host->session;

    if (text_equals(before, "not_found")) {
        draft.alias = alias;
        assert_ok(
            create_link(on, &(struct creator){ .owner = &ann }, &draft, &(struct creation){ 0 }));
        return draft.long_url;
    }
    if (text_equals(before, "gone")) {
        assert_ok(edit_release(on, alias));
        return "not_found";
    }
    if (seeded(2)) {
        assert_ok(edit_delete(on, &ann, alias));
        return "gone";
    }
    assert_ok(edit_link(on, &ann, alias, &draft, &(struct link){ 0 }));
    return draft.long_url;
}

static void in_any_order_a_host_that_has_followed_is_right(void **state)
{
    static const char *const aliases[ALIASES] = { "one-", "two-", "three", "four", "five", "six-" };
    struct host *hosts[] = { here, open_host("") };
    struct slow_miss misses[SLOW_MISSES] = { 0 };
    const char *truth[ALIASES];

    (void)state;
    for (size_t i = 0; i < ALIASES; i++)
        truth[i] = "not_found";
    for (int step = 0; step < 400; step++) {
        struct host *host = hosts[seeded(COUNT(hosts))];
        struct slow_miss *miss = &misses[seeded(SLOW_MISSES)];
        size_t chosen = seeded(ALIASES);

        truth[chosen] = change(hosts[seeded(COUNT(hosts))], aliases[chosen], truth[chosen]);
        if (miss->host)
            end_miss(miss);
        *miss = begin_miss(hosts[seeded(COUNT(hosts))], aliases[seeded(ALIASES)]);

        assert_ok(follow_changes(&host->session));
        for (size_t i = 0; i < ALIASES; i++) {
            const char *cached = visit_cached(host, aliases[i]);

            if (!text_equals(cached, "deferred"))
                assert_string_equal(cached, truth[i]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_slow_miss_does_not_undo_a_delete_or_a_release),
        STORE_TEST(a_host_follows_more_changes_than_one_batch_holds),
        STORE_TEST(a_host_that_slept_through_pruned_changes_starts_anew),
        STORE_TEST(a_cached_spelling_does_not_hide_another),
        STORE_TEST(times_are_checked_on_every_read),
        STORE_TEST(in_any_order_a_host_that_has_followed_is_right),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

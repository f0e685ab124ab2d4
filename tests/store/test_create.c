/* Making links, and what becomes of their codes. */
#include <inttypes.h>

#include "fixture.h"
#include "store/edit.h"
#include "store/follow.h"
#include "store/install.h"
#include "store/links.h"
#include "store/owners.h"

#define OTHER "https://other.example/"

static void import_code(const char *code, const char *url)
{
    sql("INSERT INTO links (fold, spelling, code, kind, owner_id, long_url) "
        "VALUES ('%s', '%s', '%s', 'i', %" PRId64 ", '%s')",
        code_fold(arena, code), code, code, ann.id, url);
}

static const char *code_of_id(int64_t id)
{
    struct install install;

    assert_ok(install_get(session, &install));
    return code_generate(arena, install.code_key, id);
}

static void a_new_link_is_stored_and_cached(void **state)
{
    struct link link = create((struct draft){ .title = "Título" });
    struct link stored;

    (void)state;
    assert_string_equal(link.code, code_of_id(link.id));
    assert_string_equal(visit_cached(here, link.code), DESTINATION);
    assert_string_equal(visit(here, link.fold), "not_found");
    assert_ok(links_named(session, link.code, &stored));
    assert_string_equal(stored.title, "Título");
    assert_int_equal(stored.created_at, link.created_at);
}

static void a_code_that_is_taken_gives_way_to_the_next_id(void **state)
{
    int64_t last = create((struct draft){ 0 }).id;

    (void)state;
    for (int64_t id = last + 1; id <= last + 3; id++)
        import_code(code_of_id(id), OTHER);

    struct link link = create((struct draft){ 0 });
    assert_true(link.id > last + 3);
    assert_string_equal(visit(here, link.code), DESTINATION);
    assert_string_equal(visit(here, code_of_id(last + 1)), OTHER);
}

static void an_alias_is_unique_and_opens_in_any_case(void **state)
{
    (void)state;
    assert_string_equal(create((struct draft){ .alias = "Spring-24" }).code, "Spring-24");
    assert_string_equal(create((struct draft){ .alias = "Welcome" }).code, "welcome");
    assert_fails(try_create((struct draft){ .alias = "SPRING-24" }, NULL), ERR_CONFLICT);
    assert_fails(try_create((struct draft){ .alias = "abc" }, NULL), ERR_INVALID);
    assert_string_equal(visit_cached(here, "sPRING-24."), DESTINATION);
    assert_string_equal(visit(open_host(""), "WELCOME"), DESTINATION);
}

static void an_alias_cannot_take_what_opens_already(void **state)
{
    struct link generated = create((struct draft){ .long_url = OTHER });

    (void)state;
    import_code("Legacy-1", OTHER);
    assert_fails(try_create((struct draft){ .alias = "legacy-1" }, NULL), ERR_CONFLICT);
    assert_fails(try_create((struct draft){ .alias = generated.code }, NULL), ERR_CONFLICT);
    assert_string_equal(visit(here, "legacy-1"), OTHER);
    assert_string_equal(visit(here, generated.code), OTHER);
}

static void an_alias_beside_a_generated_code_reaches_every_cache(void **state)
{
    struct link generated = create((struct draft){ .long_url = OTHER });
    struct host *there = open_host("");

    (void)state;
    assert_string_equal(visit(there, generated.code), OTHER);
    create((struct draft){ .alias = generated.fold });
    assert_ok(follow_changes(&there->session));
    for (struct host **host = (struct host *[]){ here, there, NULL }; *host; host++) {
        assert_string_equal(visit(*host, generated.fold), DESTINATION);
        assert_string_equal(visit(*host, generated.code), OTHER);
    }
}

static void a_deleted_code_stays_taken_until_it_is_released(void **state)
{
    struct owner bob = make_owner("bob", false);

    (void)state;
    create((struct draft){ .alias = "offer", .title = "secret" });
    assert_fails(edit_release(session, "offer"), ERR_CONFLICT);
    assert_fails(edit_delete(session, &bob, "offer"), ERR_FORBIDDEN);
    assert_ok(edit_delete(session, &ann, "OFFER"));
    assert_string_equal(sql("SELECT concat(long_url, host, title) FROM links"), "");
    assert_string_equal(visit_cached(here, "offer"), "gone");
    assert_fails(try_create((struct draft){ .alias = "offer" }, NULL), ERR_CONFLICT);

    assert_ok(edit_release(session, "offer"));
    assert_string_equal(visit(here, "offer"), "not_found");
    create((struct draft){ .alias = "offer", .long_url = OTHER });
    assert_string_equal(visit_cached(here, "offer"), OTHER);
}

static void a_batch_goes_on_past_a_refusal(void **state)
{
    const struct draft drafts[] = {
        { .long_url = DESTINATION, .alias = "twice" },
        { .long_url = "ftp://example.com/" },
        { .long_url = OTHER, .alias = "TWICE" },
        { .long_url = OTHER },
    };
    struct creation made[COUNT(drafts)] = { 0 };

    (void)state;
    assert_ok(create_batch(session, &(struct creator){ .owner = &ann }, drafts, made, COUNT(made)));
    assert_ok(made[0].refusal);
    assert_fails(made[1].refusal, ERR_INVALID);
    assert_fails(made[2].refusal, ERR_CONFLICT);
    assert_ok(made[3].refusal);
    assert_string_equal(visit_cached(here, "twice"), DESTINATION);
    assert_string_equal(visit_cached(here, made[3].link.code), OTHER);
    assert_int_equal(sql_number("SELECT count(*) FROM links"), 2);
}

static void an_idempotency_key_is_one_owners(void **state)
{
    const struct draft draft = { .long_url = DESTINATION };
    struct owner bob = make_owner("bob", false);
    const struct creator creators[] = { { &ann, NULL, "k" },
                                        { &ann, NULL, "k" },
                                        { &bob, NULL, "k" } };
    struct creation made[COUNT(creators)] = { 0 };

    (void)state;
    for (size_t i = 0; i < COUNT(creators); i++)
        assert_ok(create_link(session, &creators[i], &draft, &made[i]));
    assert_string_equal(made[1].link.code, made[0].link.code);
    assert_string_not_equal(made[2].link.code, made[0].link.code);
    assert_int_equal(sql_number("SELECT count(*) FROM links"), 2);
}

static void pages_list_each_link_once_though_times_are_equal(void **state)
{
    struct link_filter filter = { .owner_id = ann.id, .limit = 7 };
    struct texts seen = { 0 };
    struct links page;

    (void)state;
    for (int i = 0; i < 21; i++)
        create((struct draft){ 0 });
    sql("UPDATE links SET created_at = '2026-01-01 00:00:00.123456Z'");
    do {
        assert_ok(links_list(session, &filter, &page, &filter.cursor));
        assert_int_equal(page.count, 7);
        for (size_t i = 0; i < page.count; i++) {
            assert_false(texts_contain(seen, page.items[i].code));
            texts_add(arena, &seen, page.items[i].code);
        }
    } while (filter.cursor);
    assert_int_equal(seen.count, 21);
}

static void a_key_is_looked_up_anew_for_a_request_that_came_later(void **state)
{
    const char *key, *other_key;
    struct owner owner;

    (void)state;
    assert_ok(owners_add(session, "bob", false, &key));
    assert_ok(owners_add(session, "cy", false, &other_key));
    session->arrived_at = clock_microticks() - 1;
    assert_ok(owners_by_key(session, other_key, &owner));
    assert_ok(owners_by_key(session, key, &owner));
    assert_string_equal(owner.name, "bob");

    assert_ok(owners_revoke(session, "bob", &owner));
    assert_ok(owners_by_key(session, key, &owner));
    session->arrived_at = clock_microticks();
    assert_true(err_is(owners_by_key(session, key, &owner), ERR_UNAUTHORIZED));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_key_is_looked_up_anew_for_a_request_that_came_later),
        STORE_TEST(a_new_link_is_stored_and_cached),
        STORE_TEST(a_code_that_is_taken_gives_way_to_the_next_id),
        STORE_TEST(an_alias_is_unique_and_opens_in_any_case),
        STORE_TEST(an_alias_cannot_take_what_opens_already),
        STORE_TEST(an_alias_beside_a_generated_code_reaches_every_cache),
        STORE_TEST(a_deleted_code_stays_taken_until_it_is_released),
        STORE_TEST(a_batch_goes_on_past_a_refusal),
        STORE_TEST(an_idempotency_key_is_one_owners),
        STORE_TEST(pages_list_each_link_once_though_times_are_equal),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

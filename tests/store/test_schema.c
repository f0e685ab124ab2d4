/* Migrations, and a schema of another version than the program's. */
#include <string.h>

#include "fixture.h"
#include "store/db.h"
#include "store/schema.h"

static void assert_refused(const char *advice)
{
    const struct err *err = db_script(&open_host("")->session, "a query", "SELECT 1");

    assert_fails(err, ERR_UNAVAILABLE);
    assert_non_null(strstr(message_of(err), advice));
}

static void migrating_again_changes_nothing(void **state)
{
    struct link link = create((struct draft){ 0 });
    const char *keys = sql("SELECT code_key || secret FROM install");
    int64_t found = 0;

    (void)state;
    assert_ok(schema_migrate(session, &found));
    assert_int_equal(found, schema_version());
    assert_string_equal(sql("SELECT code_key || secret FROM install"), keys);
    assert_string_equal(visit(open_host(""), link.code), DESTINATION);
}

static void a_newer_schema_is_left_alone(void **state)
{
    int64_t found = 0;

    (void)state;
    sql("UPDATE install SET schema_version = schema_version + 1");
    assert_refused("upgrade terse");
    assert_fails(schema_migrate(session, &found), ERR_UNAVAILABLE);
    assert_int_equal(sql_number("SELECT schema_version FROM install"), schema_version() + 1);
}

static void an_older_schema_or_none_asks_for_init(void **state)
{
    (void)state;
    sql("UPDATE install SET schema_version = schema_version - 1");
    assert_refused("terse init");
    sql("DROP OWNED BY current_user");
    assert_refused("terse init");
}

static void a_migration_that_fails_leaves_nothing(void **state)
{
    int64_t found = 0;

    (void)state;
    sql("DROP OWNED BY current_user; CREATE TABLE click_days ()");
    assert_non_null(strstr(message_of(schema_migrate(session, &found)), "click_days"));
    assert_int_equal(sql_number("SELECT count(*) FROM pg_tables WHERE tableowner = user"), 1);
}

static void a_failed_transaction_is_never_reported_as_committed(void **state)
{
    (void)state;
    assert_ok(db_begin(session));
    assert_ok(db_script(session, "a change", "UPDATE owners SET admin = true"));
    assert_non_null(db_script(session, "a failure", "SELECT 1 / 0"));
    assert_non_null(db_end(session, NULL));
    assert_int_equal(sql_number("SELECT count(*) FROM owners WHERE admin"), 0);
    create((struct draft){ 0 });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(migrating_again_changes_nothing),
        STORE_TEST(a_newer_schema_is_left_alone),
        STORE_TEST(an_older_schema_or_none_asks_for_init),
        STORE_TEST(a_migration_that_fails_leaves_nothing),
        STORE_TEST(a_failed_transaction_is_never_reported_as_committed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

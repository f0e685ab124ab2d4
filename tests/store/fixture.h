/* Each test gets a new schema in TERSE_TEST_DATABASE, a state_dir, and an owner. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "store/click.h"
#include "store/create.h"

#define STORE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

#define assert_ok(call) assert_string_equal(message_of(call), "no error")
#define assert_fails(call, kind) assert_string_equal(kind_of(call), err_table[kind].name)

/* A host has a store and a state_dir of its own. */
struct host {
    struct config config;
    struct session session;
};

extern struct arena *arena;
extern struct host *here;
extern struct session *session; /* here's */
extern struct owner ann;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);

/* Another host of the same database. `settings` are further lines of its config file. */
struct host *open_host(const char *settings);

const char *message_of(const struct err *err);
const char *kind_of(const struct err *err);

/* On a connection of the test's own. Gives the first value of the last statement, or "". */
const char *sql(const char *format, ...) PRINTF_LIKE(1, 2);
int64_t sql_number(const char *query);

struct owner make_owner(const char *name, bool admin);

/* Of ann's. Without long_url, the draft gets DESTINATION. */
#define DESTINATION "https://example.com/"
const struct err *try_create(struct draft draft, struct link *out);
struct link create(struct draft draft);

/* Where a visitor of that host is sent, or the name of the error that they get. */
const char *visit(struct host *host, const char *code);

/* The same from the cache alone: "deferred" on a miss. */
const char *visit_cached(struct host *host, const char *code);

struct click click_on(const struct link *link, moment at);

/* The same numbers below `bound` on every run. */
uint32_t seeded(uint32_t bound);

/* What the unit tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/buf.h"
#include "base/err.h"
#include "base/json.h"
#include "base/text.h"

/* Emptied after each test. */
extern struct arena *const arena;

int unit_set_up(void **state);
int unit_tear_down(void **state);

#define TEST(name) static void name(void **state __attribute__((unused)))
#define UNIT(name) cmocka_unit_test_setup_teardown(name, unit_set_up, unit_tear_down)

/* A string constant and its length, NULs included. */
#define BYTES(literal) literal, sizeof(literal) - 1

/* Each names the failing row by its input. NULL is a text like any other. */
void expect_text(const char *input, const char *got, const char *wanted);
void expect_number(const char *input, int64_t got, int64_t wanted);

/* An ERR_INVALID whose message holds `cause`; with a NULL cause, no error at all. */
void expect_refusal(const char *input, const struct err *err, const char *cause);

/* The same numbers in every run: each test starts from one seed. */
uint64_t random_below(uint64_t bound);

/* Up to `most` of the pieces, drawn at random and joined. */
char *random_text(const char *const *pieces, size_t count, size_t most);

/* A file, by its path from the project's root. The test is skipped if a public data set, below
 * ../shared/, is absent. */
char *read_text(const char *path);
json_object *read_json(const char *path);

/* NULL for a member that is absent or null. */
const char *member_text(json_object *object, const char *name, size_t *length);

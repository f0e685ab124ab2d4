#include "unit.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

static struct arena memory;
static uint64_t seed;

struct arena *const arena = &memory;

int unit_set_up(void **state)
{
    (void)state;
    seed = 1;
    return sodium_init() < 0;
}

int unit_tear_down(void **state)
{
    (void)state;
    arena_free(&memory);
    memory = (struct arena){ 0 };
    return 0;
}

static const char *shown(const char *text)
{
    return text ? text : "(none)";
}

void expect_text(const char *input, const char *got, const char *wanted)
{
    if (got != wanted && !text_equals(got, wanted))
        fail_msg("\"%s\" gave \"%s\", not \"%s\"", shown(input), shown(got), shown(wanted));
}

void expect_number(const char *input, int64_t got, int64_t wanted)
{
    if (got != wanted)
        fail_msg("\"%s\" gave %" PRId64 ", not %" PRId64, shown(input), got, wanted);
}

void expect_refusal(const char *input, const struct err *err, const char *cause)
{
    if (err && cause && err->kind == ERR_INVALID && strstr(err->message, cause))
        return;
    if (err || cause)
        fail_msg("\"%s\" gave the error \"%s\", not \"%s\"", shown(input),
                 shown(err ? err->message : NULL), shown(cause));
}

uint64_t random_below(uint64_t bound)
{
    static const uint8_t key[crypto_shorthash_KEYBYTES];
    uint64_t number;

    seed++;
    crypto_shorthash((uint8_t *)&number, (const uint8_t *)&seed, sizeof seed, key);
    return number % bound;
}

char *random_text(const char *const *pieces, size_t count, size_t most)
{
    struct buf text = { .arena = arena };

    for (uint64_t left = random_below(most + 1); left > 0; left--)
        buf_add_text(&text, pieces[random_below(count)]);
    return buf_text(&text);
}

char *read_text(const char *path)
{
    struct buf text = { .arena = arena };
    FILE *file = fopen(path, "re");
    char block[BUFSIZ];

    if (!file && text_starts_with(path, "../shared/"))
        skip();
    assert_non_null(file);
    for (size_t length; file && (length = fread(block, 1, sizeof block, file));)
        buf_add(&text, block, length);
    if (file)
        fclose(file);
    return buf_text(&text);
}

json_object *read_json(const char *path)
{
    json_object *value = json_keep(arena, json_tokener_parse(read_text(path)));

    assert_non_null(value);
    return value;
}

const char *member_text(json_object *object, const char *name, size_t *length)
{
    json_object *member = json_object_object_get(object, name);

    if (length)
        *length = (size_t)json_object_get_string_len(member);
    return json_object_get_string(member);
}

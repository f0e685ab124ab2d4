/* The arena, buffers, texts, errors and JSON. */
#include <stdalign.h>

#include "unit.h"

static char released[8];

static void note_release(void *name)
{
    released[strlen(released)] = *(char *)name;
}

TEST(allocations_are_zeroed_aligned_and_apart)
{
    static struct {
        uint8_t *bytes;
        size_t size;
    } blocks[250];
    struct arena mark = *arena;

    memset(arena_alloc(arena, 1000), 0xff, 1000);
    arena_rewind(arena, mark);
    for (size_t i = 0; i < COUNT(blocks); i++) {
        blocks[i].size = random_below(i % 50 ? 600 : 200000);
        blocks[i].bytes = arena_alloc(arena, blocks[i].size);
        assert_int_equal((uintptr_t)blocks[i].bytes % alignof(max_align_t), 0);
        for (size_t at = 0; at < blocks[i].size; at++)
            blocks[i].bytes[at] += (uint8_t)i;
    }
    for (size_t i = 0; i < COUNT(blocks); i++)
        for (size_t at = 0; at < blocks[i].size; at++)
            assert_int_equal(blocks[i].bytes[at], i);
}

TEST(cleanups_run_once_and_newest_first)
{
    struct arena own = { 0 };
    const char *kept = arena_strdup(&own, "kept");

    arena_defer(&own, note_release, "a");
    struct arena mark = own;
    arena_defer(&own, note_release, "b");
    arena_alloc(&own, 1 << 20);
    arena_defer(&own, note_release, "c");

    arena_rewind(&own, mark);
    assert_string_equal(released, "cb");
    assert_string_equal(kept, "kept");
    arena_free(&own);
    assert_string_equal(released, "cba");
}

TEST(a_buffer_grows)
{
    struct buf buf = { .arena = arena };

    assert_string_equal(buf_text(&buf), "");
    buf_add_int(&buf, INT64_MIN);
    buf_add_char(&buf, ' ');
    buf_add_int(&buf, 0);
    buf_printf(&buf, "%0*d", 100000, 7);
    assert_true(text_starts_with(buf_text(&buf), "-9223372036854775808 000"));
    assert_true(text_ends_with(buf_text(&buf), "007"));
    assert_int_equal(buf.length, 100022);
}

TEST(lists_of_texts)
{
    struct texts parts = text_split(arena, " a ,, b c;d;e;\tf ,", ",;");

    assert_string_equal(text_join(arena, parts, "|"), "a|b c|d|e|f");
    assert_true(texts_contain(parts, "b c"));
    assert_false(texts_contain(parts, "b"));
    assert_int_equal(text_split(arena, " , ", ",").count, 0);
}

TEST(text_in_any_script)
{
    assert_string_equal(text_lower(arena, "ÄbÇ ПРИВЕТ"), "äbç привет");
    assert_string_equal(text_lower(arena, "ΟΔΟΣ"), text_lower(arena, "οδος"));
    assert_string_equal(text_lower(arena, "ȺȺȺ"), "ⱥⱥⱥ"); /* longer than its capitals */
    assert_int_equal(text_characters("aé文🎉"), 4);
    assert_true(text_is_utf8(BYTES("aé文🎉")));
    assert_false(text_is_utf8(BYTES("a\0")));
    assert_false(text_is_utf8(BYTES("\xc0\xaf")));
    assert_false(text_is_utf8(BYTES("\xed\xa0\x80")));
    assert_false(text_is_utf8(BYTES("\xe6\x96")));
}

TEST(numbers)
{
    static const char *const wrong[] = { "",    "-",   " 1", "+1", "1 ",
                                         "1.0", "0x1", "11", "-6", "99999999999999999999" };
    int64_t number;

    for (size_t i = 0; i < COUNT(wrong); i++)
        expect_number(wrong[i], text_to_int(wrong[i], -5, 10, &number), false);
    assert_true(text_to_int("010", -5, 10, &number) && number == 10);
    assert_true(text_to_int("-5", -5, 10, &number) && number == -5);
    assert_false(text_to_int("9223372036854775808", 0, INT64_MAX, &number));
}

TEST(percent_escapes)
{
    static const char *const pieces[] = { "a", "%", "%41", "/", " ", "é", "\xff", "+" };
    size_t length;

    assert_string_equal(text_percent_encode(arena, "a/é ~%?", "/"), "a/%C3%A9%20~%25%3F");
    assert_string_equal(text_percent_decode(arena, BYTES("%4a%zz%4g+%4"), &length), "J%zz%4g+%4");
    assert_memory_equal(text_percent_decode(arena, BYTES("a%00b"), &length), "a\0b", 3);
    assert_int_equal(length, 3);
    for (int i = 0; i < 2000; i++) {
        const char *text = random_text(pieces, COUNT(pieces), 8);
        const char *encoded = text_percent_encode(arena, text, "");

        expect_text(encoded, text_percent_decode(arena, encoded, strlen(encoded), &length), text);
    }
}

TEST(our_own_errors_stay_private)
{
    for (enum err_kind kind = 0; kind < ERR_KIND_COUNT; kind++) {
        const struct err *err = err_new(arena, kind, "secret");

        assert_in_range(err_table[kind].status, 400, 599);
        expect_number(err_table[kind].name, text_equals(err_public_message(err), "secret"),
                      err_table[kind].status < 500);
    }
    assert_null(err_in_field(arena, "title", NULL));
}

TEST(json_is_read_strictly)
{
    static const struct {
        const char *bytes;
        size_t length;
        const char *cause;
    } cases[] = {
        { BYTES(" {\"a\": [1, \"\\u00e9\"]}\n"), NULL },
        { BYTES("{\"a\": \"\\\\u0000\"}"), NULL },
        { BYTES(""), "complete" },
        { BYTES("{\"a\": 1"), "complete" },
        { BYTES("{\"a\": 1,}"), "malformed" },
        { BYTES("{} {}"), "malformed" },
        { BYTES("{\"a\":[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]}"), "deep" },
        { BYTES("[]"), "object" },
        { BYTES("null"), "object" },
        { BYTES("{}\0"), "NUL" },
        { BYTES("{\"a\\u0000b\": 1}"), "NUL" },
        { BYTES("{\"a\": \"\xc0\xaf\"}"), "UTF-8" },
    };
    json_object *object;

    for (size_t i = 0; i < COUNT(cases); i++)
        expect_refusal(cases[i].bytes,
                       json_parse_object(arena, cases[i].bytes, cases[i].length, &object),
                       cases[i].cause);
}

/* PostgreSQL would refuse a lone surrogate, and the client would get a 500. */
TEST(json_escapes_give_sound_text)
{
    static const char *const pieces[] = { "\\ud83c", "\\udf89", "\\ud800", "\\u00e9",
                                          "\\\\",    "\\n",     "a" };

    for (int i = 0; i < 2000; i++) {
        const char *text =
            arena_printf(arena, "{\"a\":\"%s\"}", random_text(pieces, COUNT(pieces), 5));
        json_object *object;
        size_t length;

        if (json_parse_object(arena, text, strlen(text), &object))
            continue;
        const char *value = member_text(object, "a", &length);
        expect_number(text, text_is_utf8(value, length), true);
    }
}

TEST(json_is_written_compactly)
{
    json_object *object = json_keep(arena, json_object_new_object());

    json_set_text(object, "url", "a/\"é\"");
    json_set_text(object, "title", NULL);
    json_set_time(object, "at", DAY);
    json_set_time(object, "never", 0);
    json_set_int(json_add_object(json_set_array(object, "list")), "n", INT64_MAX);
    assert_string_equal(json_text(object),
                        "{\"url\":\"a/\\\"é\\\"\",\"title\":null,\"at\":\"1970-01-02T00:00:00Z\","
                        "\"never\":null,\"list\":[{\"n\":9223372036854775807}]}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(allocations_are_zeroed_aligned_and_apart),
        UNIT(cleanups_run_once_and_newest_first),
        UNIT(a_buffer_grows),
        UNIT(lists_of_texts),
        UNIT(text_in_any_script),
        UNIT(numbers),
        UNIT(percent_escapes),
        UNIT(our_own_errors_stay_private),
        UNIT(json_is_read_strictly),
        UNIT(json_escapes_give_sound_text),
        UNIT(json_is_written_compactly),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

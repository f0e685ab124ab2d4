#include "http/form.h"
#include "unit.h"

#define ENCODED "application/x-www-form-urlencoded"
#define MULTIPART "multipart/form-data; boundary=B"
#define PART(disposition, value) \
    "--B\r\nContent-Disposition: form-data; " disposition "\r\n\r\n" value "\r\n"

static const struct err *read_body(const char *type, const char *body, size_t length,
                                   struct form *form)
{
    char *variables[] = { arena_printf(arena, "CONTENT_TYPE=%s", type), NULL };
    struct request request = {
        .arena = arena, .variables = variables, .body = body, .body_length = length
    };

    return form_add_body(form, &request);
}

static const char *fields_of(const char *type, const char *body)
{
    struct form form = { 0 };
    struct buf text = { .arena = arena };

    expect_refusal(body, read_body(type, body, strlen(body), &form), NULL);
    for (size_t i = 0; i < form.count; i++)
        buf_printf(&text, "<%s|%s>", form.fields[i].name, form.fields[i].value);
    return buf_text(&text);
}

TEST(fields)
{
    static const char *const cases[][3] = {
        { ENCODED, "a=1&b=x+y%2B%C3%A9", "<a|1><b|x y+é>" },
        { ENCODED "; charset=UTF-8", "&a&&b=&c==", "<a|><b|><c|=>" },
        { ENCODED, "a=15%&b=%zz%4&c=%2500", "<a|15%><b|%zz%4><c|%00>" },
        { ENCODED, "a=1%0D%0A2%0A3;b=4", "<a|1\r\n2\n3;b=4>" },
        { "", "a=1", "<a|1>" },
        { "text/plain", "", "" },
        { MULTIPART, PART("name=\"a\"", "1\r\n--2") PART("name=b", "") "--B--\r\n",
          "<a|1\r\n--2><b|>" },
        { "Multipart/Form-Data; charset=utf-8; BOUNDARY=\"B\"",
          "preamble\r\n--B\r\nContent-Type: "
          "text/plain\r\ncontent-disposition:form-data;name=\"a;b\"\r\n\r\n1\r\n--B--",
          "<a;b|1>" },
        { MULTIPART, PART("filename=\"; name=x\"; name=\"a\"", "1") "--B--", "<a|1>" },
        { MULTIPART, "--B--\r\n", "" },
    };

    for (size_t i = 0; i < COUNT(cases); i++)
        expect_text(cases[i][1], fields_of(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(refused_with_the_cause)
{
    static const struct {
        const char *type, *body;
        size_t length;
        const char *cause;
    } cases[] = {
        { ENCODED, BYTES("a=1&title=x%00y"), "\"title\" holds a NUL" },
        { ENCODED, BYTES("title=%C0%80"), "\"title\" is not valid UTF-8" },
        { ENCODED, BYTES("title=%ED%A0%80"), "\"title\" is not valid UTF-8" },
        { ENCODED, BYTES("a%00b=1"), "name holds a NUL" },
        { ENCODED, BYTES("%ff=1"), "name is not valid UTF-8" },
        { ENCODED, BYTES("a=\0"), "NUL" },
        { "text/xml", BYTES("<a/>"), "multipart/form-data" },
        { "multipart/form-data", BYTES("--B--"), "boundary" },
        { MULTIPART, BYTES("a=1"), "boundary" },
        { MULTIPART, BYTES(PART("name=a", "cut short")), "ends before" },
        { MULTIPART, BYTES(PART("name=a", "1") "--B"), "ends before" },
        { MULTIPART, BYTES(PART("filename=a", "1") "--B--"), "no name" },
        { MULTIPART, BYTES(PART("name=a\0b", "1") "--B--"), "NUL" },
        { MULTIPART, BYTES(PART("name=a", "1\0") "--B--"), "\"a\" holds a NUL" },
        { MULTIPART, BYTES(PART("name=a", "\xff") "--B--"), "\"a\" is not valid UTF-8" },
    };

    for (size_t i = 0; i < COUNT(cases); i++)
        expect_refusal(
            cases[i].body,
            read_body(cases[i].type, cases[i].body, cases[i].length, &(struct form){ 0 }),
            cases[i].cause);
}

TEST(an_upload_is_any_bytes)
{
    struct form form = { 0 };

    assert_null(read_body(MULTIPART,
                          BYTES(PART("name=f; filename=\"é.csv\"", "\xff\0\r\n") "--B--"), &form));
    assert_string_equal(form_find(&form, "f")->file_name, "é.csv");
    assert_int_equal(form_find(&form, "f")->length, 4);
    assert_memory_equal(form_value(&form, "f"), "\xff\0\r\n", 4);
}

TEST(the_last_field_wins_up_to_the_limit)
{
    struct request request = { .arena = arena };
    struct form form = { 0 };

    for (int i = 1; i <= FORM_FIELDS_MAX; i++) {
        request.query = arena_printf(arena, "a=%d", i);
        assert_null(form_add_query(&form, &request));
    }
    assert_string_equal(form_value(&form, "a"), "200");
    assert_null(form_value(&form, "A"));
    expect_refusal("one more", form_add_query(&form, &request), "at most 200");
}

TEST(any_text_comes_back)
{
    static const char *const pieces[] = { "a",   "é", "🎉", " ",    "+",  "%",
                                          "%41", "&", "=", "\r\n", "--", "\"" };

    for (int i = 0; i < 2000; i++) {
        const char *value = random_text(pieces, COUNT(pieces), 10);
        const char *wanted = arena_printf(arena, "<a|%s>", value);
        const char *encoded = arena_printf(arena, "a=%s", text_percent_encode(arena, value, ""));
        const char *parts = arena_printf(arena, PART("name=a", "%s") "--B--", value);

        expect_text(encoded, fields_of(ENCODED, encoded), wanted);
        expect_text(parts, fields_of(MULTIPART, parts), wanted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(fields),
        UNIT(refused_with_the_cause),
        UNIT(an_upload_is_any_bytes),
        UNIT(the_last_field_wins_up_to_the_limit),
        UNIT(any_text_comes_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

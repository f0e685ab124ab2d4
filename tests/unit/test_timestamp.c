#include "base/timestamp.h"
#include "unit.h"

TEST(spellings)
{
    static const struct {
        const char *text;
        enum timestamp_shape shape;
        const char *utc;
    } cases[] = {
        { "2035-03-01", TIMESTAMP_DATE, "2035-03-01T00:00:00Z" },
        { "2024-02-29 23:59:59", TIMESTAMP_LOCAL, "2024-02-29T23:59:59Z" },
        { "2035-03-01T12:00", TIMESTAMP_LOCAL, "2035-03-01T12:00:00Z" },
        { "2035-03-01T12:00:00+05:30", TIMESTAMP_EXACT, "2035-03-01T06:30:00Z" },
        { "2035-03-01t12:00+0530", TIMESTAMP_EXACT, "2035-03-01T06:30:00Z" },
        { "2035-12-31 23:00:00-08", TIMESTAMP_EXACT, "2036-01-01T07:00:00Z" },
        { "2035-03-01T00:00:00-00:30", TIMESTAMP_EXACT, "2035-03-01T00:30:00Z" },
        { "2035-03-01T06:30:00.5z", TIMESTAMP_EXACT, "2035-03-01T06:30:00.500Z" },
        { "2035-03-01T06:30:00.123456789Z", TIMESTAMP_EXACT, "2035-03-01T06:30:00.123456Z" },
        { "2016-12-31T23:59:60Z", TIMESTAMP_EXACT, "2017-01-01T00:00:00Z" },
        { "1969-12-31T23:59:59.999Z", TIMESTAMP_EXACT, "1969-12-31T23:59:59.999Z" },
        { "0001-01-01", TIMESTAMP_DATE, "0001-01-01T00:00:00Z" },
        { "9999-12-31T23:59:59Z", TIMESTAMP_EXACT, "9999-12-31T23:59:59Z" },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        moment when = 0;

        expect_number(cases[i].text, timestamp_parse(cases[i].text, &when), cases[i].shape);
        expect_text(cases[i].text, timestamp_format(arena, when), cases[i].utc);
    }
}

TEST(what_is_no_time)
{
    static const char *const cases[] = {
        "",
        "tomorrow",
        "2035-3-1",
        "20350301",
        "2035-02-29",
        "2100-02-29",
        "2035-04-31",
        "2035-00-10",
        "2035-13-01",
        "2035-01-00",
        "0000-01-01",
        "2035-03-01T",
        "2035-03-01Z",
        "2035-03-01T12",
        "2035-03-01T24:00:00Z",
        "2035-03-01T12:60Z",
        "2035-03-01T12:00:00.Z",
        "2035-03-01T12:00:00+24:00",
        "2035-03-01T12:00:00+05:",
        "2035-03-01T12:00:00+5",
        "2035-03-01T12:00:00 05:30",
        "2035-03-01T12:00:00Zx",
        "9999-12-31T23:00:00-05:00",
        "0001-01-01T00:00:00+01:00",
    };
    moment when;

    for (size_t i = 0; i < COUNT(cases); i++)
        expect_number(cases[i], timestamp_parse(cases[i], &when), TIMESTAMP_INVALID);
}

TEST(counts_from_1970)
{
    moment when = 0;

    timestamp_parse("2001-09-09T01:46:40Z", &when);
    assert_int_equal(when, 1000000000 * SECOND);
    assert_string_equal(timestamp_format_date(arena, when), "2001-09-09");
    assert_string_equal(timestamp_format_date(arena, -1), "1969-12-31");
}

TEST(any_moment_comes_back)
{
    for (int i = 0; i < 20000; i++) {
        moment when = (moment)random_below(DAY * 365 * 9990) - DAY * 365 * 1969;
        const char *text = timestamp_format(arena, when);
        moment read = 0;

        expect_number(text, timestamp_parse(text, &read), TIMESTAMP_EXACT);
        expect_number(text, read, when);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(spellings),
        UNIT(what_is_no_time),
        UNIT(counts_from_1970),
        UNIT(any_moment_comes_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

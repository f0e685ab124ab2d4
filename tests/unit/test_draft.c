#include "base/timestamp.h"
#include "core/draft.h"
#include "unit.h"

#define NOW (INT64_C(1893456000) * SECOND) /* 2030-01-01 */
#define URL .long_url = "example.com"

static const struct config private_site = { .base_url = "https://sho.rt" };
static const struct config public_site = { .base_url = "https://sho.rt", .public = true };

static struct link applied(struct draft draft, struct link link)
{
    expect_refusal("the draft", draft_apply(arena, &private_site, NOW, &draft, &link), NULL);
    return link;
}

static struct link full_link(void)
{
    struct texts tags = text_split(arena, "b|a|b", "|");

    return applied((struct draft){ URL, .alias = "Welcome", .title = " Hello ", .tags = &tags,
                                   .password = "secret", .starts_at = "2035-03-01",
                                   .expires_at = "2035-03-01T12:00:00+05:30", .max_clicks = "3",
                                   .forward_query = "on" },
                   (struct link){ 0 });
}

TEST(a_new_link)
{
    struct link link = full_link();

    assert_string_equal(link.long_url, "https://example.com");
    assert_string_equal(link.host, "example.com");
    assert_string_equal(link.code, "welcome");
    assert_string_equal(link.title, "Hello");
    assert_string_equal(text_join(arena, link.tags, "|"), "b|a");
    assert_string_equal(timestamp_format(arena, link.starts_at), "2035-03-01T00:00:00Z");
    assert_string_equal(timestamp_format(arena, link.expires_at), "2035-03-01T06:30:00Z");
    assert_int_equal(link.max_clicks, 3);
    assert_true(link.has_password && link.forward_query);
}

TEST(a_bare_date_is_the_end_of_that_day)
{
    struct link link =
        applied((struct draft){ URL, .expires_at = "2030-01-01" }, (struct link){ 0 });

    assert_in_range(link.expires_at, NOW + DAY - SECOND, NOW + DAY);
}

TEST(null_keeps_and_empty_clears)
{
    struct link link = applied((struct draft){ .title = "New" }, full_link());

    assert_string_equal(link.title, "New");
    assert_true(link.expires_at && link.has_password && link.max_clicks && link.tags.count);

    link = applied((struct draft){ .title = "",
                                   .password = "",
                                   .starts_at = "",
                                   .expires_at = "",
                                   .max_clicks = "",
                                   .forward_query = "",
                                   .tags = &(struct texts){ 0 } },
                   link);
    assert_string_equal(link.long_url, "https://example.com");
    assert_false(link.title || link.has_password || link.starts_at || link.expires_at ||
                 link.max_clicks || link.forward_query || link.tags.count);
}

TEST(an_error_names_its_field_and_cause)
{
    const struct {
        struct draft draft;
        const char *field, *cause;
    } cases[] = {
        { { .title = "No URL" }, "longUrl", "longUrl" },
        { { .long_url = "ftp://example.com" }, "longUrl", "http" },
        { { .long_url = "sho.rt/abcd" }, "longUrl", "short link" },
        { { .long_url = "http://0x7f.1/" }, "longUrl", "private" },
        { { URL, .alias = "abc" }, "customAlias", "4 to 30" },
        { { URL, .title = "a\nb" }, "title", "one line" },
        { { URL, .title = arena_printf(arena, "%0*d", TITLE_MAX + 1, 0) }, "title", "at most" },
        { { URL, .tags = &(struct texts){ (const char *[]){ "a,b" }, 1 } }, "tags", "comma" },
        { { URL, .expires_at = "2035-03-01T12:00:00" }, "expiresAt", "offset" },
        { { URL, .expires_at = "2030-01-01T00:00:00Z" }, "expiresAt", "past" },
        { { URL, .expires_at = "1970-01-01T00:00:00Z" }, "expiresAt", "past" },
        { { URL, .expires_at = "2035-02-30" }, "expiresAt", "such as" },
        { { URL, .starts_at = "2036-01-01", .expires_at = "2035-01-01" }, "startsAt", "before" },
        { { URL, .max_clicks = "0" }, "maxClicks", "whole number" },
        { { URL, .max_clicks = "1.5" }, "maxClicks", "whole number" },
        { { URL, .forward_query = "perhaps" }, "forwardQuery", "true or false" },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        const struct err *err =
            draft_apply(arena, &public_site, NOW, &cases[i].draft, &(struct link){ 0 });

        expect_refusal(cases[i].field, err, cases[i].cause);
        expect_text(cases[i].cause, err->field, cases[i].field);
    }
}

TEST(a_private_site_links_to_its_own_network)
{
    assert_string_equal(
        applied((struct draft){ .long_url = "http://wiki/" }, (struct link){ 0 }).host, "wiki");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_new_link),
        UNIT(a_bare_date_is_the_end_of_that_day),
        UNIT(null_keeps_and_empty_clears),
        UNIT(an_error_names_its_field_and_cause),
        UNIT(a_private_site_links_to_its_own_network),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

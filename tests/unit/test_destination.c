/* tests/api/browser-parser.test.js compares whole URLs with a real parser's. */
#include "core/destination.h"
#include "unit.h"

static struct destination parsed(const char *input)
{
    struct destination destination = { "", "" };

    expect_refusal(input, destination_parse(arena, input, strlen(input), &destination), NULL);
    return destination;
}

TEST(altered_as_little_as_possible)
{
    static const char *const unchanged[] = {
        "https://example.com/annual%20plan.pdf",
        "https://example.com/get?sig=k9%2fTq",
        "https://example.com/search?q=green+tea",
        "https://example.com/report?print#totals",
        "https://example.com/list?ids[]=4",
        "https://my_team.example.com/",
        "HTTP://Example.COM:80",
        "https://example.com./a/../b?c=\\d",
        "https://[2001:db8:0::1]/",
        "http://intranet/",
    };
    static const char *const changed[][2] = {
        { "https://example.com/annual plan.pdf", "https://example.com/annual%20plan.pdf" },
        { "https://example.com/blå-(ny)", "https://example.com/bl%C3%A5-(ny)" },
        { "https://bücher.example/neu", "https://xn--bcher-kva.example/neu" },
        { "example.com/a", "https://example.com/a" },
        { "example.com:8080/a", "https://example.com:8080/a" },
        { "//example.com", "https://example.com" },
        { "192.0.2.1:8080", "https://192.0.2.1:8080" },
        { "localhost:3000/a", "https://localhost:3000/a" },
        { "\u00a0 https://example.com/\r\n", "https://example.com/" },
        /* A browser would resolve these against the short link, or curl see another host. */
        { "https:example.com", "https://example.com" },
        { "http://a.example\\@b.example/", "http://a.example/@b.example/" },
        { "http://0300.0.2.1/", "http://192.0.2.1/" },
        { "http://@example.com/", "http://example.com/" },
    };

    for (size_t i = 0; i < COUNT(unchanged); i++)
        expect_text(unchanged[i], parsed(unchanged[i]).location, unchanged[i]);
    for (size_t i = 0; i < COUNT(changed); i++)
        expect_text(changed[i][0], parsed(changed[i][0]).location, changed[i][1]);
    assert_string_equal(parsed("https://WWW.Bücher.example..:1/").host,
                        "www.xn--bcher-kva.example");
}

TEST(refused_with_the_cause)
{
    static const char *const cases[][2] = {
        { " ", "empty" },
        { "javascript:alert(1)", "\"javascript\"" },
        { "tel:12345", "\"tel\"" },
        { "com.example.app://open", "Only http and https" },
        { "https://user@example.com/", "user name" },
        { "info@example.com", "user name" },
        { "https://example.com/a\tb", "control character" },
        { "https://example.com/\xff", "UTF-8" },
        { "hello", "not a URL" },
        { "hello.", "not a URL" },
        { "3.14", "not a URL" },
        { "/path/only.html", "not a URL" },
        { "https//example.com", "not a URL" },
        { "see example.com", "not a URL" },
        { "https://exa mple.com/", "space" },
        { "https://example.com:65536/", "port" },
        { "https://example.com:-0/", "port" },
        { "example.com:port/a", "port" },
    };
    struct destination destination;

    for (size_t i = 0; i < COUNT(cases); i++)
        expect_refusal(cases[i][0],
                       destination_parse(arena, cases[i][0], strlen(cases[i][0]), &destination),
                       cases[i][1]);
    expect_refusal("NUL", destination_parse(arena, BYTES("http://a.example/\0b"), &destination),
                   "control character");
}

TEST(eight_thousand_bytes_and_no_more)
{
    const char *longest = arena_printf(arena, "https://example.com/%0*d", DESTINATION_MAX - 20, 0);
    const char *longer = arena_printf(arena, "%.*sé", DESTINATION_MAX - 5, longest);
    struct destination destination;

    assert_int_equal(strlen(parsed(longest).location), DESTINATION_MAX);
    expect_refusal("8,001", destination_parse(arena, longer, strlen(longer), &destination), "8001");
    assert_ptr_equal(destination_add_query(arena, longest, "a"), longest);
}

TEST(our_own_short_links)
{
    static const struct {
        const char *base_url, *input;
        bool is_short_link;
    } cases[] = {
        { "https://sho.rt", "https://sho.rt/abcd", true },
        { "https://sho.rt", "HTTP://SHO.RT.:80/abcd", true },
        { "https://sho.rt", "sho.rt\\abcd", true },
        { "https://sho.rt", "https://sho.rt/-/../abcd", true },
        { "https://sho.rt", "https://sho.rt/v1", true },
        { "https://sho.rt", "https://sho.rt/?a=b/c", false },
        { "https://sho.rt", "https://sho.rt/v1/openapi.json", false },
        { "https://sho.rt", "https://sho.rt:8443/abcd", false },
        { "https://sho.rt", "https://www.sho.rt/abcd", false },
        { "https://example.com/go", "https://example.com/go/abcd", true },
        { "https://example.com/go", "https://example.com//x/%2e%2E/%67o/./abcd", true },
        { "https://example.com/go", "https://example.com/go//../abcd", true },
        { "https://example.com/go", "https://example.com/go/", false },
        { "https://example.com/go", "https://example.com/gopher/abcd", false },
        { "https://example.com/go", "https://example.com/go/../blog/post", false },
        { "http://127.0.0.1:8080", "http://0x7f.1:08080/abcd", true },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        struct destination destination = parsed(cases[i].input);

        expect_number(cases[i].input,
                      destination_is_short_link(arena, &destination, cases[i].base_url),
                      cases[i].is_short_link);
    }
}

TEST(private_hosts)
{
    static const struct {
        const char *input;
        bool is_private;
    } cases[] = {
        { "http://LOCALHOST./", true },     { "http://app.localhost/", true },
        { "http://2130706433/", true },     { "http://[::ffff:10.0.0.1]/", true },
        { "http://printer/", true },        { "http://nas.local/", true },
        { "http://192.0.2.1/", false },     { "http://localhost.example.com/", false },
        { "http://[2001:db8::1]/", false },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        struct destination destination = parsed(cases[i].input);

        expect_number(cases[i].input, destination_is_private(&destination), cases[i].is_private);
    }
}

TEST(a_forwarded_query)
{
    static const char *const cases[][3] = {
        { "https://a.example/", "", "https://a.example/" },
        { "https://a.example", "q=%2f+1", "https://a.example?q=%2f+1" },
        { "https://a.example/?a=1#f", "b", "https://a.example/?a=1&b#f" },
        { "https://a.example/?", "b", "https://a.example/?b" },
        { "https://a.example/?a=?", "b", "https://a.example/?a=?&b" },
        { "https://a.example/?a&", "b", "https://a.example/?a&b" },
        { "https://a.example/#/r?x", "b", "https://a.example/?b#/r?x" },
        { "https://a.example/", "é #\r\n", "https://a.example/?%C3%A9%20%23%0D%0A" },
    };

    for (size_t i = 0; i < COUNT(cases); i++)
        expect_text(cases[i][0], destination_add_query(arena, cases[i][0], cases[i][1]),
                    cases[i][2]);
}

/* Accepted or refused as the file says, and if accepted, on the host of its href. */
TEST(known_hard_cases)
{
    json_object *cases = read_json("tests/url-cases.json");
    size_t count = json_object_array_length(cases);

    for (size_t i = 0; i < count; i++) {
        json_object *entry = json_object_array_get_idx(cases, i);
        size_t length;
        const char *input = member_text(entry, "input", &length);
        const char *href = member_text(entry, "href", NULL);
        struct destination destination;
        const struct err *err = destination_parse(arena, input, length, &destination);

        expect_text(input, err ? NULL : destination.host, href ? parsed(href).host : NULL);
    }
    assert_true(count > 80);
}

TEST(a_location_is_its_own_location)
{
    static const char *const pieces[] = {
        "a",  "B", ".",   ".example", "/", "\\", "?",  "#",     ":", "@",      "8",
        "0x", "%", "%2e", " ",        "é", "ß",  "。", "[::1]", "-", "\u00ad",
    };
    int accepted = 0;

    for (int i = 0; i < 20000; i++) {
        const char *input = arena_printf(arena, "%s%s", i % 2 ? "http://" : "",
                                         random_text(pieces, COUNT(pieces), 8));
        struct destination first;

        if (destination_parse(arena, input, strlen(input), &first))
            continue;
        accepted++;
        expect_text(input, parsed(first.location).location, first.location);
        expect_text(input, parsed(first.location).host, first.host);
    }
    assert_true(accepted > 3000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(altered_as_little_as_possible),
        UNIT(refused_with_the_cause),
        UNIT(eight_thousand_bytes_and_no_more),
        UNIT(our_own_short_links),
        UNIT(private_hosts),
        UNIT(a_forwarded_query),
        UNIT(known_hard_cases),
        UNIT(a_location_is_its_own_location),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

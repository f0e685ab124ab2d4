#include "core/host.h"
#include "unit.h"

static const char *host_of(const char *input, size_t length)
{
    const char *host;

    return host_parse(arena, input, length, &host) ? NULL : host;
}

TEST(hosts_as_a_browser_sees_them)
{
    static const char *const cases[][2] = {
        { "EXAMPLE.com", "example.com" },
        { "ex%41mple.com", "example.com" },
        { "r3---x.bücher.example", "r3---x.xn--bcher-kva.example" },
        { "my_team.faß.example", "my_team.xn--fa-hia.example" },
        { "STRAẞE.example", "xn--strae-oqa.example" },
        { "-bü--cher-.example", "xn---b--cher--r9a.example" },
        { "xn--n3h.bücher.example", "xn--n3h.xn--bcher-kva.example" },
        { "☃.example", "xn--n3h.example" },
        { "ｅｘａｍｐｌｅ。ｃｏｍ", "example.com" },
        { "0x7f.1", "127.0.0.1" },
        { "0300.0.2.01.", "192.0.2.1" },
        { "3221225985", "192.0.2.1" },
        { "１９２.０.２.１", "192.0.2.1" },
        { "0x.0x.0", "0.0.0.0" },
        { "1.2.3.a", "1.2.3.a" },
        { "[0:0:0:0:0:0:0:1]", "[::1]" },
        { "[::FFFF:192.0.2.1]", "[::ffff:c000:201]" },
        { "[1:0:0:2:0:0:0:0]", "[1:0:0:2::]" },
        { "[1:0:2:3:4:5:6:7]", "[1:0:2:3:4:5:6:7]" },
        { "", NULL },
        { "a b", NULL },
        { "a%2fb", NULL },
        { "a／b.example", NULL },
        { "a＠b.example", NULL },
        { "☃ℵ.example", NULL },
        { "a%00.example", NULL },
        { "%ff.example", NULL },
        { "1.2.3.256", NULL },
        { "1.2.3.4.5", NULL },
        { "08.1.1.1", NULL },
        { "4294967296", NULL },
        { "example.1", NULL },
        { "[", NULL },
        { "[::1%25eth0]", NULL },
    };

    for (size_t i = 0; i < COUNT(cases); i++)
        expect_text(cases[i][0], host_of(cases[i][0], strlen(cases[i][0])), cases[i][1]);
}

TEST(domains_as_people_give_them)
{
    static const char *const cases[][2] = {
        { " Example.COM. ", "example.com" },
        { "*.example.com", "example.com" },
        { ".example.com:8080", "example.com" },
        { "https://user@Bücher.example/a?b=//c", "xn--bcher-kva.example" },
        { "example.com/go//there", "example.com" },
        { "zip", "zip" },
        { "0x7f.1", "127.0.0.1" },
        { "2001:DB8:0::1", "[2001:db8::1]" },
        { "http://[2001:db8::1]:80/", "[2001:db8::1]" },
        { "198.51.100.7/32", "198.51.100.7" },
        { "198.51.100.0/24", NULL },
        { "2001:db8::/32", NULL },
        { "spammer@mail.example", NULL },
        { "", NULL },
        { ".", NULL },
        { "*", NULL },
        { "a..example", NULL },
        { "ad*.example", NULL },
        { "two words", NULL },
        { "example.com:http", NULL },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *domain;
        const struct err *err = host_parse_domain(arena, cases[i][0], &domain);

        expect_text(cases[i][0], err ? NULL : domain, cases[i][1]);
    }
}

/* Browsers take these and we may not: a label too long for DNS, and characters that were not yet
 * allowed in the Unicode tables of libidn2 2.3. */
static bool may_be_refused(const char *input, const char *wanted)
{
    static const char *const newly_allowed[] = { "\u180e", "\u206b", "\u04c0", "\u2183",
                                                 "\U0002f868" };

    for (size_t i = 0; i < COUNT(newly_allowed); i++)
        if (strstr(input, newly_allowed[i]))
            return true;
    return strcspn(wanted, ".") > 63;
}

TEST(the_web_platforms_host_tests)
{
    json_object *cases = read_json("../shared/data/wpt/toascii.json");
    int same = 0;
    int refused = 0;
    int stricter = 0;
    int wrong = 0;

    for (size_t i = 0; i < json_object_array_length(cases); i++) {
        json_object *entry = json_object_array_get_idx(cases, i);
        size_t length;
        const char *input = member_text(entry, "input", &length);
        const char *wanted = member_text(entry, "output", NULL);

        if (!input)
            continue;

        const char *host = host_of(input, length);
        if (host == wanted || text_equals(host, wanted)) {
            ++*(host ? &same : &refused);
        } else if (!host && may_be_refused(input, wanted)) {
            stricter++;
        } else {
            print_error("\"%s\" gave %s, not %s\n", input, host, wanted);
            wrong++;
        }
    }
    print_message("%d converted as by a browser, %d refused as by one, %d by us alone, %d wrong\n",
                  same, refused, stricter, wrong);
    assert_int_equal(wrong, 0);
    assert_true(same > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(hosts_as_a_browser_sees_them),
        UNIT(domains_as_people_give_them),
        UNIT(the_web_platforms_host_tests),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

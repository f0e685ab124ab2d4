#include <arpa/inet.h>

#include "base/address.h"
#include "store/country.h"
#include "unit.h"

static struct in6_addr address_of(const char *text)
{
    struct in6_addr address = { 0 };

    expect_number(text, address_parse(text, &address), true);
    return address;
}

static const char *text_of(struct in6_addr address)
{
    return inet_ntop(AF_INET6, &address, arena_alloc(arena, INET6_ADDRSTRLEN), INET6_ADDRSTRLEN);
}

TEST(spellings)
{
    static const char *const cases[][2] = {
        { "192.0.2.1", "::ffff:192.0.2.1" },
        { "192.0.2.1:8080", "::ffff:192.0.2.1" },
        { "2001:db8::1", "2001:db8::1" },
        { "2001:db8::1:80", "2001:db8::1:80" },
        { "[2001:db8::1]", "2001:db8::1" },
        { "[2001:db8::1]:443", "2001:db8::1" },
        { "::1", "::1" },
        { "", NULL },
        { "unknown", NULL },
        { "192.0.2", NULL },
        { "192.0.2.1:", NULL },
        { "192.0.2.1:65536", NULL },
        { "[::1", NULL },
        { "[::1]x", NULL },
        { "1111:2222:3333:4444:5555:6666:7777:8888:9999:0000", NULL },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        struct in6_addr address;

        expect_text(cases[i][0], address_parse(cases[i][0], &address) ? text_of(address) : NULL,
                    cases[i][1]);
    }
}

TEST(ranges)
{
    static const struct {
        const char *range, *inside, *outside;
    } cases[] = {
        { "192.0.2.1", "192.0.2.1", "192.0.2.0" },
        { "192.0.2.77/25", "192.0.2.127", "192.0.2.128" },
        { "0.0.0.0/0", "203.0.113.9", "2001:db8::1" },
        { "2001:db8::/33", "2001:db8:7fff::1", "2001:db8:8000::" },
        { "::1", "::1", "::" },
    };
    static const char *const wrong[] = { "192.0.2.0/33", "::/129", "192.0.2.0/", "/8",
                                         "10.0.0.0/-1" };
    struct address_range range;

    for (size_t i = 0; i < COUNT(cases); i++) {
        struct in6_addr inside = address_of(cases[i].inside);
        struct in6_addr outside = address_of(cases[i].outside);
        struct address_ranges one = { &range, 1 };

        expect_number(cases[i].range, address_range_parse(cases[i].range, &range), true);
        expect_number(cases[i].inside, address_in_ranges(&inside, one), true);
        expect_number(cases[i].outside, address_in_ranges(&outside, one), false);
    }
    for (size_t i = 0; i < COUNT(wrong); i++)
        expect_number(wrong[i], address_range_parse(wrong[i], &range), false);
}

TEST(private_addresses)
{
    static const char *const private[] = {
        "0.0.0.0",    "10.255.255.255",  "100.64.0.1",        "127.8.9.10",      "169.254.0.1",
        "172.31.0.1", "192.168.1.1",     "224.0.0.1",         "255.255.255.255", "::",
        "::1",        "::ffff:10.0.0.1", "::127.0.0.1",       "fd00::1",         "fe80::1",
        "fec0::1",    "ff02::1",         "64:ff9b::10.0.0.1", "2002:7f00:1::",
    };
    static const char *const public[] = {
        "192.0.2.1",       "11.0.0.0",    "100.128.0.0",        "172.32.0.0",
        "223.255.255.255", "2001:db8::1", "64:ff9b::192.0.2.1", "2002:c000:201::",
    };

    for (size_t i = 0; i < COUNT(private) + COUNT(public); i++) {
        const char *text = i < COUNT(private) ? private[i] : public[i - COUNT(private)];
        struct in6_addr address = address_of(text);

        expect_number(text, address_is_private(&address), i < COUNT(private));
    }
}

TEST(a_clients_network)
{
    struct in6_addr ipv4 = address_of("192.0.2.1");
    struct in6_addr ipv6 = address_of("2001:db8:1:2:ff:4:5:6");

    assert_string_equal(text_of(address_network(&ipv4)), "::ffff:192.0.2.1");
    assert_string_equal(text_of(address_network(&ipv6)), "2001:db8:1:2::");
}

TEST(countries)
{
    static const char path[] = "../shared/data/maxmind/GeoLite2-Country-Test.mmdb";
    static const char *const cases[][2] = {
        { "81.2.69.142", "GB" },
        { "89.160.20.112", "SE" },
        { "2001:218::", "JP" },
        { "127.0.0.1", "" },
    };
    char code[3] = "??";

    assert_null(country_open(arena, NULL));
    assert_null(country_open(arena, "Makefile"));
    country_of(NULL, &in6addr_loopback, code);
    assert_string_equal(code, "");

    read_text(path);
    const struct countries *database = country_open(arena, path);
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct in6_addr address = address_of(cases[i][0]);

        country_of(database, &address, code);
        expect_text(cases[i][0], code, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(spellings),         UNIT(ranges),    UNIT(private_addresses),
        UNIT(a_clients_network), UNIT(countries),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

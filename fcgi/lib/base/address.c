#include "base/address.h"

#include <arpa/inet.h>
#include <string.h>

#include "base/text.h"

enum {
    IPV4_AT = 12, /* where a mapped address keeps its four bytes */
    IPV4_BITS = 8 * IPV4_AT
};

/* clang-format off */
#define IPV4(a, b, c, bits) { { .s6_addr = { [10] = 0xff, 0xff, a, b, c } }, IPV4_BITS + (bits) }
#define IPV6(bits, ...) { { .s6_addr = { __VA_ARGS__ } }, bits }
/* clang-format on */

static const struct address_range private_ranges[] = {
    IPV4(0, 0, 0, 8),                    /* this host */
    IPV4(10, 0, 0, 8),                   /* private */
    IPV4(100, 64, 0, 10),                /* a carrier's NAT */
    IPV4(127, 0, 0, 8),                  /* loopback */
    IPV4(169, 254, 0, 16),               /* link-local */
    IPV4(172, 16, 0, 12),                /* private */
    IPV4(192, 0, 0, 24),                 /* protocol assignments */
    IPV4(192, 168, 0, 16),               /* private */
    IPV4(198, 18, 0, 15),                /* benchmarks */
    IPV4(224, 0, 0, 3),                  /* multicast, reserved, broadcast */
    IPV6(96, 0),                         /* unspecified, loopback, IPv4-compatible */
    IPV6(96, [8] = 0xff, 0xff),          /* IPv4-translated */
    IPV6(48, 0, 0x64, 0xff, 0x9b, 0, 1), /* a site's own NAT64 */
    IPV6(64, 1, 0),                      /* discard */
    IPV6(7, 0xfc),                       /* unique local */
    IPV6(9, 0xfe, 0x80),                 /* link-local, site-local */
    IPV6(8, 0xff),                       /* multicast */
};
static const struct address_range nat64 = IPV6(96, 0, 0x64, 0xff, 0x9b);
static const struct address_range six_to_four = IPV6(16, 0x20, 0x02);

static struct in6_addr mapped(const void *ipv4)
{
    struct in6_addr address = { .s6_addr = { [10] = 0xff, 0xff } };

    memcpy(address.s6_addr + IPV4_AT, ipv4, sizeof(struct in_addr));
    return address;
}

static bool parse_bare(const char *bytes, size_t length, struct in6_addr *out)
{
    char text[INET6_ADDRSTRLEN];
    struct in_addr ipv4;

    if (length >= sizeof text)
        return false;
    memcpy(text, bytes, length);
    text[length] = '\0';
    if (inet_pton(AF_INET, text, &ipv4) != 1)
        return inet_pton(AF_INET6, text, out) == 1;
    *out = mapped(&ipv4);
    return true;
}

static bool is_port_or_nothing(const char *text)
{
    int64_t port;

    return !*text || (*text == ':' && text_to_int(text + 1, 0, UINT16_MAX, &port));
}

bool address_parse(const char *text, struct in6_addr *out)
{
    if (*text == '[') {
        const char *end = strchr(text, ']');

        return end && is_port_or_nothing(end + 1) &&
               parse_bare(text + 1, (size_t)(end - text - 1), out);
    }
    /* An IPv6 address has two colons at least, so what follows its first is never a port. */
    size_t length = strcspn(text, ":");
    return parse_bare(text, is_port_or_nothing(text + length) ? length : strlen(text), out);
}

static struct in6_addr masked(struct in6_addr address, unsigned bits)
{
    if (bits < 128) {
        address.s6_addr[bits / 8] &= (uint8_t)(0xff00U >> bits % 8);
        memset(address.s6_addr + bits / 8 + 1, 0, 15 - bits / 8);
    }
    return address;
}

bool address_range_parse(const char *text, struct address_range *out)
{
    size_t length = strcspn(text, "/");
    int64_t most = memchr(text, ':', length) ? 128 : 32;
    int64_t bits = most;

    if (!parse_bare(text, length, &out->first) ||
        (text[length] && !text_to_int(text + length + 1, 0, most, &bits)))
        return false;
    out->bits = (unsigned)(128 - most + bits);
    out->first = masked(out->first, out->bits);
    return true;
}

static bool in_range(const struct in6_addr *address, const struct address_range *range)
{
    struct in6_addr network = masked(*address, range->bits);

    return memcmp(network.s6_addr, range->first.s6_addr, sizeof network.s6_addr) == 0;
}

bool address_in_ranges(const struct in6_addr *address, struct address_ranges ranges)
{
    for (size_t i = 0; i < ranges.count; i++)
        if (in_range(address, &ranges.items[i]))
            return true;
    return false;
}

bool address_is_private(const struct in6_addr *address)
{
    struct in6_addr reached = *address;

    if (in_range(address, &nat64))
        reached = mapped(address->s6_addr + IPV4_AT);
    else if (in_range(address, &six_to_four))
        reached = mapped(address->s6_addr + 2);
    return address_in_ranges(&reached,
                             (struct address_ranges){ private_ranges, COUNT(private_ranges) });
}

struct in6_addr address_network(const struct in6_addr *address)
{
    return masked(*address, IN6_IS_ADDR_V4MAPPED(address) ? 128 : 64);
}

/* IP addresses and ranges. An IPv4 address is held in its IPv6-mapped form. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>

struct address_range {
    struct in6_addr first;
    unsigned bits;
};

struct address_ranges {
    const struct address_range *items;
    size_t count;
};

/* Takes 192.0.2.1, 2001:db8::1, and either with a port or in brackets as URLs write them. */
bool address_parse(const char *text, struct in6_addr *out);

/* Takes an address, or a CIDR range. */
bool address_range_parse(const char *text, struct address_range *out);

bool address_in_ranges(const struct in6_addr *address, struct address_ranges ranges);

/* Loopback, private, link-local, multicast and the like, also inside a NAT64 or 6to4 address. */
bool address_is_private(const struct in6_addr *address);

/* What one client can be expected to hold: an IPv4 address, or an IPv6 /64. */
struct in6_addr address_network(const struct in6_addr *address);

#include "core/host.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/address.h"
#include "base/buf.h"
#include "base/text.h"
#include "core/idn.h"

enum {
    DNS_NAME_MAX = 253,
    IPV6_GROUPS = 8
};

static const struct err *refuse(struct arena *arena, const char *cause)
{
    return err_new(arena, ERR_INVALID, "No browser would accept this host: %s.", cause);
}

/* Not inet_ntop, which writes some addresses with a dotted tail where browsers do not. */
static const char *format_ipv6(struct arena *arena, const struct in6_addr *address)
{
    struct buf text = { .arena = arena };
    int gap = IPV6_GROUPS;
    int gap_length = 1;

    for (int i = 0, zeros = 0; i < IPV6_GROUPS; i++) {
        zeros = address->s6_addr16[i] ? 0 : zeros + 1;
        if (zeros > gap_length) {
            gap = i + 1 - zeros;
            gap_length = zeros;
        }
    }
    for (int i = 0; i < IPV6_GROUPS; i++) {
        if (i == gap)
            buf_add_text(&text, "::");
        else if (i < gap || i >= gap + gap_length)
            buf_printf(&text, "%s%x", i && i != gap + gap_length ? ":" : "",
                       ntohs(address->s6_addr16[i]));
    }
    return arena_printf(arena, "[%s]", buf_text(&text));
}

static const struct err *parse_ipv6(struct arena *arena, const char *input, size_t length,
                                    const char **host)
{
    struct in6_addr address;

    if (input[length - 1] != ']' || memchr(input, '\0', length) ||
        inet_pton(AF_INET6, arena_strndup(arena, input + 1, length - 2), &address) != 1)
        return refuse(arena, "what stands in brackets must be an IPv6 address");
    *host = format_ipv6(arena, &address);
    return NULL;
}

/* A name whose last label is a number must be an IPv4 address. */
static bool ends_in_number(const char *name)
{
    const char *end = name + strlen(name) - text_ends_with(name, ".");
    const char *label = end;

    while (label > name && label[-1] != '.')
        label--;
    if (text_starts_with(label, "0x"))
        return label + 2 + strspn(label + 2, "0123456789abcdef") == end;
    return label < end && label + strspn(label, "0123456789") == end;
}

/* One to four numbers in decimal, octal or hex; the last fills the bytes that are left. */
static bool read_ipv4(const char *text, uint32_t *address)
{
    *address = 0;
    for (int bits_left = 32; bits_left > 0 && isdigit((unsigned char)*text); bits_left -= 8) {
        char *end;
        unsigned long long number = strtoull(text, &end, 0);

        if (end == text + 1 && text_starts_with(text, "0x")) /* with no digits, it is zero */
            end++;
        if (!*end || text_equals(end, ".")) {
            *address |= (uint32_t)number;
            return number >> bits_left == 0;
        }
        if (*end != '.' || number > UINT8_MAX)
            return false;
        *address |= (uint32_t)number << (bits_left - 8);
        text = end + 1;
    }
    return false;
}

static const struct err *parse_ipv4(struct arena *arena, const char *name, const char **host)
{
    uint32_t address;

    if (!read_ipv4(name, &address))
        return refuse(arena, "it ends in a number but is not an IPv4 address");
    *host = arena_printf(arena, "%u.%u.%u.%u", address >> 24, address >> 16 & UINT8_MAX,
                         address >> 8 & UINT8_MAX, address & UINT8_MAX);
    return NULL;
}

const struct err *host_parse(struct arena *arena, const char *input, size_t length,
                             const char **host)
{
    if (length > 0 && *input == '[')
        return parse_ipv6(arena, input, length, host);

    const char *name = text_percent_decode(arena, input, length, &length);
    if (!text_is_utf8(name, length))
        return refuse(arena, "it is not UTF-8 text");

    const char *cause = idn_to_ascii(arena, name, &name);
    if (cause)
        return err_new(arena, ERR_INVALID,
                       "The host is not a valid international name (%s). If a browser opens it, "
                       "give it in its xn-- form.",
                       cause);
    if (!*name)
        return refuse(arena, "it is empty");
    if (text_has_control(name))
        return refuse(arena, "it has a control character");

    const char *forbidden = strpbrk(name, " #%/:<>?@[\\]^|");
    if (forbidden)
        return refuse(arena, *forbidden == ' ' ? "it has a space"
                                               : arena_printf(arena, "it has a %c", *forbidden));
    *host = text_lower(arena, name);
    return ends_in_number(*host) ? parse_ipv4(arena, *host, host) : NULL;
}

size_t host_span(const char *authority)
{
    size_t bracketed = *authority == '[' ? strcspn(authority, "]") : 0;

    return bracketed + strcspn(authority + bracketed, ":");
}

const char *host_without_final_dots(struct arena *arena, const char *host)
{
    size_t length = strlen(host);

    while (length > 0 && host[length - 1] == '.')
        length--;
    return host[length] ? arena_strndup(arena, host, length) : host;
}

/* What stands between a URL's scheme or user and its path. */
static const char *authority_of(struct arena *arena, const char *text)
{
    const char *slash = text + strcspn(text, "/");
    bool is_url = text_starts_with(slash, "//") && (slash == text || slash[-1] == ':');

    if (is_url)
        text = slash + 2;

    const char *authority = arena_strndup(arena, text, strcspn(text, "/\\?#"));
    const char *at = strrchr(authority, '@');
    /* An email address is no reason to block its whole provider. */
    return at && is_url ? at + 1 : authority;
}

static bool is_dns_name(const char *name)
{
    return *name && *name != '.' && !strstr(name, "..") && strlen(name) <= DNS_NAME_MAX &&
           !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.")];
}

const struct err *host_parse_domain(struct arena *arena, const char *input, const char **domain)
{
    const char *trimmed = text_trim(arena, input);
    const char *name = authority_of(arena, trimmed);
    struct address_range range;
    struct in6_addr bare;
    int64_t port;

    if (address_range_parse(trimmed, &range) && range.bits < 8 * sizeof range.first)
        return err_new(arena, ERR_INVALID, "%s is a range. Only single addresses can be blocked.",
                       trimmed);
    if (inet_pton(AF_INET6, name, &bare) == 1) {
        *domain = format_ipv6(arena, &bare);
        return NULL;
    }
    name += text_starts_with(name, "*.");
    name += *name == '.';

    size_t length = host_span(name);
    if ((!name[length] || text_to_int(name + length + 1, 0, UINT16_MAX, &port)) &&
        !host_parse(arena, name, length, domain)) {
        *domain = host_without_final_dots(arena, *domain);
        if (**domain == '[' || is_dns_name(*domain))
            return NULL;
    }
    if (!text_is_utf8(input, strlen(input)) || text_has_control(input) ||
        strlen(input) > DNS_NAME_MAX)
        return err_new(arena, ERR_INVALID, "This is not a domain such as example.com.");
    return err_new(arena, ERR_INVALID, "\"%s\" is not a domain such as example.com.", input);
}

const struct err *host_parse_listed(struct arena *arena, const char *input, const char **domain)
{
    TRY(host_parse_domain(arena, input, domain));
    if (strpbrk(*domain, ".:") || *input == '.' || *input == '*')
        return NULL;
    return err_new(arena, ERR_INVALID, "\"%s\" is a bare word. Write *.%s for all of .%s.", *domain,
                   *domain, *domain);
}

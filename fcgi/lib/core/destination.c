#include "core/destination.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unictype.h>
#include <unistr.h>

#include "base/address.h"
#include "base/buf.h"
#include "base/text.h"
#include "core/host.h"

/* A host can shrink as it is decoded, but no real URL shrinks from this to DESTINATION_MAX. */
enum {
    INPUT_MAX = 4 * DESTINATION_MAX
};

/* A URL's parts, each as it was typed. */
struct url {
    const char *scheme; /* NULL if there was none */
    const char *host;
    const char *port; /* with its colon, or "" */
    const char *rest; /* path, query and fragment */
};

static bool is_blank(ucs4_t c)
{
    return c <= ' ' || c == 0xfeff || uc_is_property_white_space(c);
}

static const struct err *trim(struct arena *arena, const char *input, size_t length,
                              const char **text)
{
    const uint8_t *start = (const uint8_t *)input;
    const uint8_t *end = start + length;
    const uint8_t *before;
    ucs4_t c;

    if (u8_check(start, length))
        return err_new(arena, ERR_INVALID, "The URL is not valid UTF-8.");
    while ((before = u8_prev(&c, end, start)) && is_blank(c))
        end = before;
    if (start == end)
        return err_new(arena, ERR_INVALID,
                       "The URL is empty. Give one such as https://example.com/.");
    for (int size; (size = u8_mbtouc(&c, start, (size_t)(end - start))) && is_blank(c);)
        start += size;

    length = (size_t)(end - start);
    if (length > INPUT_MAX)
        return err_new(arena, ERR_INVALID, "The URL is too long: %zu bytes, and the limit is %d.",
                       length, DESTINATION_MAX);
    *text = arena_strndup(arena, (const char *)start, length);
    if (strlen(*text) < length || text_has_control(*text))
        return err_new(arena, ERR_INVALID,
                       "The URL has a control character inside, such as a line break or a tab.");
    return NULL;
}

/* 0 if there is none: in "example.com:8080" and "localhost:3000" the colon begins a port. */
static size_t scheme_length(const char *text)
{
    size_t length = 0;

    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("+-.", text[length])))
        length++;
    if (!isalpha((unsigned char)*text) || text[length] != ':')
        return 0;
    if (text[length + 1] != '/' &&
        (memchr(text, '.', length) || strncasecmp(text, "localhost:", length + 1) == 0))
        return 0;
    return length;
}

static const struct err *split(struct arena *arena, const char *text, struct url *url)
{
    size_t length = scheme_length(text);

    *url = (struct url){ .host = "", .port = "", .rest = "" };
    if (length > 0) {
        url->scheme = arena_strndup(arena, text, length);
        if (strcasecmp(url->scheme, "http") != 0 && strcasecmp(url->scheme, "https") != 0)
            return err_new(arena, ERR_INVALID,
                           "Only http and https URLs can be shortened, and this one's scheme is "
                           "\"%.40s\".",
                           url->scheme);
        text += length + 1;
        text += strspn(text, "/\\");
    } else if (text_starts_with(text, "//")) {
        text += 2;
    }

    length = strcspn(text, "/\\?#");
    url->rest = text + length;

    const char *authority = arena_strndup(arena, text, length);
    const char *at = strrchr(authority, '@');
    if (at && at != authority + (*authority == ':'))
        return err_new(arena, ERR_INVALID,
                       "The URL has a user name or password before its host (user@). Remove it.");
    if (at)
        authority = at + 1;

    length = host_span(authority);
    url->host = arena_strndup(arena, authority, length);
    url->port = authority + length;
    return NULL;
}

/* -1 if it is not a port. */
static int64_t port_number(const struct url *url, int64_t absent)
{
    int64_t port;

    if (!url->port[0] || !url->port[1])
        return absent;
    return url->port[1] != '-' && text_to_int(url->port + 1, 0, UINT16_MAX, &port) ? port : -1;
}

/* Without a scheme to say so, "hello" and "3.14" are not meant as hosts. */
static bool looks_like_site(const struct url *url, const char *host)
{
    struct in6_addr address;

    if (address_parse(host, &address))
        return *host == '[' || text_equals(host, url->host);
    return (*host != '.' && strchr(host, '.')) || (text_equals(host, "localhost") && *url->port);
}

/* Escapes only what a header cannot carry, and as a browser would. */
static void add_escaped(struct buf *out, const char *text, const char *also)
{
    static const char digits[] = "0123456789ABCDEF";

    buf_reserve(out, 3 * strlen(text));
    for (; *text; text++) {
        unsigned char c = (unsigned char)*text;

        if (c > ' ' && c < 0x7f && !(*also && strchr(also, c))) {
            out->data[out->length++] = *text;
        } else {
            out->data[out->length++] = '%';
            out->data[out->length++] = digits[c >> 4];
            out->data[out->length++] = digits[c & 15];
        }
    }
}

const char *destination_escape(struct arena *arena, const char *text)
{
    struct buf out = { .arena = arena };

    add_escaped(&out, text, "");
    return buf_text(&out);
}

/* Keeps the spelling, but for what other clients would read differently from a browser: missing
 * slashes, backslashes in the path, and a host that had to be decoded. */
static char *join(struct arena *arena, const struct url *url, const char *host)
{
    struct buf out = { .arena = arena };

    buf_add_text(&out, url->scheme ? url->scheme : "https");
    buf_add_text(&out, "://");
    buf_add_text(&out, *host == '[' || strcasecmp(host, url->host) == 0 ? url->host : host);
    buf_add_text(&out, url->port);
    add_escaped(&out, url->rest, "");

    char *location = buf_text(&out);
    for (char *at = location; (at = strpbrk(at, "\\?#")) && *at == '\\';)
        *at = '/';
    return location;
}

const struct err *destination_parse(struct arena *arena, const char *input, size_t length,
                                    struct destination *out)
{
    static const struct err not_a_url = {
        .kind = ERR_INVALID,
        .message = "This is not a URL: it needs a host, as in https://example.com/page.",
    };
    const char *text = "";
    const char *host;
    struct url url;

    TRY(trim(arena, input, length, &text));
    TRY(split(arena, text, &url));
    if (!*url.host || (!url.scheme && strchr(url.host, ' ')))
        return &not_a_url;
    TRY(host_parse(arena, url.host, strlen(url.host), &host));
    out->host = host_without_final_dots(arena, host);
    if (!url.scheme && !looks_like_site(&url, out->host))
        return &not_a_url;
    if (port_number(&url, 0) < 0)
        return err_new(arena, ERR_INVALID, "The URL's port must be a number from 0 to 65535.");

    out->location = join(arena, &url, host);
    length = strlen(out->location);
    if (length > DESTINATION_MAX)
        return err_new(arena, ERR_INVALID,
                       "The URL is too long: %zu bytes once escaped, and the limit is %d.", length,
                       DESTINATION_MAX);
    return NULL;
}

/* The path as it reaches a server: "." and ".." resolved, escapes decoded, slashes merged. */
static struct texts path_segments(struct arena *arena, const char *rest)
{
    const char **kept = ARENA_NEW(arena, const char *, strlen(rest) + 1);
    size_t count = 0;

    while (*rest == '/') {
        size_t length = strcspn(++rest, "/?#");
        size_t decoded_length;
        const char *segment = text_percent_decode(arena, rest, length, &decoded_length);

        if (text_equals(segment, ".."))
            count -= count > 0;
        else if (!text_equals(segment, "."))
            kept[count++] = segment;
        rest += length;
    }
    return text_split(arena, text_join(arena, (struct texts){ kept, count }, "/"), "/");
}

/* A site's two usual ports count as one, since http mostly leads on to https. */
static int64_t service_port(const struct url *url)
{
    int64_t port = port_number(url, 443);

    return port == 80 ? 443 : port;
}

bool destination_is_short_link(struct arena *arena, const struct destination *destination,
                               const char *base_url)
{
    struct destination base = { "", "" };
    struct url ours;
    struct url theirs;

    if (destination_parse(arena, base_url, strlen(base_url), &base) ||
        !text_equals(destination->host, base.host) || split(arena, base.location, &ours) ||
        split(arena, destination->location, &theirs) ||
        service_port(&ours) != service_port(&theirs))
        return false;

    struct texts prefix = path_segments(arena, ours.rest);
    struct texts path = path_segments(arena, theirs.rest);
    if (path.count <= prefix.count)
        return false;
    for (size_t i = 0; i < prefix.count; i++)
        if (!text_equals(path.items[i], prefix.items[i]))
            return false;

    const char *first = path.items[prefix.count];
    bool is_own_page = text_equals(first, "-") || text_equals(first, "v1");
    return !is_own_page || path.count == prefix.count + 1;
}

bool destination_is_private(const struct destination *destination)
{
    static const char *const local_domains[] = { ".localhost", ".localdomain", ".local",
                                                 ".internal",  ".lan",         ".home.arpa" };
    struct in6_addr address;

    if (address_parse(destination->host, &address))
        return address_is_private(&address);
    for (size_t i = 0; i < COUNT(local_domains); i++)
        if (text_ends_with(destination->host, local_domains[i]))
            return true;
    /* A name of one label is looked up on the visitor's own network. */
    return !strchr(destination->host, '.');
}

const char *destination_add_query(struct arena *arena, const char *location, const char *query)
{
    if (text_is_empty(query))
        return location;

    struct buf out = { .arena = arena };
    size_t length = strcspn(location, "#");
    const char *mark = memchr(location, '?', length);

    buf_add(&out, location, length);
    if (!mark)
        buf_add_char(&out, '?');
    else if (mark != location + length - 1 && location[length - 1] != '&')
        buf_add_char(&out, '&');
    add_escaped(&out, query, "#");
    buf_add_text(&out, location + length);
    return out.length > DESTINATION_MAX ? location : buf_text(&out);
}

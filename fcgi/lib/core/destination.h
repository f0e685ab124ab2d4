/* What a link may point to. The rule: a browser given `location` lands where the input would
 * have taken it. */
#pragma once

#include "base/err.h"

enum {
    DESTINATION_MAX = 8000
};

struct destination {
    const char *location; /* ASCII, at most DESTINATION_MAX bytes */
    const char *host;     /* as a browser sees it: lower case, Punycode, addresses in their
                           * canonical form (IPv6 in brackets); final dots dropped */
};

/* Refuses with ERR_INVALID and the cause. The input is any bytes. */
const struct err *destination_parse(struct arena *arena, const char *input, size_t length,
                                    struct destination *out);

/* Whether the destination would open a short link of the service at base_url, however spelled.
 * Other pages of the same host, outside base_url's path, are not short links. */
bool destination_is_short_link(struct arena *arena, const struct destination *destination,
                               const char *base_url);

/* Whether the host is a loopback or private address, or a name for one such as localhost. */
bool destination_is_private(const struct destination *destination);

/* A piece of a path or query, as a location would hold it. */
const char *destination_escape(struct arena *arena, const char *text);

/* Adds a raw query string to the location's own, before its fragment. Nothing is re-encoded, but
 * bytes that a header cannot carry are escaped. Past DESTINATION_MAX the query is left off. */
const char *destination_add_query(struct arena *arena, const char *location, const char *query);

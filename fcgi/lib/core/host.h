/* Host names and addresses as a browser reads them (the URL Standard's host parser). */
#pragma once

#include "base/err.h"

/* Gives the ASCII, canonical host, or ERR_INVALID with the cause. */
const struct err *host_parse(struct arena *arena, const char *input, size_t length,
                             const char **host);

/* A domain for the blocklist as people give it: any case or script, "*.example.com",
 * ".example.com", a final dot, a port, or a whole URL. Gives it as destination.host would be,
 * at most 253 bytes. */
const struct err *host_parse_domain(struct arena *arena, const char *input, const char **domain);

/* The same for an item of a list, where a bare word is more likely a heading or a slip than a wish
 * to block all of .link. That takes "*.link". */
const struct err *host_parse_listed(struct arena *arena, const char *input, const char **domain);

/* The length of the host in "host" or "host:port". */
size_t host_span(const char *authority);

/* "example.com." is the same site as "example.com". */
const char *host_without_final_dots(struct arena *arena, const char *host);

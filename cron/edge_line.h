/* One line of a CDN's log: varnishncsa's combined format, or a JSON object from Cloudflare. */
#pragma once

#include "base/clock.h"
#include "base/err.h"

/* What a line says of whether the origin marked the reply cacheable, and so did not count it. */
enum edge_mark {
    MARK_UNKNOWN,
    MARK_CACHEABLE,
    MARK_NOT_CACHEABLE,
};

/* What the line does not have is NULL. */
struct edge_line {
    moment at;
    int64_t status;
    const char *method, *host;
    const char *target; /* the path and query, as they were sent */
    const char *address, *country, *referer, *user_agent;
    enum edge_mark mark;
    bool is_prefetch;
    bool is_internal;    /* a request of the CDN's own, between its tiers */
    size_t extra_fields; /* after those of the combined format */
    bool may_be_cut;     /* its last field has no closing quote to show that it is whole */
};

/* ERR_INVALID says what is wrong with the line. */
const struct err *edge_line_parse(struct arena *arena, const char *text, struct edge_line *out);

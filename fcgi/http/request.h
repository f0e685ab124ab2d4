/* A request, whether it came by FastCGI or CGI. */
#pragma once

#include <sys/types.h>

#include "base/address.h"
#include "base/err.h"

enum method {
    HTTP_GET = 1, /* HEAD too */
    HTTP_POST = 2,
    HTTP_PATCH = 4,
    HTTP_DELETE = 8,
    HTTP_OTHER = 16,
    HTTP_ANY = 31,
};

/* The way to the web server. `read` gives 0 at the end of the body. */
struct channel {
    size_t (*read)(struct channel *channel, char *bytes, size_t room);
    bool (*write)(struct channel *channel, const char *bytes, size_t length);
};

struct request {
    struct arena *arena;
    struct channel *channel;
    char *const *variables; /* "NAME=value", ending in NULL */

    enum method method;
    bool is_head;
    const char *path;  /* raw, as the client sent it; below the base path once routed */
    const char *query; /* raw; "" if none */
    bool has_query;    /* even an empty one */

    const char *body; /* NUL-terminated, once request_read_body has run */
    size_t body_length;
};

void request_init(struct request *request, struct arena *arena, struct channel *channel,
                  char *const *variables);

/* A CGI variable, such as HTTP_COOKIE. NULL if it is absent, empty or there twice: lighttpd gives
 * a forged X_Forwarded_For the name of the real header. Its bytes are the client's: check them. */
const char *request_variable(const struct request *request, const char *name);

bool request_has_body(const struct request *request);
const struct err *request_read_body(struct request *request, size_t most);

/* Reads and drops the rest of the body. Closing with input unread can lose the reply. */
void request_drain(struct request *request);

/* Whether the Accept header names this very media type. */
bool request_accepts(const struct request *request, const char *type);

const char *request_bearer(const struct request *request);

/* An Authorization header that is neither a bearer's key nor the web server's own sign-in. */
bool request_has_stray_authorization(const struct request *request);
const char *request_cookie(const struct request *request, const char *name);

/* Whether the peer is a trusted proxy, whose headers may be believed. */
bool request_is_proxied(const struct request *request, struct address_ranges proxies);

/* Refuses a request whose client cannot be told, because it forged a second header. */
const struct err *request_check_forwarding(const struct request *request,
                                           struct address_ranges proxies);

/* The visitor: the peer, or the nearest address in X-Forwarded-For that is no trusted proxy. */
struct in6_addr request_client(const struct request *request, struct address_ranges proxies);

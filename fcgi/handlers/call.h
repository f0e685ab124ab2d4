/* What a handler is given, and the row that leads to it. */
#pragma once

#include "core/owner.h"
#include "http/form.h"
#include "http/reply.h"
#include "store/session.h"

struct call {
    struct arena *arena;
    const struct config *config;
    struct request request;
    struct reply reply;
    struct session session; /* its deadline is 2.5 s from arrival; a long job moves it */

    const struct route *route;
    size_t route_number;       /* among all the tables' rows, from 1; 0 if none matched */
    const struct err *refusal; /* why no handler will run, such as a 404 */
    const char *allow;         /* with a 405: the methods that the path takes */
    const char *wildcard;      /* what the pattern's * matched: decoded, UTF-8, not empty */
    const struct owner *owner; /* NULL unless the route's access asks and a key was given */
};

enum access {
    ACCESS_ANYONE,   /* keys are not looked at */
    ACCESS_OPTIONAL, /* a wrong bearer key is refused; a stale cookie is no key */
    ACCESS_OWNER,
    ACCESS_ADMIN,
};

/* How errors are shown unless Accept says otherwise, and where a key may come from. */
enum format {
    FORMAT_JSON, /* the Authorization header only */
    FORMAT_HTML, /* the cookie too; unless ACCESS_ANYONE, a cross-site POST is refused */
};

enum route_flag {
    /* First tried on the thread that accepts. If it needs the database there, it gets ERR_DEFERRED
     * and is run again, from the start, by a worker. */
    ROUTE_QUICK = 1,
    ROUTE_LARGE_BODY = 2, /* up to BODY_LARGE_MAX, read only once access is granted */
    ROUTE_SLOW = 4,       /* waits in a queue of its own, so that it holds up no other route */
    ROUTE_SHARED = 8,     /* its new link may share an INSERT; the handler is then run again */
};

enum {
    BODY_MAX = 128 * 1024,
    BODY_LARGE_MAX = 10 * 1024 * 1024
};

/* A handler frees nothing, logs nothing and picks no error status. The body is already read. */
struct route {
    unsigned methods;
    const char *pattern; /* below the base path; one * matches anything, slashes too */
    enum access access;
    enum format format;
    const struct err *(*handler)(struct call *call);
    unsigned flags;
};

struct in6_addr call_client(const struct call *call);

/* Sets call->owner from a key. In public mode wrong keys are limited by address. */
const struct err *call_sign_in(struct call *call, const char *key);

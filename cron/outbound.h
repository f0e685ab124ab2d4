/* Requests to other servers, through libcurl. No redirect is ever followed. */
#pragma once

#include <curl/curl.h>

#include "base/address.h"
#include "base/buf.h"
#include "base/err.h"
#include "base/text.h"

enum {
    OUTBOUND_BODY_MAX = 64 * 1024
};

struct outbound_request {
    const char *method; /* NULL is GET, or POST with a body */
    const char *url;
    struct texts headers; /* "Name: value" */
    const char *body;     /* NULL is none */
    const char *user, *password;
    int64_t timeout; /* in milliseconds; 0 is 15 s */
    bool direct;     /* use no proxy that the environment names */

    /* For a URL that an owner gave: it is reached directly, and at no private address but these. */
    const struct address_ranges *guard;
};

struct outbound_reply {
    int status;
    const char *body;     /* the first OUTBOUND_BODY_MAX bytes */
    const char *location; /* of a redirect, else NULL */
    int64_t retry_after;  /* in seconds; 0 if not given */
};

/* One HTTP request. Any status is a success. Without a reply it gives ERR_UNAVAILABLE, or
 * ERR_FORBIDDEN if the guard refused; the message never holds the URL, which may be a secret. */
const struct err *outbound_fetch(struct arena *arena, const struct outbound_request *request,
                                 struct outbound_reply *reply);

/* The same in steps, for a caller that drives many handles at once. */
struct outbound {
    CURL *handle; /* released with the arena */
    const struct address_ranges *guard;
    bool was_refused, was_let_through;
    struct buf body;
};

/* The caller cleans it up. */
CURLM *outbound_multi(void);

/* The request's texts must outlive the transfer. */
struct outbound *outbound_prepare(struct arena *arena, const struct outbound_request *request);
const struct err *outbound_finish(struct outbound *outbound, CURLcode result,
                                  struct outbound_reply *reply);

/* A list for libcurl that lives with the arena. */
struct curl_slist *outbound_list(struct arena *arena, struct texts items);

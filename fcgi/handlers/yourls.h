/* The YOURLS API, at /yourls-api.php. Its clients read errors in its own shape, so a refusal is an
 * answer like any other. */
#pragma once

#include "core/link.h"
#include "handlers/call.h"

struct yourls {
    struct call *call;
    struct form form; /* the query's fields, then the body's */

    int status;
    json_object *fields; /* in the order of output; texts, integers and objects */
    const char *simple;  /* the whole reply with format=simple; NULL is empty */
};

/* A parameter as text; "" if it is absent. */
const char *yourls_parameter(const struct yourls *yourls, const char *name);

/* Sets call->owner, unless the site is public and the request has no credentials. */
const struct err *yourls_sign_in(struct yourls *yourls);

/* The actions. Each fills in the answer, or fails and leaves that to the caller. */
const struct err *yourls_shorturl(struct yourls *yourls);
const struct err *yourls_expand(struct yourls *yourls);
const struct err *yourls_url_stats(struct yourls *yourls);
const struct err *yourls_stats(struct yourls *yourls);
const struct err *yourls_db_stats(struct yourls *yourls);

/* The five fields that every reply to `shorturl` begins with. `code` is "" for a success. */
void yourls_outcome(struct yourls *yourls, int status, const char *code, const char *message);

/* A link's values as YOURLS would have them. */
const char *yourls_title(const struct link *link);
const char *yourls_date(struct arena *arena, moment when);
const char *yourls_short_url(const struct yourls *yourls, const struct link *link);

/* Answers with a 400 and returns true if format=jsonp comes with a name that is not safe. */
bool yourls_refuse_callback(struct yourls *yourls);

/* Writes the answer in the format that was asked for. */
void yourls_reply(struct yourls *yourls);

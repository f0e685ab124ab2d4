/* A reply is built in memory, so that an error can replace a half-made one. */
#pragma once

#include "base/buf.h"
#include "base/json.h"
#include "http/request.h"

struct reply {
    struct channel *channel;
    int status;                /* 200 unless set */
    const char *content_type;  /* NULL with no body */
    const char *cache_control; /* "no-store" unless set */
    struct buf headers, body;
    bool is_begun; /* the head has gone out, and cannot be taken back */
    bool is_cut_off;
};

/* Also starts a reply over. */
void reply_init(struct reply *reply, const struct request *request);

/* Line breaks in the value become spaces. */
void reply_header(struct reply *reply, const char *name, const char *value);

void reply_redirect(struct reply *reply, int status, const char *location);
void reply_text(struct reply *reply, int status, const char *content_type, const char *text);
void reply_json(struct reply *reply, int status, json_object *value);

/* An RFC 9457 problem, which the caller owns. */
json_object *reply_problem(const struct err *err);

/* Sends what there is and empties the body, for a handler that streams a large reply. False if the
 * client has gone. */
bool reply_flush(struct reply *reply);

/* For the top level: sends the reply, or the rest of it. */
void reply_finish(struct reply *reply);

/* The statuses that terse gives, ending in a zeroed row. Any other has the number of the last. */
struct reply_status {
    int code;
    const char *reason;
};

extern const struct reply_status reply_statuses[];

size_t reply_status_number(int status);

/* Says when to come back, if the error is one that passes. */
void reply_retry_after(struct reply *reply, const struct err *err);

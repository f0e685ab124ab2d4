#include "http/reply.h"

#include <string.h>

enum {
    RETRY_AFTER_SECONDS = 5
};

const struct reply_status reply_statuses[] = {
    { 200, "OK" },
    { 201, "Created" },
    { 202, "Accepted" },
    { 204, "No Content" },
    { 302, "Found" },
    { 303, "See Other" },
    { 304, "Not Modified" },
    { 400, "Bad Request" },
    { 401, "Unauthorized" },
    { 403, "Forbidden" },
    { 404, "Not Found" },
    { 405, "Method Not Allowed" },
    { 409, "Conflict" },
    { 410, "Gone" },
    { 413, "Content Too Large" },
    { 429, "Too Many Requests" },
    { 503, "Service Unavailable" },
    { 500, "Internal Server Error" },
    { 0 },
};

size_t reply_status_number(int status)
{
    size_t number = 0;

    while (reply_statuses[number].code != status && reply_statuses[number + 1].code)
        number++;
    return number;
}

static const char *reply_reason(int status)
{
    return reply_statuses[reply_status_number(status)].reason;
}

void reply_init(struct reply *reply, const struct request *request)
{
    *reply = (struct reply){
        .channel = request->channel,
        .status = 200,
        .cache_control = "no-store",
        .headers.arena = request->arena,
        .body.arena = request->arena,
    };
}

void reply_header(struct reply *reply, const char *name, const char *value)
{
    struct buf *headers = &reply->headers;

    buf_add_text(headers, name);
    buf_add(headers, ": ", 2);

    size_t start = headers->length;
    buf_add_text(headers, value);
    for (char *at = buf_text(headers) + start; (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    buf_add(headers, "\r\n", 2);
}

void reply_retry_after(struct reply *reply, const struct err *err)
{
    int seconds = err->retry_after ? err->retry_after : RETRY_AFTER_SECONDS;

    if (err->kind == ERR_LIMITED || err_table[err->kind].status == 503)
        reply_header(reply, "Retry-After", arena_printf(reply->headers.arena, "%d", seconds));
}

void reply_redirect(struct reply *reply, int status, const char *location)
{
    reply->status = status;
    reply_header(reply, "Location", location);
}

void reply_text(struct reply *reply, int status, const char *content_type, const char *text)
{
    reply->status = status;
    reply->content_type = content_type;
    buf_add_text(&reply->body, text);
}

void reply_json(struct reply *reply, int status, json_object *value)
{
    reply_text(reply, status, "application/json", json_text(value));
    buf_add_char(&reply->body, '\n');
}

json_object *reply_problem(const struct err *err)
{
    json_object *problem = json_object_new_object();
    int status = err_table[err->kind].status;

    json_set_text(problem, "type", "about:blank");
    json_set_text(problem, "title", reply_reason(status));
    json_set_int(problem, "status", status);
    json_set_text(problem, "detail", err_public_message(err));
    if (err->field)
        json_set_text(problem, "field", err->field);
    return problem;
}

static void send_part(struct reply *reply, const char *bytes, size_t length)
{
    if (length > 0 && !reply->is_cut_off)
        reply->is_cut_off = !reply->channel->write(reply->channel, bytes, length);
}

/* Apache makes its own redirect of a Location with no Status, so there always is one. */
static void send_head(struct reply *reply, bool is_whole)
{
    struct buf *head = &reply->headers;

    buf_add_text(head, "Status: ");
    buf_add_int(head, reply->status);
    buf_add_char(head, ' ');
    buf_add_text(head, reply_reason(reply->status));
    buf_add_text(head, "\r\n");
    reply_header(reply, "Cache-Control", reply->cache_control);
    if (reply->content_type) {
        reply_header(reply, "Content-Type", reply->content_type);
        reply_header(reply, "X-Content-Type-Options", "nosniff");
    }
    if (is_whole && reply->status != 204 && reply->status != 304) {
        buf_add_text(head, "Content-Length: ");
        buf_add_int(head, (int64_t)reply->body.length);
        buf_add_text(head, "\r\n");
    }
    buf_add_text(head, "\r\n");
    send_part(reply, head->data, head->length);
}

static bool send_reply(struct reply *reply, bool is_whole)
{
    if (!reply->is_begun)
        send_head(reply, is_whole);
    reply->is_begun = true;
    send_part(reply, reply->body.data, reply->body.length);
    reply->body.length = 0;
    return !reply->is_cut_off;
}

bool reply_flush(struct reply *reply)
{
    return send_reply(reply, false);
}

void reply_finish(struct reply *reply)
{
    send_reply(reply, true);
}

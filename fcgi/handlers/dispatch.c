#include "handlers/dispatch.h"

#include <string.h>

#include "base/log.h"
#include "handlers/metrics.h"
#include "handlers/page.h"
#include "handlers/routes.h"
#include "store/board.h"

enum {
    PATIENCE = 2500,
    LOG_UNAVAILABLE_EVERY = 10 * 1000
};

static const struct err unconfigured = { ERR_UNAVAILABLE, "the config is broken", NULL, 0 };

static bool strip_base_path(struct request *request, const char *base_path)
{
    size_t length = strlen(base_path);

    if (strncmp(request->path, base_path, length) != 0 ||
        (request->path[length] != '/' && request->path[length] != '\0'))
        return false;
    request->path = request->path[length] ? request->path + length : "/";
    return true;
}

void dispatch_begin(struct call *call, struct arena *arena, struct store *store,
                    struct channel *channel, char *const *variables)
{
    *call = (struct call){ .arena = arena };
    request_init(&call->request, arena, channel, variables);
    reply_init(&call->reply, &call->request);
    if (!store) {
        call->refusal = &unconfigured;
        return;
    }

    int64_t arrived_at = clock_microticks();

    call->config = store->config;
    call->session = session_open(store, arena, arrived_at / 1000 + PATIENCE);
    call->session.arrived_at = arrived_at;
    if (strip_base_path(&call->request, call->config->base_path))
        call->refusal = routes_match(call, &call->allow);
    else
        call->refusal =
            err_new(arena, ERR_NOT_FOUND, "There is nothing here. This service is at %s/.",
                    call->config->base_url);
}

static const struct err *authenticate(struct call *call)
{
    const char *bearer = request_bearer(&call->request);

    if (call->route->format == FORMAT_HTML && call->request.method != HTTP_GET)
        TRY(page_check_origin(call));
    if (bearer)
        return call_sign_in(call, bearer);
    /* On a public site it would pass for no key, and the link would go to a new owner. */
    if (call->route->format == FORMAT_JSON && request_has_stray_authorization(&call->request))
        return err_new(call->arena, ERR_UNAUTHORIZED,
                       "The Authorization header must be \"Bearer KEY\", with both words.");

    const char *cookie = call->route->format == FORMAT_HTML ? page_cookie_key(call) : NULL;
    const struct err *err = cookie ? call_sign_in(call, cookie) : NULL;
    return err_is(err, ERR_UNAUTHORIZED) ? NULL : err;
}

static const struct err *check_access(struct call *call)
{
    enum access access = call->route->access;

    if (access == ACCESS_ANYONE || call->owner) /* let in by an earlier run */
        return NULL;
    TRY(authenticate(call));
    if (access != ACCESS_OPTIONAL && !call->owner)
        return err_new(call->arena, ERR_UNAUTHORIZED, "%s",
                       call->route->format == FORMAT_HTML
                           ? "Sign in with your key to see this."
                           : "This needs a key: send it as \"Authorization: Bearer KEY\".");
    if (access == ACCESS_ADMIN && !call->owner->admin)
        return err_new(call->arena, ERR_FORBIDDEN, "This needs an admin's key.");
    return NULL;
}

/* A slow client holds no database connection, and is not charged for its time. */
static const struct err *read_body(struct call *call)
{
    int64_t began = clock_ticks();

    if (call->request.body_length > 0 || !request_has_body(&call->request))
        return NULL;
    session_close(&call->session);
    TRY(request_read_body(&call->request,
                          call->route->flags & ROUTE_LARGE_BODY ? BODY_LARGE_MAX : BODY_MAX));
    call->session.deadline += clock_ticks() - began;
    return NULL;
}

const struct err *dispatch_run(struct call *call)
{
    TRY(call->refusal);
    if (!(call->route->flags & ROUTE_QUICK))
        TRY(request_check_forwarding(&call->request, call->config->trusted_proxies));

    bool is_large = call->route->flags & ROUTE_LARGE_BODY;

    reply_init(&call->reply, &call->request);
    if (!is_large)
        TRY(read_body(call));
    TRY(check_access(call));
    if (is_large)
        TRY(read_body(call));
    return call->route->handler(call);
}

static bool wants_page(const struct call *call)
{
    const struct request *request = &call->request;

    if (request_accepts(request, "text/html"))
        return true;
    if (request_accepts(request, "json"))
        return false;
    return call->route ? call->route->format == FORMAT_HTML : !strstr(request->path, "/v1/");
}

static void show_error(struct call *call, const struct err *err)
{
    struct reply *reply = &call->reply;
    int status = err_table[err->kind].status;

    reply_init(reply, &call->request);
    if (wants_page(call)) {
        page_error(call, err);
    } else {
        reply_json(reply, status, json_keep(call->arena, reply_problem(err)));
        reply->content_type = "application/problem+json";
    }
    if (status == 401)
        reply_header(reply, "WWW-Authenticate", "Bearer");
    if (status == 405 && call->allow)
        reply_header(reply, "Allow", call->allow);
    reply_retry_after(reply, err);
}

/* An outage would write a line a request, and has one of its own. */
static void log_error(const struct call *call, const struct err *err)
{
    struct board *board = call->session.store->board;

    if (err->kind == ERR_INTERNAL ||
        (board->database_state == DATABASE_UP &&
         board_claim(&board->unavailable_logged_at, LOG_UNAVAILABLE_EVERY)))
        log_line("%s: %s", call->route ? call->route->pattern : "?", err->message);
}

void dispatch_finish(struct call *call, const struct err *err)
{
    session_close(&call->session);
    request_drain(&call->request);
    if (call->config && err_is_ours(err))
        log_error(call, err);
    if (err && !call->reply.is_begun)
        show_error(call, err);
    if (call->config)
        metrics_count(call);
    reply_finish(&call->reply);
}

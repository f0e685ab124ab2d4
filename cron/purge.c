#include "purge.h"

#include <string.h>
#include <sys/param.h>

#include "base/json.h"
#include "base/log.h"
#include "outbound.h"
#include "store/purges.h"

enum {
    BATCH = 30, /* the URLs that every Cloudflare plan takes in one call */
    TIMEOUT_MS = 5000,
    RETRY_AFTER_MAX = 3600 /* seconds */
};

static const struct err *purge_url(struct arena *arena, const char *cache, struct purge *purge)
{
    const char *authority = strstr(purge->url, "://") + 3;
    const char *path = strchrnul(authority, '/');
    const char *host = arena_printf(arena, "Host: %.*s", (int)(path - authority), authority);
    const struct outbound_request request = {
        .method = "PURGE",
        .url = arena_printf(arena, "%s%s", cache, text_ends_with(cache, "/") ? path + 1 : path),
        .headers = { &host, 1 },
        .timeout = TIMEOUT_MS,
        .direct = true,
    };
    struct outbound_reply reply;

    TRY(outbound_fetch(arena, &request, &reply));
    /* Some caches say 404 when they had nothing to forget. */
    purge->is_sent = reply.status / 100 == 2 || reply.status == 404;
    return purge->is_sent ? NULL : err_new(arena, ERR_INVALID, "it answered %d", reply.status);
}

static const struct err *send_to_cache(struct arena *arena, const char *cache, struct purges purges)
{
    const struct err *outcome = NULL;

    for (size_t i = 0; i < purges.count && !err_is(outcome, ERR_UNAVAILABLE); i++) {
        const struct err *err = purge_url(arena, cache, &purges.items[i]);

        if (err)
            outcome = err;
    }
    return outcome;
}

static const struct err *check_cloudflare_reply(struct arena *arena, struct outbound_reply reply)
{
    json_object *answer, *message;

    if (json_parse_object(arena, reply.body, strlen(reply.body), &answer))
        return err_new(arena, ERR_INVALID, "it answered %d, and not in JSON", reply.status);
    if (reply.status == 200 && json_object_get_boolean(json_object_object_get(answer, "success")))
        return NULL;
    if (json_pointer_get(answer, "/errors/0/message", &message) != 0 || !message)
        return err_new(arena, ERR_INVALID, "it answered %d without success", reply.status);
    return err_new(arena, ERR_INVALID, "it answered %d: %s", reply.status, json_text(message));
}

static const struct err *send_to_cloudflare(struct arena *arena, const struct config *config,
                                            struct purges purges, int64_t *retry_after)
{
    json_object *body = json_keep(arena, json_object_new_object());
    struct texts urls = { 0 };

    for (size_t i = 0; i < purges.count; i++)
        texts_add(arena, &urls, purges.items[i].url);
    json_set_texts(body, "files", urls);

    const char *headers[] = {
        "Content-Type: application/json",
        arena_printf(arena, "Authorization: Bearer %s", config->cloudflare_token),
    };
    const struct outbound_request request = {
        .url = arena_printf(arena, "%s/zones/%s/purge_cache", config->cloudflare_api,
                            config->cloudflare_zone),
        .headers = { headers, COUNT(headers) },
        .body = json_text(body),
    };
    struct outbound_reply reply;

    TRY(outbound_fetch(arena, &request, &reply));
    *retry_after = MIN(reply.retry_after, RETRY_AFTER_MAX);
    TRY(check_cloudflare_reply(arena, reply));
    for (size_t i = 0; i < purges.count; i++)
        purges.items[i].is_sent = true;
    return NULL;
}

/* A target that takes nothing of a batch is left alone until the next run. */
static const struct err *send_batch(struct session *session, const char *target, bool *go_on)
{
    struct purges purges;
    int64_t retry_after = 0;

    *go_on = false;
    TRY(purges_claim(session, target, BATCH, &purges));
    if (purges.count == 0)
        return NULL;

    session_close(session); /* so that slow targets do not use up the connections */
    const struct err *refusal =
        text_equals(target, PURGE_CLOUDFLARE)
            ? send_to_cloudflare(session->arena, session->config, purges, &retry_after)
            : send_to_cache(session->arena, target, purges);

    if (refusal)
        log_line("a purge at %s failed and will be tried again: %s", target, refusal->message);
    for (size_t i = 0; i < purges.count; i++)
        *go_on |= purges.items[i].is_sent;
    TRY(purges_finish(session, purges));
    return retry_after ? purges_postpone(session, target, retry_after) : NULL;
}

const struct err *purge_send_due(struct session *session, const char *target)
{
    const struct arena mark = *session->arena;

    for (bool go_on = true; go_on; arena_rewind(session->arena, mark))
        TRY(send_batch(session, target, &go_on));
    return NULL;
}

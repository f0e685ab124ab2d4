/* Real requests to base_url. A key made for the purpose shows at once that Authorization arrives,
 * and that the terse which answers has this database. */
#include <sodium.h>
#include <string.h>

#include "../outbound.h"
#include "core/owner.h"
#include "exam.h"
#include "store/db.h"

#define SUBJECT "site"
#define GUARDED_PATH "/v1/urls?limit=1"

static bool fetch(struct exam *exam, const char *path, const char *key,
                  struct outbound_reply *reply)
{
    struct outbound_request request = {
        .url = arena_printf(exam->arena, "%s%s", exam->config->base_url, path),
        .timeout = EXAM_PATIENCE_MS,
        .direct = true,
    };

    if (key)
        texts_add(exam->arena, &request.headers,
                  arena_printf(exam->arena, "Authorization: Bearer %s", key));
    const struct err *err = outbound_fetch(exam->arena, &request, reply);
    if (err)
        exam_fail(exam, SUBJECT, arena_printf(exam->arena, "%s: %s", request.url, err->message),
                  "start the web server, and see that base_url is its address and that its "
                  "certificate is valid.");
    exam->session->deadline = clock_ticks() + EXAM_PATIENCE_MS;
    return !err;
}

static const char *remedy_for(struct arena *arena, const struct outbound_reply *reply)
{
    if (reply->location)
        return arena_printf(arena, "it redirects to %s; make base_url the final address.",
                            text_percent_encode(arena, reply->location, ":/?=&%#[]"));
    if (reply->status == 503)
        return "the web server's error log has the cause. Often terse.fcgi cannot find or read the "
               "config file, or is not running.";
    if (reply->status >= 500)
        return "the web server's error log has the cause. Often terse.fcgi or its folder lacks "
               "mode 755, or the host refuses a line of .htaccess.";
    return "the request does not reach this terse. Compare the server's configuration with what "
           "`terse setup` prints, and its folder with the one in base_url.";
}

static void fail_reply(struct exam *exam, const char *path, const struct outbound_reply *reply)
{
    exam_fail(exam, SUBJECT,
              arena_printf(exam->arena, "%s%s answers %d%s", exam->config->base_url, path,
                           reply->status, reply->status == 200 ? ", but not as terse does" : ""),
              remedy_for(exam->arena, reply));
}

static bool check_health(struct exam *exam)
{
    struct outbound_reply reply;

    if (!fetch(exam, "/-/health", NULL, &reply))
        return false;
    if (reply.status == 200 && strstr(reply.body, "\"degraded\"")) {
        exam_fail(exam, SUBJECT, "terse.fcgi answers, but cannot use the database",
                  "the web server's error log has the cause. After a change of the config file or "
                  "an upgrade, restart terse.fcgi.");
        return false;
    }
    if (reply.status != 200 || !strstr(reply.body, "\"status\"")) {
        fail_reply(exam, "/-/health", &reply);
        return false;
    }
    exam_pass(SUBJECT, "%s answers", exam->config->base_url);
    return true;
}

static void check_key(struct exam *exam, const char *key)
{
    struct outbound_reply with;
    struct outbound_reply without;

    if (!fetch(exam, GUARDED_PATH, key, &with) || !fetch(exam, GUARDED_PATH, NULL, &without))
        return;
    if (with.status == 200 && without.status == 401)
        exam_pass("keys", "Authorization arrives, and the site has this database");
    else if (with.status != 401)
        fail_reply(exam, GUARDED_PATH, &with);
    else if (text_equals(with.body, without.body))
        exam_fail(exam, "keys", "the Authorization header does not reach terse.fcgi",
                  "in .htaccess, restore the HTTP_AUTHORIZATION rule; with mod_proxy_fcgi, add "
                  "CGIPassAuth On.");
    else
        exam_fail(exam, "keys",
                  "the site belongs to another install: it does not know a key of this one",
                  arena_printf(exam->arena,
                               "give the web server TERSE_CONFIG=%s, and restart terse.fcgi.",
                               exam->config->path));
}

static const struct err *check_with_new_key(struct exam *exam)
{
    struct arena *arena = exam->arena;
    const char *name = arena_printf(arena, "terse doctor %08x", randombytes_random());
    const char *key = owner_new_key(arena);
    uint8_t hash[KEY_HASH_SIZE];

    owner_hash_key(key, hash);
    TRY(db_query(exam->session, &Q_DOCTOR_LEND_OWNER,
                 PARAMS(name, param_bytes(arena, hash, sizeof hash)), NULL));
    check_key(exam, key);
    return db_query(exam->session, &Q_DOCTOR_FORGET_OWNER, PARAMS(name), NULL);
}

void check_site(struct exam *exam)
{
    if (!check_health(exam) || !exam->has_database)
        return;
    const struct err *err = check_with_new_key(exam);
    if (err)
        exam_fail(exam, "keys", err->message,
                  "let the role in `database` write to terse's tables.");
}

#include "base/log.h"
#include "handlers/routes.h"
#include "handlers/yourls.h"

/* The release of YOURLS whose API this is. */
#define YOURLS_VERSION "1.10.4"
#define YOURLS_DB_VERSION "507"

static const struct err *show_version(struct yourls *yourls)
{
    json_set_text(yourls->fields, "version", YOURLS_VERSION);
    if (text_equals(yourls_parameter(yourls, "db"), "1"))
        json_set_text(yourls->fields, "db_version", YOURLS_DB_VERSION);
    yourls->simple = YOURLS_VERSION;
    return NULL;
}

static const struct action {
    const char *name;
    enum access access;
    const struct err *(*run)(struct yourls *yourls);
} actions[] = {
    { "shorturl", ACCESS_OPTIONAL, yourls_shorturl }, { "expand", ACCESS_OPTIONAL, yourls_expand },
    { "url-stats", ACCESS_OWNER, yourls_url_stats },  { "stats", ACCESS_OWNER, yourls_stats },
    { "db-stats", ACCESS_OWNER, yourls_db_stats },    { "version", ACCESS_OPTIONAL, show_version },
};

const char *yourls_parameter(const struct yourls *yourls, const char *name)
{
    const struct form_field *field = form_find(&yourls->form, name);

    return field && !field->file_name ? field->value : "";
}

static const struct err *run_action(struct yourls *yourls)
{
    struct call *call = yourls->call;

    TRY(yourls_sign_in(yourls));
    for (const struct action *action = actions; action < actions + COUNT(actions); action++) {
        if (!text_equals(action->name, yourls_parameter(yourls, "action")))
            continue;
        if (action->access == ACCESS_OWNER && !call->owner)
            return err_new(call->arena, ERR_UNAUTHORIZED, "This action needs a signature.");
        return action->run(yourls);
    }
    return err_new(call->arena, ERR_INVALID, "Unknown or missing \"action\" parameter");
}

static void answer_unauthorized(struct yourls *yourls)
{
    bool tried_password =
        form_find(&yourls->form, "username") || form_find(&yourls->form, "password");

    yourls->status = 403;
    yourls->simple = tried_password ? "Invalid username or password" : "Please log in";
    json_set_text(yourls->fields, "message", yourls->simple);
    json_set_text(yourls->fields, "errorCode", "403");
    json_set_text(yourls->fields, "callback", "");
}

static const char *failure_code(const struct err *err)
{
    if (err_is_ours(err))
        return "error:db";
    if (err->kind == ERR_LIMITED)
        return "error:flood";
    if (text_equals(err->field, "longUrl") || text_equals(err->field, "url"))
        return "error:nourl";
    return text_equals(err->field, "customAlias") ? "error:keyword" : "error:request";
}

static void answer_error(struct yourls *yourls, const struct err *err)
{
    struct call *call = yourls->call;
    int status = err_table[err->kind].status;

    if (err->kind == ERR_INTERNAL)
        log_line("%s", err->message);
    reply_retry_after(&call->reply, err);

    yourls->fields = json_keep(call->arena, json_object_new_object());
    if (err->kind == ERR_UNAUTHORIZED) {
        answer_unauthorized(yourls);
    } else if (text_equals(yourls_parameter(yourls, "action"), "shorturl")) {
        yourls_outcome(yourls, status, failure_code(err), err_public_message(err));
    } else {
        yourls->status = status;
        yourls->simple = err_public_message(err);
        json_set_text(yourls->fields, "errorCode", arena_printf(call->arena, "%d", status));
        json_set_text(yourls->fields, "message", yourls->simple);
    }
}

static const struct err *yourls_api(struct call *call)
{
    struct yourls yourls = {
        .call = call,
        .status = 200,
        .fields = json_keep(call->arena, json_object_new_object()),
    };
    const struct err *err = form_add_query(&yourls.form, &call->request);

    /* PHP overlooks a body that is no form, such as the {} that some clients post. */
    if (!err && (form_is_posted(&call->request) || !form_find(&yourls.form, "action")))
        err = form_add_body(&yourls.form, &call->request);
    if (yourls_refuse_callback(&yourls))
        return NULL;
    if (!err)
        err = run_action(&yourls);
    if (err)
        answer_error(&yourls, err);
    yourls_reply(&yourls);
    return NULL;
}

const struct route yourls_routes[] = {
    { HTTP_GET | HTTP_POST, "/yourls-api.php", ACCESS_ANYONE, FORMAT_JSON, yourls_api, 0 },
    { 0 },
};

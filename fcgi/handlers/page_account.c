#include "handlers/page_account.h"

#include <string.h>

#include "handlers/page.h"
#include "handlers/page_cookies.h"
#include "handlers/page_input.h"

/* Only our own pages: never another site, nor a short link that leads to one. */
static const char *safe_next(const char *path)
{
    bool is_page = text_starts_with(path, "/?") ||
                   (text_starts_with(path, "/-/") && !text_starts_with(path, "/-/sign-") &&
                    strcspn(path, ".%\\") >= strcspn(path, "?"));

    return is_page && text_is_utf8(path, strlen(path)) && !text_has_control(path) ? path : "/";
}

json_object *page_sign_in_data(struct call *call)
{
    const struct request *request = &call->request;
    json_object *data = page_data(call, "Sign in", "sign_in");

    if (request->method == HTTP_GET)
        json_set_text(data, "next",
                      safe_next(arena_printf(call->arena, "%s%s%s", request->path,
                                             *request->query ? "?" : "", request->query)));
    return data;
}

const struct err *page_sign_in_form(struct call *call)
{
    return page_render(call, 200, "sign_in", page_sign_in_data(call));
}

const struct err *page_sign_in(struct call *call)
{
    struct form form;

    TRY(page_input(call, &form));
    const char *key = page_field(call, &form, "key");
    const char *next = safe_next(form_value(&form, "next"));
    const struct err *err = call_sign_in(call, key);

    if (err_is(err, ERR_UNAUTHORIZED)) {
        json_object *data = page_sign_in_data(call);

        reply_header(&call->reply, "WWW-Authenticate", "Bearer");
        json_set_text(data, "next", next);
        json_set_text(data, "error", "That key is not known here. Check that all of it is pasted.");
        return page_render(call, err_table[err->kind].status, "sign_in", data);
    }
    TRY(err);
    page_set_cookie(call, COOKIE_KEY, key);
    page_set_cookie(call, COOKIE_KEY_IS_NEW, NULL);
    return page_redirect(call, next);
}

const struct err *page_sign_out(struct call *call)
{
    page_set_cookie(call, COOKIE_KEY, NULL);
    return page_redirect(call, "/");
}

const struct err *page_account(struct call *call)
{
    return page_render(call, 200, "account", page_data(call, "Account", "account"));
}

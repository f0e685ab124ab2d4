/* The form at /, and its result. */
#include <sodium.h>

#include "handlers/page.h"
#include "handlers/page_account.h"
#include "handlers/page_cookies.h"
#include "handlers/page_draft.h"
#include "handlers/page_handlers.h"
#include "handlers/page_input.h"
#include "handlers/page_view.h"
#include "store/create.h"
#include "store/links.h"

enum {
    NONCE_SIZE = 16,
    RECENT_LINKS = 4
};

static bool has_options(const struct call *call, const struct form *form)
{
    static const char *const options[] = { "customAlias", "title",     "tags",     "startsAt",
                                           "expiresAt",   "maxClicks", "password", "forwardQuery" };

    for (size_t i = 0; i < COUNT(options); i++)
        if (*page_field(call, form, options[i]))
            return true;
    return false;
}

static json_object *form_data(struct call *call, const struct form *form)
{
    json_object *data = page_data(call, "Shorten a link", "shorten");
    uint8_t nonce[NONCE_SIZE];

    randombytes_buf(nonce, sizeof nonce);
    json_set_text(data, "nonce", text_hex(call->arena, nonce, sizeof nonce));
    json_set_text(data, "zone", page_zone_name(call, form));
    json_set_bool(data, "unfolded", has_options(call, form));
    return data;
}

/* A client that keeps no cookie is sent here too, and sees what any visitor could. */
static const struct err *view_result(struct call *call, const char *code, json_object *data)
{
    struct link link;
    const struct err *err = links_named(&call->session, code, &link);

    if (err)
        return err_is_ours(err) ? err : NULL;

    bool is_theirs = call->owner && link.long_url && link_may_be_managed(&link, call->owner);
    if (!is_theirs && link_check_open(&link, call->session.now))
        return NULL;

    json_object *view = json_set_object(data, "made");
    if (is_theirs)
        page_view_link(call, &link, view);
    else
        page_view_short_link(call, &link, view);
    return page_view_qr(call, &link, view);
}

static const struct err *view_recent(struct call *call, json_object *data)
{
    const struct link_filter filter = { .owner_id = call->owner->id, .limit = RECENT_LINKS };
    struct links links;
    const char *next;

    TRY(links_list(&call->session, &filter, &links, &next));
    if (links.count)
        page_view_links(call, links, json_set_array(json_set_object(data, "recent"), "links"));
    return NULL;
}

static void view_new_key(struct call *call, json_object *data)
{
    if (!page_cookie(call, COOKIE_KEY_IS_NEW) || call->request.is_head)
        return;
    json_set_text(data, "new_key", page_cookie_key(call));
    page_set_cookie(call, COOKIE_KEY_IS_NEW, NULL);
}

const struct err *page_home(struct call *call)
{
    struct form form;

    if (!call->owner && !call->config->public)
        return page_sign_in_form(call);
    TRY(page_input(call, &form));

    json_object *data = form_data(call, &form);
    const char *made = form_value(&form, "code");

    json_set_bool(data, "indexed", !*call->request.query);
    json_set_bool(data, "zone_is_a_guess", !form_value(&form, "tz"));
    page_view_typed(&form, data);
    if (!text_is_empty(made))
        TRY(view_result(call, made, data));
    if (call->owner) {
        TRY(view_recent(call, data));
        view_new_key(call, data);
    }
    return page_render(call, 200, "shorten", data);
}

/* The same form sent twice is one link; gone back to and changed, it is another. */
static const char *idempotency_key(const struct call *call, const struct form *form)
{
    uint8_t hash[crypto_generichash_BYTES];

    if (!*page_field(call, form, "nonce"))
        return NULL;
    crypto_generichash(hash, sizeof hash, (const uint8_t *)call->request.body,
                       call->request.body_length, NULL, 0);
    return text_hex(call->arena, hash, sizeof hash);
}

static const struct err *create(struct call *call, const struct form *form, struct creation *out)
{
    const struct in6_addr address = call_client(call);
    const struct creator creator = { call->owner, &address, idempotency_key(call, form) };
    struct draft draft;

    TRY(page_check_honeypot(call, form));
    TRY(page_draft_read(call, form, &draft));
    return create_link(&call->session, &creator, &draft, out);
}

const struct err *page_shorten(struct call *call)
{
    struct creation made = { 0 };
    struct form form;

    if (!call->owner && !call->config->public)
        return err_new(call->arena, ERR_UNAUTHORIZED, "Sign in with your key to make a link.");
    TRY(page_input(call, &form));

    const struct err *err = create(call, &form, &made);
    if (err)
        return page_refuse(call, "shorten", form_data(call, &form), &form, err);
    if (made.owner_key) {
        page_set_cookie(call, COOKIE_KEY, made.owner_key);
        page_set_cookie(call, COOKIE_KEY_IS_NEW, "1");
    }
    return page_redirect(call, page_link_path(call->arena, "/", made.link.code));
}

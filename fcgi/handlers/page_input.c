#include "handlers/page_input.h"

#include "handlers/page_cookies.h"
#include "store/links.h"
#include "store/zones.h"

const struct err *page_input(struct call *call, struct form *out)
{
    *out = (struct form){ 0 };
    TRY(form_add_query(out, &call->request));
    if (call->request.method == HTTP_POST)
        TRY(form_add_body(out, &call->request));
    for (size_t i = 0; i < out->count; i++)
        if (out->fields[i].file_name)
            return err_new(call->arena, ERR_INVALID, "This form takes no files.");
    return NULL;
}

const char *page_field(const struct call *call, const struct form *form, const char *name)
{
    const char *value = form_value(form, name);

    return value ? text_trim(call->arena, value) : "";
}

const struct err *page_managed_link(struct call *call, const struct form *form, struct link *out)
{
    const char *code = form_value(form, "code");

    if (text_is_empty(code))
        return &link_unknown;
    return links_owned(&call->session, call->owner, code, out);
}

const struct err *page_link_input(struct call *call, struct form *form, struct link *link)
{
    TRY(page_input(call, form));
    return page_managed_link(call, form, link);
}

const char *page_zone_name(const struct call *call, const struct form *form)
{
    const char *chosen = page_field(call, form, "tz");
    const char *remembered = page_cookie(call, COOKIE_ZONE);

    if (*chosen)
        return chosen;
    return remembered ? remembered : "UTC";
}

const struct err *page_zone(struct call *call, const struct form *form, const char **zone)
{
    bool is_chosen = *page_field(call, form, "tz") != '\0';

    *zone = page_zone_name(call, form);
    const struct err *err = zones_check(&call->session, *zone);
    if (err_is(err, ERR_INVALID)) {
        *zone = "UTC";
        return is_chosen ? err_in_field(call->arena, "tz", err) : NULL;
    }
    if (!err && is_chosen)
        page_set_cookie(call, COOKIE_ZONE, *zone);
    return err;
}

const struct err *page_check_honeypot(const struct call *call, const struct form *form)
{
    if (!*page_field(call, form, "website"))
        return NULL;
    return err_new(call->arena, ERR_INVALID,
                   "The field \"website\" is there to catch robots. Leave it empty.");
}

/* The pages of someone who was given a short link. */
#include <string.h>

#include "core/destination.h"
#include "handlers/page.h"
#include "handlers/page_frame.h"
#include "handlers/page_handlers.h"
#include "handlers/page_input.h"
#include "handlers/page_view.h"
#include "store/lookup.h"
#include "store/reports.h"

/* The status is the error's, if there is one. */
static const struct err *show(struct call *call, enum frame frame, const char *name,
                              json_object *data, const struct err *err)
{
    page_frame_headers(call, frame, err ? err_table[err->kind].status : 200);
    return page_frame_render(call, frame, name, data);
}

static json_object *visitor_data(struct call *call, const char *title, const struct link *link)
{
    json_object *data = page_data(call, title, NULL);

    page_view_short_link(call, link, data);
    return data;
}

static const struct err *find_open_link(struct call *call, const char *code, struct link *link)
{
    if (!code || !code_is_possible(code, strlen(code)))
        return &link_unknown;
    TRY(lookup_link(&call->session, code, link));
    return link_check_open(link, call->session.now);
}

const struct err *page_gate(struct call *call, const struct link *link, const struct err *err)
{
    json_object *data =
        visitor_data(call, link->has_password ? "Enter the password" : "Open this link", link);

    if (err)
        json_set_text(data, "error", err_public_message(err));
    return show(call, FRAME_GATE, "gate", data, err);
}

const struct err *page_preview(struct call *call)
{
    struct link link;
    struct destination destination;

    TRY(find_open_link(call, call->wildcard, &link));

    json_object *data = visitor_data(call, "Where this link goes", &link);
    if (!link_is_guarded(&link)) {
        json_set_text(data, "long_url", link.long_url);
        if (!destination_parse(call->arena, link.long_url, strlen(link.long_url), &destination))
            json_set_text(data, "host", destination.host);
    }
    return show(call, FRAME_VISITOR, "preview", data, NULL);
}

const struct err *page_report_form(struct call *call)
{
    struct form form;
    struct link link;

    TRY(page_input(call, &form));
    if (form_value(&form, "done"))
        return show(call, FRAME_VISITOR, "reported", page_data(call, "Thank you", NULL), NULL);
    TRY(find_open_link(call, form_value(&form, "code"), &link));
    return show(call, FRAME_VISITOR, "report", visitor_data(call, "Report this link", &link), NULL);
}

const struct err *page_report(struct call *call)
{
    const struct in6_addr visitor = call_client(call);
    struct form form;
    struct link link;

    TRY(page_input(call, &form));
    TRY(page_check_honeypot(call, &form));
    TRY(find_open_link(call, form_value(&form, "code"), &link));

    const struct err *err =
        reports_add(&call->session, &visitor, link.code, page_field(call, &form, "reason"));
    if (!err)
        return page_redirect(call, "/-/report?done=sent");
    if (err_is_ours(err))
        return err;

    json_object *data = visitor_data(call, "Report this link", &link);
    page_view_typed(&form, data);
    page_view_refusal(call, err, data);
    return show(call, FRAME_VISITOR, "report", data, err);
}

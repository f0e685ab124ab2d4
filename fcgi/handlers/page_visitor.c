/* The pages of someone who was given a short link. */
#include <string.h>

#include "core/destination.h"
#include "handlers/page.h"
#include "handlers/page_frame.h"
#include "store/lookup.h"

static const struct err *show(struct call *call, enum frame frame, int status, const char *name,
                              json_object *data)
{
    page_frame_headers(call, frame, status);
    return page_frame_render(call, frame, name, data);
}

static json_object *visitor_data(struct call *call, const char *title, const struct link *link)
{
    json_object *data = page_data(call, title, NULL);

    json_set_text(data, "short_url",
                  code_short_url(call->arena, call->config->base_url, link->code));
    json_set_text(data, "code_in_query", text_percent_encode(call->arena, link->code, ""));
    json_set_bool(data, "has_password", link->has_password);
    return data;
}

const struct err *page_gate(struct call *call, const struct link *link, const struct err *err)
{
    json_object *data =
        visitor_data(call, link->has_password ? "Enter the password" : "Open this link", link);

    if (err)
        json_set_text(data, "error", err_public_message(err));
    return show(call, FRAME_GATE, err ? err_table[err->kind].status : 200, "gate", data);
}

const struct err *page_preview(struct call *call)
{
    struct link link;
    struct destination destination;

    TRY(lookup_link(&call->session, call->wildcard, &link));
    TRY(link_check_open(&link, call->session.now));

    json_object *data = visitor_data(call, "Where this link goes", &link);
    if (!link_is_guarded(&link)) {
        json_set_text(data, "long_url", link.long_url);
        if (!destination_parse(call->arena, link.long_url, strlen(link.long_url), &destination))
            json_set_text(data, "host", destination.host);
    }
    return show(call, FRAME_VISITOR, 200, "preview", data);
}

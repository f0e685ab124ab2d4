/* An owner's links: the list, editing, deleting, and QR codes to keep. */
#include "handlers/page.h"
#include "handlers/page_draft.h"
#include "handlers/page_handlers.h"
#include "handlers/page_input.h"
#include "handlers/page_view.h"
#include "http/qr.h"
#include "store/edit.h"
#include "store/links.h"

enum {
    LINKS_PER_PAGE = 25
};

const struct err *page_links(struct call *call)
{
    struct arena *arena = call->arena;
    struct form form;
    struct links links;
    const char *next;

    TRY(page_input(call, &form));
    bool is_everyones = call->owner->admin && !*page_field(call, &form, "mine");
    const struct link_filter filter = {
        .owner_id = is_everyones ? 0 : call->owner->id,
        .search = page_field(call, &form, "q"),
        .tag = page_field(call, &form, "tag"),
        .cursor = page_field(call, &form, "cursor"),
        .limit = LINKS_PER_PAGE,
    };
    TRY(links_list(&call->session, &filter, &links, &next));

    json_object *data = page_data(call, is_everyones ? "All links" : "My links", "links");
    page_view_typed(&form, data);
    page_view_done(&form, data);
    page_view_links(call, links, json_set_array(data, "links"));
    json_set_bool(data, "has_links", links.count > 0);
    json_set_bool(data, "is_filtered", *filter.search || *filter.tag || *filter.cursor);
    json_set_text(data, "filter",
                  arena_printf(arena, "q=%s&tag=%s", text_percent_encode(arena, filter.search, ""),
                               text_percent_encode(arena, filter.tag, "")));
    json_set_text(data, "next", next ? text_percent_encode(arena, next, "") : NULL);
    return page_render(call, 200, "links", data);
}

static json_object *link_data(struct call *call, const char *title, const struct link *link)
{
    json_object *data = page_data(call, title, "links");

    page_view_link(call, link, json_set_object(data, "link"));
    return data;
}

const struct err *page_edit_form(struct call *call)
{
    struct form form;
    struct link link;
    const char *zone;

    TRY(page_link_input(call, &form, &link));
    TRY(page_zone(call, &form, &zone));

    json_object *data = link_data(call, "Edit link", &link);
    json_set_text(data, "zone", zone);
    TRY(page_draft_show(call, &link, zone, data));
    return page_render(call, 200, "edit", data);
}

const struct err *page_edit(struct call *call)
{
    struct form form;
    struct link link;
    struct link edited;
    struct draft draft;

    TRY(page_link_input(call, &form, &link));

    const struct err *err = page_draft_read(call, &form, &draft);
    if (!err)
        err = edit_link(&call->session, call->owner, link.code, &draft, &edited);
    if (err) {
        json_object *data = link_data(call, "Edit link", &link);

        json_set_text(data, "zone", page_zone_name(call, &form));
        return page_refuse(call, "edit", data, &form, err);
    }
    return page_redirect(call, arena_printf(call->arena, "%s&done=saved",
                                            page_link_path(call->arena, "/-/link", link.code)));
}

const struct err *page_delete_form(struct call *call)
{
    struct form form;
    struct link link;

    TRY(page_link_input(call, &form, &link));
    return page_render(call, 200, "delete", link_data(call, "Delete this link?", &link));
}

const struct err *page_delete(struct call *call)
{
    struct form form;
    struct link link;
    const struct err *err = page_link_input(call, &form, &link);

    if (!err)
        err = edit_delete(&call->session, call->owner, link.code);
    /* The second of a double click finds it gone, which is what was asked for. */
    if (err && !err_is(err, ERR_GONE))
        return err;
    return page_redirect(call, "/-/links?done=deleted");
}

static const struct err *send_qr(struct call *call, const char *type,
                                 const struct err *(*draw)(const char *text, struct buf *out))
{
    struct form form;
    struct link link;

    TRY(page_link_input(call, &form, &link));
    call->reply.content_type = type;
    return draw(code_short_url(call->arena, call->config->base_url, link.code), &call->reply.body);
}

const struct err *page_qr_svg(struct call *call)
{
    return send_qr(call, "image/svg+xml", qr_svg);
}

const struct err *page_qr_png(struct call *call)
{
    return send_qr(call, "image/png", qr_png);
}

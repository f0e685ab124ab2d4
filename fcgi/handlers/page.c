#include "handlers/page.h"

#include "handlers/page_frame.h"
#include "handlers/page_view.h"
#include "store/install.h"

json_object *page_data(struct call *call, const char *title, const char *section)
{
    json_object *data = json_keep(call->arena, json_object_new_object());

    json_set_text(data, "page_title", title);
    if (section)
        json_set_bool(json_set_object(data, "in"), section, true);
    return data;
}

/* A page is still worth showing if this cannot be learned. */
static void warn_of_stopped_cron(struct call *call, json_object *data)
{
    moment last;

    if (!install_last_cron(&call->session, &last) && call->session.now - last > CRON_OVERDUE)
        page_view_time(call->arena, json_set_object(data, "cron_stopped"), "since", last);
}

const struct err *page_render(struct call *call, int status, const char *name, json_object *data)
{
    if (call->owner && call->owner->admin)
        warn_of_stopped_cron(call, data);
    page_frame_headers(call, FRAME_SITE, status);
    return page_frame_render(call, FRAME_SITE, name, data);
}

const struct err *page_redirect(struct call *call, const char *path)
{
    reply_redirect(&call->reply, 303,
                   arena_printf(call->arena, "%s%s", call->config->base_path, path));
    return NULL;
}

/* A browser sends at least one of the two headers with a post. Other clients send neither, and no
 * other site can steer them. */
const struct err *page_check_origin(const struct call *call)
{
    const char *site = request_variable(&call->request, "HTTP_SEC_FETCH_SITE");
    const char *origin = request_variable(&call->request, "HTTP_ORIGIN");
    bool is_ours = site ? text_equals(site, "same-origin") || text_equals(site, "none")
                        : !origin || text_equals(origin, call->config->base_origin);

    if (is_ours)
        return NULL;
    return err_new(call->arena, ERR_FORBIDDEN,
                   "This form was sent from another site. Open %s/ and send it from there.",
                   call->config->base_url);
}

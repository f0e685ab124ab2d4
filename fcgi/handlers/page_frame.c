#include "handlers/page_frame.h"

#include <string.h>

#include "handlers/page_static.h"
#include "http/template.h"

#define POLICY                                                                                 \
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; font-src " \
    "'self' data:; base-uri 'none'; frame-ancestors 'none'"

static void describe_site(struct call *call, json_object *site)
{
    const struct config *config = call->config;

    json_set_text(site, "name", config && config->site_name ? config->site_name : "terse");
    if (!config)
        return;
    json_set_text(site, "url", config->base_url);
    json_set_text(site, "address", strstr(config->base_url, "//") + 2);
    json_set_bool(site, "public", config->public);
    json_set_text(site, "style", page_static_path(call, "terse.css"));
    json_set_text(site, "script", page_static_path(call, "terse.js"));
    json_set_text(site, "icon", page_static_path(call, "icon.svg"));
    json_set_text(site, "own_style", page_static_own_style_path(call));
}

static void describe_owner(const struct owner *owner, json_object *me)
{
    json_set_text(me, "name", owner->name);
    json_set_bool(me, "admin", owner->admin);
    json_set_bool(me, "self_made", owner->self_made);
}

const struct err *page_frame_render(struct call *call, enum frame frame, const char *name,
                                    json_object *data)
{
    json_object *common = json_keep(call->arena, json_object_new_object());
    const struct template_scope outer = { common, NULL };
    const struct template_scope scope = { data, &outer };
    struct buf *body = &call->reply.body;

    json_set_text(common, "base", call->config ? call->config->base_path : "");
    json_set_bool(common, "for_visitor", frame != FRAME_SITE);
    describe_site(call, json_set_object(common, "site"));
    if (call->owner)
        describe_owner(call->owner, json_set_object(common, "me"));

    TRY(template_render(body, "parts/top", &scope));
    TRY(template_render(body, name, &scope));
    return template_render(body, "parts/bottom", &scope);
}

void page_frame_headers(struct call *call, enum frame frame, int status)
{
    struct reply *reply = &call->reply;

    reply->status = status;
    reply->content_type = "text/html; charset=utf-8";
    /* Chromium holds every redirect that follows a post to form-action, a destination's own too. */
    reply_header(reply, "Content-Security-Policy",
                 frame == FRAME_GATE ? POLICY : POLICY "; form-action 'self'");
    /* With no-referrer, browsers would send our own posts with "Origin: null". */
    reply_header(reply, "Referrer-Policy", "same-origin");
}

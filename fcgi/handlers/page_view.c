#include "handlers/page_view.h"

#include <inttypes.h>
#include <string.h>

#include "base/timestamp.h"
#include "handlers/page.h"
#include "http/qr.h"

const char *page_count(struct arena *arena, int64_t number)
{
    struct buf out = { .arena = arena };
    const char *digits = arena_printf(arena, "%" PRId64, number);

    for (size_t left = strlen(digits); left > 0; left--) {
        buf_add_char(&out, *digits++);
        if (left > 1 && left % 3 == 1)
            buf_add_char(&out, ',');
    }
    return buf_text(&out);
}

const char *page_link_path(struct arena *arena, const char *path, const char *code)
{
    return arena_printf(arena, "%s?code=%s", path, text_percent_encode(arena, code, ""));
}

void page_view_short_link(const struct call *call, const struct link *link, json_object *view)
{
    json_set_text(view, "code", link->code);
    json_set_text(view, "code_encoded", text_percent_encode(call->arena, link->code, ""));
    json_set_text(view, "short_url",
                  code_short_url(call->arena, call->config->base_url, link->code));
    json_set_bool(view, "has_password", link->has_password);
}

static const char *state_name(const struct link *link, moment now)
{
    static const char *const names[LINK_DELETED + 1] = {
        [LINK_SCHEDULED] = "Scheduled", [LINK_EXPIRED] = "Expired", [LINK_USED_UP] = "Used up",
        [LINK_BLOCKED] = "Blocked",     [LINK_DELETED] = "Deleted",
    };
    enum link_state state = link_state(link, now);

    return state == LINK_BLOCKED && link->disabled ? "Disabled" : names[state];
}

void page_view_time(struct arena *arena, json_object *view, const char *key, moment when)
{
    if (!when)
        return;

    json_object *time = json_set_object(view, key);
    const char *exact = timestamp_format(arena, when - (when % SECOND));

    json_set_text(time, "exact", exact);
    json_set_text(time, "day", timestamp_format_date(arena, when));
    json_set_text(time, "minute", arena_strndup(arena, strchr(exact, 'T') + 1, strlen("12:00")));
}

void page_view_link(const struct call *call, const struct link *link, json_object *view)
{
    struct arena *arena = call->arena;
    json_object *tags = json_set_array(view, "tags");

    page_view_short_link(call, link, view);
    json_set_text(view, "long_url", link->long_url);
    json_set_text(view, "title", link->title);
    json_set_text(view, "state", state_name(link, call->session.now));
    json_set_bool(view, "disabled", link->disabled);
    json_set_text(view, "clicks", page_count(arena, link->clicks));
    json_set_bool(view, "one_click", link->clicks == 1);
    json_set_text(view, "max_clicks", link->max_clicks ? page_count(arena, link->max_clicks) : "");
    json_set_text(view, "used_clicks", page_count(arena, link->used_clicks));
    page_view_time(arena, view, "created", link->created_at);
    page_view_time(arena, view, "starts",
                   link->starts_at > call->session.now ? link->starts_at : 0);
    page_view_time(arena, view, "expires", link->expires_at);
    for (size_t i = 0; i < link->tags.count; i++) {
        json_object *tag = json_add_object(tags);

        json_set_text(tag, "name", link->tags.items[i]);
        json_set_text(tag, "encoded", text_percent_encode(arena, link->tags.items[i], ""));
    }
}

void page_view_links(const struct call *call, struct links links, json_object *list)
{
    for (size_t i = 0; i < links.count; i++)
        page_view_link(call, &links.items[i], json_add_object(list));
}

const struct err *page_view_qr(const struct call *call, const struct link *link, json_object *view)
{
    struct buf svg = { .arena = call->arena };

    TRY(qr_svg(code_short_url(call->arena, call->config->base_url, link->code), &svg));
    json_set_text(view, "qr", buf_text(&svg));
    return NULL;
}

void page_view_done(const struct form *form, json_object *data)
{
    const char *what = form_value(form, "done");

    if (what)
        json_object_object_add(json_set_object(data, "done"), what, json_object_new_boolean(true));
}

void page_view_typed(const struct form *form, json_object *data)
{
    json_object *typed = json_set_object(data, "typed");

    for (size_t i = 0; i < form->count; i++)
        json_object_object_add(typed, form->fields[i].name,
                               json_object_new_string(form->fields[i].value));
}

const char *page_message(struct arena *arena, const struct err *err)
{
    if (!err->field)
        return err->message;

    const char *name = arena_printf(arena, " (%s)", err->field);
    const char *at = strstr(err->message, name);

    if (!at)
        return err->message;
    return arena_printf(arena, "%.*s%s", (int)(at - err->message), err->message, at + strlen(name));
}

void page_view_refusal(struct call *call, const struct err *err, json_object *data)
{
    json_set_text(json_set_object(data, "errors"), err->field ? err->field : "form",
                  page_message(call->arena, err));
    reply_retry_after(&call->reply, err);
}

const struct err *page_refuse(struct call *call, const char *name, json_object *data,
                              const struct form *form, const struct err *err)
{
    if (err_is_ours(err))
        return err;
    page_view_typed(form, data);
    page_view_refusal(call, err, data);
    return page_render(call, err_table[err->kind].status, name, data);
}

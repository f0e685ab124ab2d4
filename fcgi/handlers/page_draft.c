#include "handlers/page_draft.h"

#include <inttypes.h>
#include <string.h>

#include "base/timestamp.h"
#include "handlers/page_input.h"
#include "store/wall_clock.h"

static const char *twin_of(struct arena *arena, const char *name)
{
    return arena_printf(arena, "was_%s", name);
}

static void show_field(struct arena *arena, json_object *typed, const char *name, const char *value)
{
    json_set_text(typed, name, value);
    json_object_object_add(typed, twin_of(arena, name), json_object_new_string(value ? value : ""));
}

static const struct err *show_time(struct call *call, json_object *typed, const char *name,
                                   const char *zone, moment when)
{
    moment reading;

    if (!when)
        return NULL;
    TRY(wall_clock_at(&call->session, zone, when, &reading));
    show_field(call->arena, typed, name,
               arena_printf(call->arena, "%.16s", timestamp_format(call->arena, reading)));
    return NULL;
}

const struct err *page_draft_show(struct call *call, const struct link *link, const char *zone,
                                  json_object *data)
{
    struct arena *arena = call->arena;
    json_object *typed = json_set_object(data, "typed");

    show_field(arena, typed, "longUrl", link->long_url);
    show_field(arena, typed, "title", link->title);
    show_field(arena, typed, "tags", text_join(arena, link->tags, ", "));
    show_field(arena, typed, "forwardQuery", link->forward_query ? "on" : "");
    show_field(arena, typed, "maxClicks",
               link->max_clicks ? arena_printf(arena, "%" PRId64, link->max_clicks) : "");
    TRY(show_time(call, typed, "startsAt", zone, link->starts_at));
    return show_time(call, typed, "expiresAt", zone, link->expires_at);
}

/* NULL if the field is as it was. A cleared checkbox is not sent at all, but its twin is. */
static const char *changed(const struct call *call, const struct form *form, const char *name)
{
    const char *was = form_value(form, twin_of(call->arena, name));
    const char *value = form_value(form, name);

    if (!value)
        value = "";
    return text_equals(value, was ? was : "") ? NULL : value;
}

/* A bare date means `time_of_day` on it. What is no reading of a clock is left to draft_apply. */
static const struct err *read_time(struct call *call, const struct form *form, const char *name,
                                   moment time_of_day, const char **out)
{
    const char *zone;
    moment reading;
    moment when;

    *out = changed(call, form, name);
    if (!*out)
        return NULL;

    enum timestamp_shape shape = timestamp_parse(text_trim(call->arena, *out), &reading);
    if (shape == TIMESTAMP_DATE)
        reading += time_of_day;
    else if (shape != TIMESTAMP_LOCAL)
        return NULL;
    TRY(page_zone(call, form, &zone));
    TRY(wall_clock_moment(&call->session, zone, reading, &when));
    *out = timestamp_format(call->arena, when);
    return NULL;
}

const struct err *page_draft_read(struct call *call, const struct form *form, struct draft *out)
{
    const char *tags = changed(call, form, "tags");

    *out = (struct draft){
        .long_url = changed(call, form, "longUrl"),
        .alias = page_field(call, form, "customAlias"),
        .title = changed(call, form, "title"),
        .password = changed(call, form, "password"),
        .max_clicks = changed(call, form, "maxClicks"),
        .forward_query = changed(call, form, "forwardQuery"),
    };
    if (!*out->alias)
        out->alias = NULL;
    if (!out->password && form_value(form, "removePassword"))
        out->password = "";
    if (tags) {
        struct texts *list = ARENA_NEW(call->arena, struct texts, 1);

        *list = text_split(call->arena, tags, ",");
        out->tags = list;
    }
    TRY(read_time(call, form, "startsAt", 0, &out->starts_at));
    return read_time(call, form, "expiresAt", DAY - SECOND, &out->expires_at);
}

#include "handlers/alert_pages.h"

#include "handlers/alert_api.h"
#include "handlers/page.h"
#include "handlers/page_input.h"
#include "handlers/page_view.h"

static const struct {
    const char *label, *summary, *target_label, *example;
} channel_words[CHANNEL_COUNT] = {
    [CHANNEL_WEBHOOK] = { "Webhook", "Every event as signed JSON, for your own programs.", "URL",
                          "https://example.com/hooks/terse" },
    [CHANNEL_EMAIL] = { "Email", "Plain messages, each with a link to unsubscribe.",
                        "Email address", "name@example.com" },
    [CHANNEL_PUSH] = { "Push", "To your phone or desktop, through an ntfy topic.", "Topic address",
                       "https://ntfy.example.com/my-links" },
    [CHANNEL_SMS] = { "SMS", "Short texts, paid for by this site.", "Phone number",
                      "+1 202 555 0123" },
};

static void describe_channel(enum alert_channel channel, json_object *out)
{
    json_set_text(out, "channel", channel_names[channel]);
    json_set_text(out, "label", channel_words[channel].label);
    json_set_text(out, "summary", channel_words[channel].summary);
    json_set_text(out, "target_label", channel_words[channel].target_label);
    json_set_text(out, "example", channel_words[channel].example);
    json_set_bool(json_set_object(out, "is"), channel_names[channel], true);
}

const struct err *alert_page_list(struct call *call)
{
    json_object *data = page_data(call, "Alerts", "alerts");
    json_object *subscriptions = json_set_array(data, "subscriptions");
    json_object *channels = json_set_array(data, "channels");
    struct subscriptions list;

    TRY(subscription_check_owner(call->arena, call->owner));
    TRY(subscriptions_list(&call->session, call->owner, &list));
    json_set_bool(data, "has_any", list.count > 0);
    for (size_t i = 0; i < list.count; i++) {
        json_object *item = json_add_object(subscriptions);
        alert_describe(call->arena, &list.items[i], item);
        describe_channel(list.items[i].channel, item);
    }
    for (enum alert_channel channel = 0; channel < CHANNEL_COUNT; channel++)
        if (!channel_check(call->arena, call->config, call->owner, channel))
            describe_channel(channel, json_add_object(channels));
    return page_render(call, 200, "alerts", data);
}

/* A browser leaves out what is not ticked, so the form always gives events and `active`. */
static const struct err *read_form(struct call *call, struct subscription_draft *draft)
{
    struct texts *events = ARENA_NEW(call->arena, struct texts, 1);
    bool *active = ARENA_NEW(call->arena, bool, 1);
    struct form form;

    TRY(page_input(call, &form));
    *active = form_find(&form, "active");

    const char *token = form_value(&form, "token");
    *draft = (struct subscription_draft){
        .channel = form_value(&form, "channel"),
        .target = form_value(&form, "target"),
        .token = form_find(&form, "forgetToken") ? ""
                 : text_is_empty(token)          ? NULL
                                                 : token,
        .time_zone = form_value(&form, "timeZone"),
        .quiet_from = form_value(&form, "quietFrom"),
        .quiet_to = form_value(&form, "quietTo"),
        .events = events,
        .active = active,
    };
    for (size_t i = 0; i < form.count; i++)
        if (text_equals(form.fields[i].name, "events"))
            texts_add(call->arena, events, form.fields[i].value);
    return NULL;
}

static struct subscription_draft draft_of(struct arena *arena, const struct subscription *saved)
{
    bool *active = ARENA_NEW(arena, bool, 1);
    bool is_quiet = saved->quiet_from != saved->quiet_to;

    *active = !saved->stopped;
    return (struct subscription_draft){
        .channel = channel_names[saved->channel],
        .target = saved->target,
        .time_zone = saved->target ? saved->time_zone : NULL, /* else the browser's */
        .quiet_from = is_quiet ? subscription_format_time(arena, saved->quiet_from) : NULL,
        .quiet_to = is_quiet ? subscription_format_time(arena, saved->quiet_to) : NULL,
        .events = &saved->events,
        .active = active,
    };
}

static void describe_form(const struct call *call, const struct subscription_draft *draft,
                          json_object *form)
{
    json_object *events = json_set_array(form, "events");

    json_set_text(form, "target", draft->target);
    json_set_text(form, "timeZone", draft->time_zone);
    json_set_text(form, "quietFrom", draft->quiet_from);
    json_set_text(form, "quietTo", draft->quiet_to);
    json_set_bool(form, "active", *draft->active);
    for (const struct event_info *event = event_table; event < event_table + EVENT_TEST; event++) {
        if (event->admins_only && !call->owner->admin)
            continue;
        json_object *item = json_add_object(events);
        json_set_text(item, "name", event->name);
        json_set_text(item, "label", event->label);
        json_set_bool(item, "urgent", event->priority == PRIORITY_URGENT);
        json_set_bool(item, "chosen", texts_contain(*draft->events, event->name));
    }
}

/* `saved` is NULL for a new one. `err` is NULL, or what is wrong with the draft. */
static const struct err *render(struct call *call, const struct subscription *saved,
                                const struct subscription_draft *draft, const struct err *err)
{
    enum alert_channel channel = saved ? saved->channel : channel_named(draft->channel);
    struct form query = { 0 };

    if (err && (!err->field || text_equals(err->field, "channel") || err_is_ours(err)))
        return err;
    json_object *data = page_data(call, channel_words[channel].label, "alerts");
    describe_channel(channel, data);
    describe_form(call, draft, json_set_object(data, "form"));
    if (err)
        page_view_refusal(call, err, data);
    if (saved) {
        TRY(form_add_query(&query, &call->request));
        page_view_done(&query, data);
        alert_describe(call->arena, saved, json_set_object(data, "saved"));
        json_set_text(data, "secret", channel == CHANNEL_WEBHOOK ? saved->secret : NULL);
        TRY(alert_describe_dead_letters(call, saved, data));
    }
    return page_render(call, err ? err_table[err->kind].status : 200, "alert", data);
}

static const struct err *show_again(struct call *call, const struct subscription *subscription,
                                    const char *news)
{
    return page_redirect(call, arena_printf(call->arena, "/-/alerts/%s?done=%s",
                                            param_int(call->arena, subscription->id), news));
}

const struct err *alert_page_new(struct call *call)
{
    struct subscription blank;

    TRY(subscription_begin(call->arena, call->config, call->owner, call->wildcard, &blank));
    struct subscription_draft draft = draft_of(call->arena, &blank);
    return render(call, NULL, &draft, NULL);
}

const struct err *alert_page_add(struct call *call)
{
    struct subscription_draft draft = { 0 };
    struct subscription added;

    TRY(read_form(call, &draft));
    const struct err *err = subscriptions_add(&call->session, call->owner, &draft, &added);
    return err ? render(call, NULL, &draft, err) : show_again(call, &added, "saved");
}

const struct err *alert_page_show(struct call *call)
{
    struct subscription saved;

    TRY(alert_find(call, &saved));
    struct subscription_draft draft = draft_of(call->arena, &saved);
    return render(call, &saved, &draft, NULL);
}

const struct err *alert_page_change(struct call *call)
{
    struct subscription_draft draft = { 0 };
    struct subscription saved, changed;

    TRY(alert_find(call, &saved));
    TRY(read_form(call, &draft));
    const struct err *err =
        subscriptions_change(&call->session, call->owner, call->wildcard, &draft, &changed);
    return err ? render(call, &saved, &draft, err) : show_again(call, &saved, "saved");
}

const struct err *alert_page_remove(struct call *call)
{
    struct subscription saved;

    TRY(alert_find(call, &saved));
    TRY(subscriptions_remove(&call->session, &saved));
    return page_redirect(call, "/-/alerts");
}

const struct err *alert_page_test(struct call *call)
{
    struct subscription saved;

    TRY(alert_find(call, &saved));
    TRY(subscriptions_test(&call->session, &saved));
    return show_again(call, &saved, "queued");
}

const struct err *alert_page_resend(struct call *call)
{
    struct subscription saved;
    struct form form;
    int64_t count;

    TRY(alert_find(call, &saved));
    TRY(page_input(call, &form));
    TRY(subscriptions_resend(&call->session, &saved, form_value(&form, "id"), &count));
    return show_again(call, &saved, "queued");
}

const struct err *alert_page_unsubscribe(struct call *call)
{
    json_object *data = page_data(call, "Unsubscribe", NULL);
    struct subscription subscription;
    const struct err *err = subscriptions_by_token(&call->session, call->wildcard, &subscription);

    if (err && err->kind != ERR_NOT_FOUND)
        return err;
    if (!err && call->request.method == HTTP_POST)
        TRY(subscriptions_remove(&call->session, &subscription));
    else if (!err)
        json_set_text(data, "target", subscription.target);
    return page_render(call, 200, "unsubscribe", data);
}

#include "handlers/alert_api.h"

#include "store/deliveries.h"

enum {
    DEAD_LETTERS_PER_PAGE = 50
};

void alert_describe(struct arena *arena, const struct subscription *subscription, json_object *out)
{
    json_set_int(out, "id", subscription->id);
    json_set_text(out, "channel", channel_names[subscription->channel]);
    json_set_text(out, "target", subscription->target);
    json_set_bool(out, "hasToken", subscription->channel == CHANNEL_PUSH && subscription->secret);
    json_set_texts(out, "events", subscription->events);
    json_set_text(out, "timeZone", subscription->time_zone);
    if (subscription->quiet_from == subscription->quiet_to) {
        json_set(out, "quietHours", NULL);
    } else {
        json_object *hours = json_set_object(out, "quietHours");
        json_set_text(hours, "from", subscription_format_time(arena, subscription->quiet_from));
        json_set_text(hours, "to", subscription_format_time(arena, subscription->quiet_to));
    }
    json_set_bool(out, "active", !subscription->stopped);
    json_set_text(out, "stoppedBecause", subscription->stopped);
    json_set_time(out, "createdAt", subscription->created_at);
    json_set_time(out, "lastDeliveredAt", subscription->delivered_at);
    json_set_text(out, "lastError", subscription->error);
    json_set_int(out, "waiting", subscription->waiting);
    json_set_int(out, "dead", subscription->dead);
}

static void describe_dead_letter(struct arena *arena, const struct delivery *letter,
                                 json_object *out)
{
    struct texts lines = text_split(arena, letter->body, "\n");

    json_set_text(out, "id", letter->message_id);
    json_set_text(out, "type", event_table[letter->kind].name);
    json_set_time(out, "createdAt", letter->created_at);
    json_set_time(out, "failedAt", letter->failed_at);
    json_set_int(out, "attempts", letter->attempts);
    json_set_text(out, "error", letter->error);
    json_set_int(out, "eventCount", letter->event_count);
    json_set(out, "event", json_tokener_parse(lines.items[0]));
}

const struct err *alert_describe_dead_letters(struct call *call,
                                              const struct subscription *subscription,
                                              json_object *out)
{
    struct form query = { 0 };
    struct deliveries letters;
    int64_t before = 0;

    TRY(form_add_query(&query, &call->request));
    const char *cursor = form_value(&query, "cursor");
    if (!text_is_empty(cursor) && !text_to_int(cursor, 1, INT64_MAX, &before))
        return err_new(call->arena, ERR_INVALID, "The cursor must be the `next` of a reply.");
    TRY(deliveries_dead(&call->session, subscription->id, before, DEAD_LETTERS_PER_PAGE + 1,
                        &letters));

    json_object *array = json_set_array(out, "deadLetters");
    for (size_t i = 0; i < letters.count && i < DEAD_LETTERS_PER_PAGE; i++)
        describe_dead_letter(call->arena, &letters.items[i], json_add_object(array));
    json_set_text(out, "next",
                  letters.count > DEAD_LETTERS_PER_PAGE
                      ? param_int(call->arena, letters.items[DEAD_LETTERS_PER_PAGE - 1].id)
                      : NULL);
    return NULL;
}

const struct err *alert_find(struct call *call, struct subscription *out)
{
    return subscriptions_get(&call->session, call->owner, call->wildcard, out);
}

static const struct err *must_be(struct arena *arena, const char *name, const char *what)
{
    return err_in_field(arena, name, err_new(arena, ERR_INVALID, "%s must be %s.", name, what));
}

static const char *string_or_null(json_object *value)
{
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

static const struct err *read_events(struct arena *arena, json_object *value,
                                     struct subscription_draft *draft)
{
    struct texts *events = ARENA_NEW(arena, struct texts, 1);

    if (!json_object_is_type(value, json_type_array))
        return must_be(arena, "events", "a list of names");
    for (size_t i = 0; i < json_object_array_length(value); i++) {
        const char *name = string_or_null(json_object_array_get_idx(value, i));
        if (!name)
            return must_be(arena, "events", "a list of names");
        texts_add(arena, events, name);
    }
    draft->events = events;
    return NULL;
}

static const struct err *read_quiet_hours(struct arena *arena, json_object *value,
                                          struct subscription_draft *draft)
{
    draft->quiet_from = value ? string_or_null(json_object_object_get(value, "from")) : "";
    draft->quiet_to = value ? string_or_null(json_object_object_get(value, "to")) : "";
    if (!draft->quiet_from || !draft->quiet_to || (value && json_object_object_length(value) != 2))
        return must_be(arena, "quietHours",
                       "null, or like {\"from\": \"22:00\", \"to\": \"08:00\"}");
    return NULL;
}

static const struct err *read_field(struct arena *arena, const char *name, json_object *value,
                                    struct subscription_draft *draft)
{
    static const bool truth[] = { false, true };
    const struct {
        const char *name, **text;
    } texts[] = { { "channel", &draft->channel },
                  { "target", &draft->target },
                  { "token", &draft->token },
                  { "timeZone", &draft->time_zone } };

    for (size_t i = 0; i < COUNT(texts); i++) {
        if (text_equals(name, texts[i].name)) {
            *texts[i].text = value ? string_or_null(value) : "";
            return *texts[i].text ? NULL : must_be(arena, name, "a string");
        }
    }
    if (text_equals(name, "events"))
        return value ? read_events(arena, value, draft) : NULL;
    if (text_equals(name, "quietHours"))
        return read_quiet_hours(arena, value, draft);
    if (!text_equals(name, "active"))
        return err_new(arena, ERR_INVALID,
                       "There is no field \"%s\". A subscription has channel, target, token, "
                       "events, timeZone, quietHours and active.",
                       name);
    if (!json_object_is_type(value, json_type_boolean))
        return must_be(arena, name, "true or false");
    draft->active = &truth[json_object_get_boolean(value)];
    return NULL;
}

static const struct err *read_draft(struct call *call, struct subscription_draft *draft)
{
    json_object *body;

    TRY(json_parse_object(call->arena, call->request.body, call->request.body_length, &body));
    for (struct lh_entry *entry = lh_table_head(json_object_get_object(body)); entry;
         entry = lh_entry_next(entry))
        TRY(read_field(call->arena, lh_entry_k(entry), lh_entry_v(entry), draft));
    return NULL;
}

static json_object *new_object(struct call *call)
{
    return json_keep(call->arena, json_object_new_object());
}

static const struct err *reply_subscription(struct call *call, int status,
                                            const struct subscription *subscription)
{
    json_object *reply = new_object(call);

    alert_describe(call->arena, subscription, reply);
    if (status == 201 && subscription->channel == CHANNEL_WEBHOOK)
        json_set_text(reply, "secret", subscription->secret);
    reply_json(&call->reply, status, reply);
    return NULL;
}

const struct err *alert_api_list(struct call *call)
{
    json_object *reply = new_object(call), *array = json_set_array(reply, "subscriptions");
    struct subscriptions list;

    TRY(subscriptions_list(&call->session, call->owner, &list));
    for (size_t i = 0; i < list.count; i++)
        alert_describe(call->arena, &list.items[i], json_add_object(array));
    reply_json(&call->reply, 200, reply);
    return NULL;
}

const struct err *alert_api_add(struct call *call)
{
    struct subscription_draft draft = { 0 };
    struct subscription subscription;

    TRY(read_draft(call, &draft));
    TRY(subscriptions_add(&call->session, call->owner, &draft, &subscription));
    reply_header(&call->reply, "Location",
                 arena_printf(call->arena, "%s/v1/subscriptions/%s", call->config->base_url,
                              param_int(call->arena, subscription.id)));
    return reply_subscription(call, 201, &subscription);
}

const struct err *alert_api_show(struct call *call)
{
    struct subscription subscription;

    TRY(alert_find(call, &subscription));
    return reply_subscription(call, 200, &subscription);
}

const struct err *alert_api_change(struct call *call)
{
    struct subscription_draft draft = { 0 };
    struct subscription subscription;

    TRY(read_draft(call, &draft));
    TRY(subscriptions_change(&call->session, call->owner, call->wildcard, &draft, &subscription));
    return reply_subscription(call, 200, &subscription);
}

const struct err *alert_api_remove(struct call *call)
{
    struct subscription subscription;

    TRY(alert_find(call, &subscription));
    call->reply.status = 204;
    return subscriptions_remove(&call->session, &subscription);
}

static const struct err *reply_queued(struct call *call, int64_t count)
{
    json_object *reply = new_object(call);

    json_set_int(reply, "queued", count);
    reply_json(&call->reply, 202, reply);
    return NULL;
}

const struct err *alert_api_test(struct call *call)
{
    struct subscription subscription;

    TRY(alert_find(call, &subscription));
    TRY(subscriptions_test(&call->session, &subscription));
    return reply_queued(call, 1);
}

const struct err *alert_api_dead_letters(struct call *call)
{
    json_object *reply = new_object(call);
    struct subscription subscription;

    TRY(alert_find(call, &subscription));
    TRY(alert_describe_dead_letters(call, &subscription, reply));
    reply_json(&call->reply, 200, reply);
    return NULL;
}

const struct err *alert_api_resend(struct call *call)
{
    json_object *body = new_object(call);
    struct subscription subscription;
    int64_t count;

    TRY(alert_find(call, &subscription));
    if (call->request.body_length > 0)
        TRY(json_parse_object(call->arena, call->request.body, call->request.body_length, &body));
    const char *id = string_or_null(json_object_object_get(body, "id"));
    if (json_object_object_length(body) != (id ? 1 : 0))
        return err_new(call->arena, ERR_INVALID,
                       "Send {\"id\": \"msg_...\"} for one dead letter, or nothing for all.");
    TRY(subscriptions_resend(&call->session, &subscription, id, &count));
    return reply_queued(call, count);
}

#include "core/subscription.h"

#include <sodium.h>
#include <string.h>

#include "core/destination.h"
#include "core/host.h"

#define DIGITS "0123456789"
#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" DIGITS

enum {
    DEFAULT_QUIET_FROM = 22 * 60,
    DEFAULT_QUIET_TO = 8 * 60,
    MAILBOX_MAX = 64,
    DOMAIN_MAX = 253,
    TOPIC_MAX = 64,
    TOKEN_MAX = 200
};

const char *const channel_names[CHANNEL_COUNT] = { "webhook", "email", "push", "sms" };

enum alert_channel channel_named(const char *name)
{
    enum alert_channel channel = 0;

    while (channel < CHANNEL_COUNT && !text_equals(name, channel_names[channel]))
        channel++;
    return channel;
}

const struct err *channel_check(struct arena *arena, const struct config *config,
                                const struct owner *owner, enum alert_channel channel)
{
    if (channel == CHANNEL_COUNT)
        return err_new(arena, ERR_INVALID, "The channel must be webhook, email, push or sms.");
    if (channel != CHANNEL_SMS)
        return NULL;
    if (!owner->admin)
        return err_new(arena, ERR_FORBIDDEN, "Only admins can get alerts by SMS.");
    if (!config->twilio_account || !config->twilio_token || !config->twilio_from)
        return err_new(arena, ERR_INVALID,
                       "SMS is not set up here. The configuration needs twilio_account, "
                       "twilio_token and twilio_from.");
    return NULL;
}

static bool consists_of(const char *text, size_t length, const char *characters, size_t most)
{
    return length > 0 && length <= most && strspn(text, characters) >= length;
}

static const struct err *check_url(struct arena *arena, const struct config *config,
                                   const char *input, const char **target)
{
    struct destination url;
    struct in6_addr address;

    TRY(destination_parse(arena, input, strlen(input), &url));
    if (address_parse(url.host, &address) && address_is_private(&address) &&
        !address_in_ranges(&address, config->notify_allow))
        return err_new(arena, ERR_INVALID,
                       "%s is a private address. Alerts go there only if the operator lists it in "
                       "notify_allow.",
                       url.host);
    *target = url.location;
    return NULL;
}

static const struct err *check_topic(struct arena *arena, const struct config *config,
                                     const char *input, const char **target)
{
    const char *location = "";

    TRY(check_url(arena, config, input, &location));
    const char *url = arena_strndup(arena, location, strcspn(location, "?#"));
    const char *topic = strrchr(url, '/') + 1;
    if (topic == strstr(url, "//") + 2 ||
        !consists_of(topic, strlen(topic), ALPHANUMERIC "-_", TOPIC_MAX))
        return err_new(arena, ERR_INVALID,
                       "Give the whole address of an ntfy topic, such as "
                       "https://ntfy.example.com/my-links.");
    *target = location;
    return NULL;
}

/* The address goes into headers and a command line, so it has no quoted part, and nothing that
 * a mailer reads as a program, a file or a route. */
static const struct err *check_email(struct arena *arena, const struct config *config,
                                     const char *input, const char **target)
{
    const char *at = strchr(input, '@');
    const char *domain;

    (void)config;
    if (!at || input[0] == '-' ||
        !consists_of(input, (size_t)(at - input), ALPHANUMERIC ".-_+'=&#", MAILBOX_MAX) ||
        host_parse(arena, at + 1, strlen(at + 1), &domain) ||
        !consists_of(domain, strlen(domain), ALPHANUMERIC ".-", DOMAIN_MAX))
        return err_new(arena, ERR_INVALID, "Give one email address, such as name@example.com.");
    *target = arena_printf(arena, "%.*s@%s", (int)(at - input), input, domain);
    return NULL;
}

static const struct err *check_phone(struct arena *arena, const struct config *config,
                                     const char *input, const char **target)
{
    const char *number = text_join(arena, text_split(arena, input, " -.()"), "");
    size_t length = strlen(number);

    (void)config;
    if (number[0] != '+' || length < 8 || number[1] == '0' || strstr(input, "(0)") ||
        !consists_of(number + 1, length - 1, DIGITS, 15))
        return err_new(arena, ERR_INVALID,
                       "Give the number as dialled from abroad, such as +1 202 555 0123.");
    *target = number;
    return NULL;
}

static const struct err *set_target(struct arena *arena, const struct config *config,
                                    const char *input, struct subscription *subscription)
{
    static const struct err *(*const checks[CHANNEL_COUNT])(struct arena *, const struct config *,
                                                            const char *, const char **) = {
        [CHANNEL_WEBHOOK] = check_url,
        [CHANNEL_EMAIL] = check_email,
        [CHANNEL_PUSH] = check_topic,
        [CHANNEL_SMS] = check_phone,
    };
    const char *text = text_trim(arena, input ? input : "");

    if (!*text)
        return err_new(arena, ERR_INVALID, "Say where the alerts should go: target is required.");
    return checks[subscription->channel](arena, config, text, &subscription->target);
}

static const struct err *set_token(struct arena *arena, const char *input,
                                   struct subscription *subscription)
{
    const char *token = text_trim(arena, input);

    if (subscription->channel != CHANNEL_PUSH)
        return *token ? err_new(arena, ERR_INVALID, "Only the push channel takes a token.") : NULL;
    if (*token && !consists_of(token, strlen(token), ALPHANUMERIC "-._~+/=", TOKEN_MAX))
        return err_new(arena, ERR_INVALID, "This is no ntfy access token. They begin with tk_.");
    subscription->secret = *token ? token : NULL;
    return NULL;
}

static const struct err *set_events(struct arena *arena, const struct owner *owner,
                                    struct texts names, struct subscription *subscription)
{
    struct texts known = { 0 }, chosen = { 0 };

    for (const struct event_info *event = event_table; event < event_table + EVENT_TEST; event++) {
        texts_add(arena, &known, event->name);
        if (!texts_contain(names, event->name))
            continue;
        if (event->admins_only && !owner->admin)
            return err_new(arena, ERR_FORBIDDEN, "Only admins can subscribe to %s.", event->name);
        texts_add(arena, &chosen, event->name);
    }
    for (size_t i = 0; i < names.count; i++)
        if (!texts_contain(known, names.items[i]))
            return err_new(arena, ERR_INVALID, "There is no event \"%s\". Choose from %s.",
                           names.items[i], text_join(arena, known, ", "));
    if (chosen.count == 0)
        return err_new(arena, ERR_INVALID, "Choose at least one event.");
    subscription->events = chosen;
    return NULL;
}

static bool parse_time(struct arena *arena, const char *text, int64_t *minutes)
{
    struct texts parts = text_split(arena, text ? text : "", ":");
    int64_t hour, minute;

    if (parts.count != 2 || strlen(parts.items[1]) != 2 ||
        !text_to_int(parts.items[0], 0, 23, &hour) || !text_to_int(parts.items[1], 0, 59, &minute))
        return false;
    *minutes = hour * 60 + minute;
    return true;
}

const char *subscription_format_time(struct arena *arena, int64_t minutes)
{
    return arena_printf(arena, "%02d:%02d", (int)(minutes / 60), (int)(minutes % 60));
}

static const struct err *set_quiet_hours(struct arena *arena, const char *from, const char *to,
                                         struct subscription *subscription)
{
    if (text_is_empty(from) && text_is_empty(to)) {
        subscription->quiet_from = subscription->quiet_to = 0;
        return NULL;
    }
    if (subscription->channel == CHANNEL_WEBHOOK)
        return err_new(arena, ERR_INVALID, "A webhook has no quiet hours.");
    if (!parse_time(arena, from, &subscription->quiet_from) ||
        !parse_time(arena, to, &subscription->quiet_to))
        return err_new(arena, ERR_INVALID,
                       "Quiet hours need a start and an end, such as 22:00 and 08:00.");
    return NULL;
}

static const char *new_webhook_secret(struct arena *arena)
{
    uint8_t key[WEBHOOK_KEY_SIZE];
    char text[sodium_base64_ENCODED_LEN(WEBHOOK_KEY_SIZE, sodium_base64_VARIANT_ORIGINAL)];

    randombytes_buf(key, sizeof key);
    sodium_bin2base64(text, sizeof text, key, sizeof key, sodium_base64_VARIANT_ORIGINAL);
    return arena_printf(arena, WEBHOOK_SECRET_PREFIX "%s", text);
}

const struct err *subscription_check_owner(struct arena *arena, const struct owner *owner)
{
    if (owner->self_made)
        return err_new(arena, ERR_FORBIDDEN, "Alerts need a key issued by this site's operator.");
    return NULL;
}

const struct err *subscription_begin(struct arena *arena, const struct config *config,
                                     const struct owner *owner, const char *channel,
                                     struct subscription *out)
{
    *out = (struct subscription){ .owner_id = owner->id,
                                  .channel = channel_named(channel),
                                  .time_zone = "UTC" };
    TRY(subscription_check_owner(arena, owner));
    TRY(err_in_field(arena, "channel", channel_check(arena, config, owner, out->channel)));

    for (const struct event_info *event = event_table; event < event_table + EVENT_TEST; event++)
        if (event->priority != PRIORITY_LOW && (owner->admin || !event->admins_only))
            texts_add(arena, &out->events, event->name);
    if (out->channel == CHANNEL_WEBHOOK) {
        out->secret = new_webhook_secret(arena);
    } else {
        out->quiet_from = DEFAULT_QUIET_FROM;
        out->quiet_to = DEFAULT_QUIET_TO;
    }
    return NULL;
}

const struct err *subscription_apply(struct arena *arena, const struct config *config,
                                     const struct owner *owner,
                                     const struct subscription_draft *draft,
                                     struct subscription *subscription)
{
    const char *old_target = subscription->target;

    if (draft->channel && channel_named(draft->channel) != subscription->channel)
        return err_in_field(
            arena, "channel",
            err_new(arena, ERR_INVALID, "The channel cannot change. Add another subscription."));
    if (draft->target || !old_target)
        TRY(err_in_field(arena, "target", set_target(arena, config, draft->target, subscription)));
    /* A token belongs to its mailbox or topic, and must not follow the target elsewhere. */
    if (subscription->channel != CHANNEL_WEBHOOK && !text_equals(old_target, subscription->target))
        subscription->secret = subscription->channel == CHANNEL_EMAIL ? owner_new_key(arena) : NULL;
    if (draft->token)
        TRY(err_in_field(arena, "token", set_token(arena, draft->token, subscription)));
    if (draft->events)
        TRY(err_in_field(arena, "events", set_events(arena, owner, *draft->events, subscription)));
    if (draft->quiet_from || draft->quiet_to)
        TRY(err_in_field(arena, "quietHours",
                         set_quiet_hours(arena, draft->quiet_from, draft->quiet_to, subscription)));
    if (!text_is_empty(draft->time_zone))
        subscription->time_zone = text_trim(arena, draft->time_zone);
    if (draft->active && *draft->active)
        subscription->stopped = NULL;
    else if (draft->active && !subscription->stopped)
        subscription->stopped = "Turned off by its owner";
    return NULL;
}

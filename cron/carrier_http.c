/* The channels that are one HTTP request: webhooks, ntfy and Twilio. */
#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#include "base/json.h"
#include "carrier.h"
#include "wording.h"

enum {
    PUSH_TEXT_MAX = 4000, /* ntfy turns a text over 4,096 bytes into an attachment */
    SMS_TEXT_MAX = 320,   /* Twilio takes 1,600 characters, and charges for each 153 */
    TWILIO_UNSUBSCRIBED = 21610,
    TWILIO_QUEUE_FULL = 21611
};

static struct outcome judge_status(struct attempt *attempt, const struct err *err,
                                   const struct outbound_reply *reply)
{
    if (err)
        return (struct outcome){ err->kind == ERR_FORBIDDEN ? VERDICT_REFUSED : VERDICT_FAILED,
                                 err->message, 0 };
    if (reply->status / 100 == 2)
        return (struct outcome){ .verdict = VERDICT_DELIVERED };
    return (struct outcome){
        .verdict = reply->status == 429 ? VERDICT_THROTTLED : VERDICT_FAILED,
        .error = arena_printf(&attempt->arena, "The receiver answered %d%s", reply->status,
                              reply->status / 100 == 3 ? ", and redirects are not followed" : ""),
        .retry_after = reply->retry_after,
    };
}

/* ntfy and Twilio answer 4xx to what they would refuse again. */
static struct outcome judge_service(struct attempt *attempt, const struct err *err,
                                    const struct outbound_reply *reply)
{
    struct outcome outcome = judge_status(attempt, err, reply);

    if (!err && reply->status / 100 == 4 && reply->status != 408 && reply->status != 429)
        outcome.verdict = VERDICT_REFUSED;
    return outcome;
}

/* Standard Webhooks: an HMAC-SHA256 of "id.timestamp.body". */
static const char *sign(struct arena *arena, const char *secret, const char *content)
{
    const char *encoded_key = secret + strlen(WEBHOOK_SECRET_PREFIX);
    uint8_t key[WEBHOOK_KEY_SIZE] = { 0 }, mac[crypto_auth_hmacsha256_BYTES];
    size_t size = sodium_base64_ENCODED_LEN(sizeof mac, sodium_base64_VARIANT_ORIGINAL);

    sodium_base642bin(key, sizeof key, encoded_key, strlen(encoded_key), NULL, NULL, NULL,
                      sodium_base64_VARIANT_ORIGINAL);
    crypto_auth_hmacsha256(mac, (const uint8_t *)content, strlen(content), key);
    return sodium_bin2base64(arena_alloc(arena, size), size, mac, sizeof mac,
                             sodium_base64_VARIANT_ORIGINAL);
}

static const struct err *start_webhook(struct attempt *attempt,
                                       const struct subscription *subscription)
{
    struct arena *arena = &attempt->arena;
    const struct delivery *delivery = &attempt->delivery;
    int64_t timestamp = clock_now() / SECOND;
    const char *content =
        arena_printf(arena, "%s.%" PRId64 ".%s", delivery->message_id, timestamp, delivery->body);
    const char *headers[] = {
        "Content-Type: application/json",
        arena_printf(arena, "webhook-id: %s", delivery->message_id),
        arena_printf(arena, "webhook-timestamp: %" PRId64, timestamp),
        arena_printf(arena, "webhook-signature: v1,%s", sign(arena, subscription->secret, content)),
    };
    const struct outbound_request request = {
        .url = subscription->target,
        .headers = { headers, COUNT(headers) },
        .body = delivery->body,
        .guard = &attempt->config->notify_allow,
    };

    attempt->outbound = outbound_prepare(arena, &request);
    return NULL;
}

static struct outcome judge_webhook(struct attempt *attempt, const struct err *err,
                                    const struct outbound_reply *reply)
{
    struct outcome outcome = judge_status(attempt, err, reply);

    if (!err && reply->status == 410)
        outcome.verdict = VERDICT_GONE;
    return outcome;
}

static const struct err *start_push(struct attempt *attempt,
                                    const struct subscription *subscription)
{
    static const char *const priorities[] = {
        [PRIORITY_URGENT] = "Priority: 5",
        [PRIORITY_NORMAL] = "Priority: 3",
        [PRIORITY_LOW] = "Priority: 2",
    };
    struct arena *arena = &attempt->arena;
    const struct delivery *delivery = &attempt->delivery;
    struct outbound_request request = {
        .url = subscription->target,
        .body = wording_text(arena, delivery, PUSH_TEXT_MAX),
        .guard = &attempt->config->notify_allow,
    };

    texts_add(arena, &request.headers, "Content-Type: text/plain; charset=utf-8");
    texts_add(arena, &request.headers, priorities[event_table[delivery->kind].priority]);
    texts_add(arena, &request.headers,
              arena_printf(arena, "Title: %s", wording_subject(arena, delivery)));
    if (subscription->secret)
        texts_add(arena, &request.headers,
                  arena_printf(arena, "Authorization: Bearer %s", subscription->secret));
    attempt->outbound = outbound_prepare(arena, &request);
    return NULL;
}

static const struct err *start_sms(struct attempt *attempt, const struct subscription *subscription)
{
    struct arena *arena = &attempt->arena;
    const struct config *config = attempt->config;

    TRY(channel_check(arena, config, &(struct owner){ .admin = true }, CHANNEL_SMS));

    const char *text = arena_printf(arena, "%s\n%s", event_table[attempt->delivery.kind].label,
                                    wording_text(arena, &attempt->delivery, SMS_TEXT_MAX));
    const struct outbound_request request = {
        .url = arena_printf(arena, "%s/2010-04-01/Accounts/%s/Messages.json", config->twilio_api,
                            text_percent_encode(arena, config->twilio_account, "")),
        .user = config->twilio_account,
        .password = config->twilio_token,
        .body = arena_printf(
            arena, "To=%s&%s=%s&Body=%s", text_percent_encode(arena, subscription->target, ""),
            text_starts_with(config->twilio_from, "MG") ? "MessagingServiceSid" : "From",
            text_percent_encode(arena, config->twilio_from, ""),
            text_percent_encode(arena, text_trim(arena, text), "")),
    };

    attempt->outbound = outbound_prepare(arena, &request);
    return NULL;
}

static struct outcome judge_sms(struct attempt *attempt, const struct err *err,
                                const struct outbound_reply *reply)
{
    struct outcome outcome = judge_service(attempt, err, reply);
    json_object *problem;

    if (err || outcome.verdict == VERDICT_DELIVERED ||
        json_parse_object(&attempt->arena, reply->body, strlen(reply->body), &problem))
        return outcome;

    int code = json_object_get_int(json_object_object_get(problem, "code"));
    outcome.error = arena_printf(&attempt->arena, "%s (Twilio error %d)", outcome.error, code);
    if (code == TWILIO_UNSUBSCRIBED)
        outcome.verdict = VERDICT_GONE;
    if (code == TWILIO_QUEUE_FULL)
        outcome.verdict = VERDICT_THROTTLED;
    return outcome;
}

const struct carrier webhook_carrier = { start_webhook, judge_webhook };
const struct carrier push_carrier = { start_push, judge_service };
const struct carrier sms_carrier = { start_sms, judge_sms };

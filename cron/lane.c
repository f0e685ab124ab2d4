#include "lane.h"

#include <sys/param.h>

#include "sendmail.h"

enum {
    QUEUE_MAX = 500,
    QUEUE_LIFE = 500, /* milliseconds, after which urgent messages may be waiting */
    CHILD_TIMEOUT = 30000,
    CROWDED_ATTEMPTS = 256 /* from here on each lane gets just one, to stay within open files */
};

static const struct carrier *const carriers[CHANNEL_COUNT] = {
    [CHANNEL_WEBHOOK] = &webhook_carrier,
    [CHANNEL_EMAIL] = &email_carrier,
    [CHANNEL_PUSH] = &push_carrier,
    [CHANNEL_SMS] = &sms_carrier,
};

void lane_set_subscription(struct lane *lane, const struct subscription *subscription)
{
    struct arena *arena = &lane->subscription_arena;

    arena_free(arena);
    lane->subscription = (struct subscription){
        .id = subscription->id,
        .channel = subscription->channel,
        .target = arena_strdup(arena, subscription->target),
        .secret = subscription->secret ? arena_strdup(arena, subscription->secret) : NULL,
    };
}

static struct delivery copy_delivery(struct arena *arena, struct delivery delivery)
{
    delivery.message_id = arena_strdup(arena, delivery.message_id);
    delivery.body = arena_strdup(arena, delivery.body);
    delivery.error = NULL;
    return delivery;
}

/* People get one message at a time, because each bears on whether the next may go. */
static bool is_for_people(const struct lane *lane)
{
    return lane->subscription.channel != CHANNEL_WEBHOOK;
}

static bool has_room(const struct lane *lane)
{
    if (lane->busy == 0)
        return true;
    return !is_for_people(lane) && lane->busy < LANE_WIDTH &&
           lane->road->attempts < CROWDED_ATTEMPTS;
}

static void free_slot(struct slot *slot)
{
    struct road *road = slot->lane->road;

    if (slot->attempt.outbound)
        curl_multi_remove_handle(road->transfers, slot->attempt.outbound->handle);
    if (slot->attempt.child)
        road->children--;
    road->attempts--;
    slot->lane->busy--;
    arena_free(&slot->attempt.arena);
    *slot = (struct slot){ 0 };
}

static void end_attempt(struct slot *slot, struct outcome outcome)
{
    deliveries_note(&slot->lane->ledger, &slot->attempt.delivery, outcome);
    if (outcome.verdict == VERDICT_THROTTLED || outcome.verdict == VERDICT_GONE)
        slot->lane->is_closing = true;
    free_slot(slot);
}

static void start_attempt(struct lane *lane, const struct delivery *delivery)
{
    struct slot *slot = lane->slots;

    while (slot->attempt.carrier)
        slot++;
    *slot = (struct slot){ .lane = lane, .started_at = clock_ticks() };
    lane->busy++;
    lane->road->attempts++;

    struct attempt *attempt = &slot->attempt;
    attempt->config = lane->road->session->config;
    attempt->carrier = carriers[lane->subscription.channel];
    attempt->delivery = copy_delivery(&attempt->arena, *delivery);

    const struct err *err = attempt->carrier->start(attempt, &lane->subscription);
    if (err) {
        end_attempt(slot, (struct outcome){ VERDICT_FAILED, err->message, 0 });
    } else if (attempt->child) {
        lane->road->children++;
    } else {
        curl_easy_setopt(attempt->outbound->handle, CURLOPT_PRIVATE, slot);
        CURLMcode fault = curl_multi_add_handle(lane->road->transfers, attempt->outbound->handle);
        if (fault)
            end_attempt(slot, (struct outcome){ VERDICT_FAILED, curl_multi_strerror(fault), 0 });
    }
}

void lane_transfer_ended(CURL *handle, CURLcode result)
{
    struct slot *slot;
    struct outbound_reply reply;

    curl_easy_getinfo(handle, CURLINFO_PRIVATE, &slot);
    const struct err *err = outbound_finish(slot->attempt.outbound, result, &reply);
    end_attempt(slot, slot->attempt.carrier->judge(&slot->attempt, err, &reply));
}

/* Only a lane for people has a child, so it is in the first slot. */
static bool reap_child(struct lane *lane, bool give_up, struct outcome *outcome)
{
    struct slot *slot = lane->slots;

    return slot->attempt.child &&
           sendmail_finish(&slot->attempt.arena, slot->attempt.child,
                           give_up || clock_ticks() - slot->started_at > CHILD_TIMEOUT, outcome);
}

/* Drops the rest of the queue, and takes about as many as this receiver gets through. */
static const struct err *refill(struct lane *lane)
{
    struct session *session = lane->road->session;
    size_t most = is_for_people(lane) ? 1 : MIN(LANE_WIDTH + 4 * lane->next, QUEUE_MAX);
    struct texts under_way = { 0 };
    struct deliveries due;

    TRY(deliveries_settle(session, lane->subscription.id, &lane->ledger));
    arena_free(&lane->queue_arena);
    lane->queue.count = lane->next = 0;
    lane->has_more = !lane->is_closing;
    lane->filled_at = clock_ticks();
    if (lane->is_closing || !has_room(lane))
        return NULL;

    for (const struct slot *slot = lane->slots; slot < lane->slots + LANE_WIDTH; slot++)
        if (slot->attempt.carrier)
            texts_add(session->arena, &under_way,
                      param_int(session->arena, slot->attempt.delivery.id));
    TRY(deliveries_due(session, &lane->subscription, under_way, (int64_t)most, &due));

    lane->has_more = due.count == most;
    lane->queue.items = ARENA_NEW(&lane->queue_arena, struct delivery, due.count);
    for (; lane->queue.count < due.count; lane->queue.count++)
        lane->queue.items[lane->queue.count] =
            copy_delivery(&lane->queue_arena, due.items[lane->queue.count]);
    return NULL;
}

const struct err *lane_advance(struct lane *lane)
{
    struct outcome outcome;

    if (reap_child(lane, false, &outcome))
        end_attempt(lane->slots, outcome);

    bool is_empty = lane->is_closing || lane->next == lane->queue.count;
    if (clock_ticks() - lane->filled_at >= QUEUE_LIFE ||
        (is_empty && (lane->busy == 0 || (lane->has_more && has_room(lane)))))
        TRY(refill(lane));

    while (!lane->is_closing && lane->next < lane->queue.count && has_room(lane))
        start_attempt(lane, &lane->queue.items[lane->next++]);
    return NULL;
}

void lane_abandon(struct lane *lane)
{
    struct outcome ignored;

    reap_child(lane, true, &ignored);
    for (struct slot *slot = lane->slots; slot < lane->slots + LANE_WIDTH; slot++)
        if (slot->attempt.carrier)
            free_slot(slot);
    arena_free(&lane->subscription_arena);
    arena_free(&lane->queue_arena);
    arena_free(&lane->ledger.arena);
    *lane = (struct lane){ 0 };
}

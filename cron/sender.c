#include "sender.h"

#include <sodium.h>
#include <stdlib.h>

#include "lane.h"

enum {
    LANES_MAX = 256,
    LEASE_INTERVAL = 500, /* milliseconds, like the rest */
    STOP_GRACE = 2000,
    TRANSFER_POLL = 100,
    CHILD_POLL = 10 /* a child's end wakes nobody */
};

struct sender {
    struct road road;
    int64_t id;
    bool is_closing;
    int64_t leased_at;
    struct lane *lanes[LANES_MAX];
    size_t lane_count;
};

static struct lane *lane_for(struct sender *sender, int64_t subscription_id)
{
    for (size_t i = 0; i < sender->lane_count; i++)
        if (sender->lanes[i]->subscription.id == subscription_id)
            return sender->lanes[i];

    struct lane *lane = sender->lane_count < LANES_MAX ? calloc(1, sizeof *lane) : NULL;
    if (lane) {
        lane->road = &sender->road;
        sender->lanes[sender->lane_count++] = lane;
    }
    return lane;
}

static bool includes(struct subscriptions list, int64_t id)
{
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].id == id)
            return true;
    return false;
}

/* Opens a lane for each new lease, and closes those whose subscription is no longer ours. */
static const struct err *renew_leases(struct sender *sender)
{
    struct session *session = sender->road.session;
    struct texts held = { 0 };
    struct subscriptions leased;

    for (size_t i = 0; i < sender->lane_count; i++)
        texts_add(session->arena, &held,
                  param_int(session->arena, sender->lanes[i]->subscription.id));
    sender->leased_at = clock_ticks();
    TRY(deliveries_lease(session, sender->id, held,
                         sender->is_closing ? (int64_t)held.count : LANES_MAX, &leased));

    for (size_t i = 0; i < sender->lane_count; i++)
        if (!includes(leased, sender->lanes[i]->subscription.id))
            sender->lanes[i]->is_closing = true;
    for (size_t i = 0; i < leased.count; i++) {
        struct lane *lane = lane_for(sender, leased.items[i].id);
        if (lane)
            lane_set_subscription(lane, &leased.items[i]);
    }
    return NULL;
}

/* With `tidy`, it first records the lane's outcomes and frees its subscription for others. */
static const struct err *remove_lane(struct sender *sender, size_t index, bool tidy)
{
    struct lane *lane = sender->lanes[index];
    const struct err *err = NULL;

    if (tidy)
        err = deliveries_settle(sender->road.session, lane->subscription.id, &lane->ledger);
    if (tidy && !err)
        err = deliveries_release(sender->road.session, sender->id, lane->subscription.id);
    lane_abandon(lane);
    free(lane);
    sender->lanes[index] = sender->lanes[--sender->lane_count];
    return err;
}

static const struct err *advance_lanes(struct sender *sender)
{
    for (size_t i = sender->lane_count; i-- > 0;) {
        struct lane *lane = sender->lanes[i];

        lane->is_closing |= sender->is_closing;
        TRY(lane_advance(lane));
        if (lane->busy == 0)
            TRY(remove_lane(sender, i, true));
    }
    return NULL;
}

static void move_transfers(struct road *road)
{
    size_t under_way = road->attempts;
    int count;

    curl_multi_perform(road->transfers, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(road->transfers, &count));)
        lane_transfer_ended(message->easy_handle, message->data.result);
    if (under_way > 0 && road->attempts == under_way)
        curl_multi_poll(road->transfers, NULL, 0, road->children ? CHILD_POLL : TRANSFER_POLL,
                        NULL);
}

static const struct err *serve(struct sender *sender, int64_t until, const atomic_bool *stop)
{
    struct arena *arena = sender->road.session->arena;
    int64_t give_up_at = INT64_MAX;

    for (int64_t now = clock_ticks(); now < give_up_at; now = clock_ticks()) {
        struct arena mark = *arena;

        if (*stop && give_up_at == INT64_MAX)
            give_up_at = now + STOP_GRACE;
        sender->is_closing = *stop || now >= until;
        if (sender->lane_count == 0 || now - sender->leased_at >= LEASE_INTERVAL)
            TRY(renew_leases(sender));
        if (sender->lane_count == 0)
            break;
        TRY(advance_lanes(sender));
        arena_rewind(arena, mark);
        move_transfers(&sender->road);
    }
    return NULL;
}

const struct err *sender_run(struct session *session, int64_t until, const atomic_bool *stop)
{
    struct sender sender = { .road = { .session = session, .transfers = outbound_multi() } };

    randombytes_buf(&sender.id, sizeof sender.id);
    const struct err *err = serve(&sender, until, stop);
    while (sender.lane_count > 0) {
        const struct err *untidy = remove_lane(&sender, 0, !err);
        err = err ? err : untidy;
    }
    curl_multi_cleanup(sender.road.transfers);
    return err;
}

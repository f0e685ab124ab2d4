/* A leased subscription's messages on their way. Each subscription has a lane of its own, so a
 * slow receiver holds up nobody else. */
#pragma once

#include "carrier.h"

enum {
    LANE_WIDTH = 16 /* attempts at once, to a webhook */
};

/* What the lanes of one sender share. */
struct road {
    struct session *session;
    CURLM *transfers;
    size_t attempts, children; /* under way */
};

/* A slot is free while its attempt has no carrier. */
struct slot {
    struct attempt attempt;
    struct lane *lane;
    int64_t started_at;
};

struct lane {
    struct road *road;
    struct arena subscription_arena;
    struct subscription subscription; /* only what carriers need */
    bool is_closing;                  /* it starts nothing more */

    struct arena queue_arena;
    struct deliveries queue;
    size_t next;
    bool has_more; /* than the queue took */
    int64_t filled_at;

    struct slot slots[LANE_WIDTH];
    size_t busy;
    struct ledger ledger;
};

/* Takes a copy, for a zeroed lane or to bring an open one up to date. */
void lane_set_subscription(struct lane *lane, const struct subscription *subscription);

/* Records what has ended and starts what it can. Afterwards, a lane that is not `busy` is done. */
const struct err *lane_advance(struct lane *lane);

/* For a transfer of any lane that libcurl reports as ended. */
void lane_transfer_ended(CURL *handle, CURLcode result);

/* Frees and zeroes it. What is under way is dropped, and stays due. */
void lane_abandon(struct lane *lane);

/* The two threads that work between requests: one follows the change log and tends the files, the
 * other ships clicks. Of a host's processes, only one does each round. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "store/store.h"

struct keeper {
    struct store *store;
    pthread_t follower, shipper;
    atomic_bool is_stopping;
    _Atomic int64_t kept_at; /* when the follower last ended a round */
};

bool keeper_start(struct keeper *keeper, struct store *store);

/* Ships what is left if there is time. False if a thread is still at work at the deadline. */
bool keeper_stop(struct keeper *keeper, int64_t deadline);

/* A bounded queue, and the threads that empty it. They start only as they are needed. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LANE_BATCH_MAX = 128
};

struct lane {
    size_t capacity, most_threads, batch; /* `serve` is given up to `batch` items at a time */
    void (*serve)(void **items, size_t count);

    pthread_mutex_t lock;
    pthread_cond_t has_items;
    void **items;
    size_t first, count;
    pthread_t *threads;
    size_t thread_count, idle_count;
    bool is_closing;
};

/* Takes a lane whose first four fields are set. */
void lane_open(struct lane *lane);

/* False if the lane is full. */
bool lane_offer(struct lane *lane, void *item);

/* Lets the threads empty the lane and end. False if one is still at work at the deadline. */
bool lane_close(struct lane *lane, int64_t deadline);

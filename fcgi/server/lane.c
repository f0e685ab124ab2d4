#include "server/lane.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/thread.h"

void lane_open(struct lane *lane)
{
    pthread_mutex_init(&lane->lock, NULL);
    pthread_cond_init(&lane->has_items, NULL);
    lane->items = calloc(lane->capacity, sizeof *lane->items);
    lane->threads = calloc(lane->most_threads, sizeof *lane->threads);
    if (!lane->items || !lane->threads)
        abort();
}

/* Waits for items; none means that the lane is closed. */
static size_t take(struct lane *lane, void **items)
{
    size_t count = 0;

    pthread_mutex_lock(&lane->lock);
    lane->idle_count++;
    while (lane->count == 0 && !lane->is_closing)
        pthread_cond_wait(&lane->has_items, &lane->lock);
    lane->idle_count--;
    for (; count < lane->batch && lane->count > 0; lane->count--) {
        items[count++] = lane->items[lane->first];
        lane->first = (lane->first + 1) % lane->capacity;
    }
    pthread_mutex_unlock(&lane->lock);
    return count;
}

static void *work(void *argument)
{
    struct lane *lane = argument;
    void *items[LANE_BATCH_MAX];

    for (size_t count; (count = take(lane, items)) > 0;)
        lane->serve(items, count);
    return NULL;
}

bool lane_offer(struct lane *lane, void *item)
{
    pthread_mutex_lock(&lane->lock);
    if (!lane->is_closing && lane->count >= lane->idle_count &&
        lane->thread_count < lane->most_threads &&
        thread_start(&lane->threads[lane->thread_count], work, lane))
        lane->thread_count++;

    bool is_taken = !lane->is_closing && lane->count < lane->capacity && lane->thread_count > 0;
    if (is_taken)
        lane->items[(lane->first + lane->count++) % lane->capacity] = item;
    pthread_mutex_unlock(&lane->lock);
    pthread_cond_signal(&lane->has_items);
    return is_taken;
}

bool lane_close(struct lane *lane, int64_t deadline)
{
    pthread_mutex_lock(&lane->lock);
    lane->is_closing = true;
    pthread_cond_broadcast(&lane->has_items);
    pthread_mutex_unlock(&lane->lock);

    for (size_t i = 0; i < lane->thread_count; i++)
        if (!thread_join(lane->threads[i], deadline))
            return false;
    free(lane->items);
    free(lane->threads);
    return true;
}

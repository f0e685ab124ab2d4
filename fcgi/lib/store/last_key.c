#include "store/last_key.h"

#include <pthread.h>
#include <sodium.h>
#include <string.h>

#include "base/clock.h"

enum {
    QUEUES = 16,
    TURN_PATIENCE = 20
};

struct last_key {
    pthread_mutex_t turns[QUEUES];
    pthread_mutex_t lock;
    uint8_t hash[KEY_HASH_SIZE];
    int64_t asked_at;
    struct owner owner;
    struct arena names;
};

static void release(void *last)
{
    arena_free(&((struct last_key *)last)->names);
}

struct last_key *last_key_open(struct arena *arena)
{
    struct last_key *last = ARENA_NEW(arena, struct last_key, 1);

    for (size_t i = 0; i < QUEUES; i++)
        pthread_mutex_init(&last->turns[i], NULL);
    pthread_mutex_init(&last->lock, NULL);
    arena_defer(arena, release, last);
    return last;
}

bool last_key_take_turn(struct last_key *last, const uint8_t hash[static KEY_HASH_SIZE])
{
    struct timespec until = clock_lock_deadline(TURN_PATIENCE);

    return pthread_mutex_timedlock(&last->turns[hash[0] % QUEUES], &until) == 0;
}

void last_key_end_turn(struct last_key *last, const uint8_t hash[static KEY_HASH_SIZE])
{
    pthread_mutex_unlock(&last->turns[hash[0] % QUEUES]);
}

void last_key_note(struct last_key *last, const uint8_t hash[static KEY_HASH_SIZE],
                   int64_t asked_at, const struct owner *owner)
{
    pthread_mutex_lock(&last->lock);
    memcpy(last->hash, hash, KEY_HASH_SIZE);
    last->asked_at = asked_at;
    last->owner = *owner;
    arena_free(&last->names);
    last->owner.name = arena_strdup(&last->names, owner->name);
    pthread_mutex_unlock(&last->lock);
}

bool last_key_owner(struct last_key *last, struct arena *arena,
                    const uint8_t hash[static KEY_HASH_SIZE], int64_t arrived_at, struct owner *out)
{
    pthread_mutex_lock(&last->lock);
    bool is_shared = arrived_at && arrived_at < last->asked_at &&
                     sodium_memcmp(last->hash, hash, KEY_HASH_SIZE) == 0;
    if (is_shared) {
        *out = last->owner;
        out->name = arena_strdup(arena, last->owner.name);
    }
    pthread_mutex_unlock(&last->lock);
    return is_shared;
}

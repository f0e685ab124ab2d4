#include "store/board.h"

#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"

/* A link made on another host must open here within a second. */
enum {
    UNKNOWN_LIFE = 800
};

void board_count(struct board *board, enum counter counter, uint64_t amount)
{
    atomic_fetch_add_explicit(&board->counters[counter], amount, memory_order_relaxed);
}

void board_trouble(struct board *board, enum trouble trouble, const char *message)
{
    if (!atomic_exchange(&board->troubles[trouble], true))
        log_line("%s", message);
}

bool board_trouble_ended(struct board *board, enum trouble trouble)
{
    return board->troubles[trouble] && atomic_exchange(&board->troubles[trouble], false);
}

bool board_claim(_Atomic int64_t *last, int64_t interval)
{
    int64_t seen = *last;
    int64_t now = clock_ticks();

    return (seen == 0 || now - seen >= interval) &&
           atomic_compare_exchange_strong(last, &seen, now);
}

void board_raise(_Atomic int64_t *mark, int64_t value)
{
    int64_t seen = *mark;

    while (seen < value && !atomic_compare_exchange_weak(mark, &seen, value))
        continue;
}

void board_note_unknown(struct board *board, const char *fold, int64_t asked_at)
{
    uint64_t hash = text_hash(fold, strlen(fold));
    struct unknown_slot *slot = &board->unknown[hash % BOARD_UNKNOWN_SLOTS];

    slot->asked_at = asked_at;
    slot->check = hash ^ (uint64_t)asked_at;
}

bool board_is_unknown(const struct board *board, const char *fold)
{
    uint64_t hash = text_hash(fold, strlen(fold));
    const struct unknown_slot *slot = &board->unknown[hash % BOARD_UNKNOWN_SLOTS];
    int64_t asked_at = slot->asked_at;

    return slot->check == (hash ^ (uint64_t)asked_at) && asked_at > board->unknown_forgotten_at &&
           clock_ticks() - asked_at < UNKNOWN_LIFE;
}

void board_forget_unknown(struct board *board)
{
    board_raise(&board->unknown_forgotten_at, clock_ticks());
}

/* What the processes of one host share besides cache and spool: a small mapped file in state_dir.
 * It starts anew with the machine. Times are in ticks. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum counter {
    COUNT_CACHE_HITS,
    COUNT_CACHE_MISSES,
    COUNT_QUERIES,
    COUNT_QUERY_ERRORS,
    COUNT_CLICKS_LOST,
    COUNTER_COUNT
};

/* Each is logged once a host, when it begins. */
enum trouble {
    TROUBLE_DATABASE,
    TROUBLE_REPLICA,
    TROUBLE_SPOOL,
    TROUBLE_SEGMENT,
    TROUBLE_SHIPPING,
    TROUBLE_STATE,
    TROUBLE_COUNT
};

enum database_state {
    DATABASE_UP,
    DATABASE_DOWN,
    DATABASE_SILENT
};

enum {
    BOARD_ROUTES = 96,
    BOARD_STATUSES = 20,
    BOARD_LATENCIES = 12,
    BOARD_UNKNOWN_SLOTS = 4096,
};

struct board {
    char boot_id[40];

    _Atomic uint64_t counters[COUNTER_COUNT];
    _Atomic uint64_t clicks_lost_told; /* how many of them the admins have been told of */
    _Atomic bool troubles[TROUBLE_COUNT];

    _Atomic int database_state;
    _Atomic int64_t follow_begun_at, followed_at, shipped_at, replica_failed_at;
    _Atomic int64_t unavailable_logged_at, stood_in_at;
    _Atomic int64_t primary_change, primary_wal; /* what a replica must have replayed */
    _Atomic int64_t last_cron;                   /* a moment */
    _Atomic int64_t highest_id;                  /* issued by this host */

    _Atomic uint64_t cache_serial; /* names the cache file in use */
    _Atomic uint64_t cache_faults; /* a bit for each recent cause, so that it is logged once */
    _Atomic int64_t cache_fault_at;
    _Atomic int64_t readers_checked_at;
    _Atomic uint64_t spool_turn; /* grows when the open segment is closed */
    _Atomic int64_t spool_bytes, click_lost_at;

    /* Indexed by route, whose names a program of another version may number differently. */
    _Atomic uint64_t routes_signature;
    _Atomic uint64_t requests[BOARD_ROUTES][BOARD_STATUSES];
    _Atomic uint64_t latencies[BOARD_LATENCIES], latency_sum;

    _Atomic uint64_t metrics_key; /* part of the hash of the admin key that last read them */

    _Atomic int64_t unknown_forgotten_at;
    struct unknown_slot {
        _Atomic int64_t asked_at;
        _Atomic uint64_t check; /* the fold's hash XOR asked_at, so that a torn pair is no match */
    } unknown[BOARD_UNKNOWN_SLOTS];
};

void board_count(struct board *board, enum counter counter, uint64_t amount);

/* Logs the message unless this trouble is already known. */
void board_trouble(struct board *board, enum trouble trouble, const char *message);

/* True if it was troubled until now. */
bool board_trouble_ended(struct board *board, enum trouble trouble);

/* True for just one caller an interval, among all the host's processes. */
bool board_claim(_Atomic int64_t *last, int64_t interval);

void board_raise(_Atomic int64_t *mark, int64_t value);

/* Folds that the database did not have, remembered for under a second from when it was asked.
 * A scan of random codes can only push out other unknown codes. */
void board_note_unknown(struct board *board, const char *fold, int64_t asked_at);
bool board_is_unknown(const struct board *board, const char *fold);
void board_forget_unknown(struct board *board);

/* The two clocks: the calendar's, and one for deadlines that nobody can set. */
#pragma once

#include <stdint.h>
#include <time.h>

/* Microseconds since 1970 in UTC. Where a time is optional, 0 is none. */
typedef int64_t moment;

#define SECOND ((moment)1000000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

moment clock_now(void);

/* Milliseconds since the machine started; the same in all its processes. */
int64_t clock_ticks(void);
int64_t clock_microticks(void);

/* A time in ticks, as pthread_cond_clockwait wants it for CLOCK_MONOTONIC. */
struct timespec clock_timespec(int64_t ticks);

/* So long from now by the wall clock, for a timed lock: ThreadSanitizer does not know their
 * monotonic twins. */
struct timespec clock_lock_deadline(int64_t milliseconds);

void clock_sleep(int64_t milliseconds);

#include "base/clock.h"

static int64_t microseconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

moment clock_now(void)
{
    return microseconds(CLOCK_REALTIME);
}

int64_t clock_microticks(void)
{
    return microseconds(CLOCK_MONOTONIC);
}

int64_t clock_ticks(void)
{
    return clock_microticks() / 1000;
}

struct timespec clock_timespec(int64_t ticks)
{
    return (struct timespec){ .tv_sec = ticks / 1000, .tv_nsec = ticks % 1000 * 1000000 };
}

struct timespec clock_lock_deadline(int64_t milliseconds)
{
    return clock_timespec(clock_now() / 1000 + milliseconds);
}

void clock_sleep(int64_t milliseconds)
{
    struct timespec pause = clock_timespec(milliseconds);

    nanosleep(&pause, NULL);
}

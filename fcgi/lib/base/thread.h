/* Threads with small stacks, since shared hosts ration address space. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* The thread takes no signal but its own faults. With `thread` NULL it is detached. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* False if the thread is still running at the deadline, which is in ticks. */
bool thread_join(pthread_t thread, int64_t deadline);

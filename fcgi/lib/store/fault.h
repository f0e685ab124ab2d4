/* Touching a mapped file that was cut short, or that a full disk cannot back, raises SIGBUS.
 * Neither may end the process. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A fault inside this mapping turns it into zeroed private memory, and the program goes on. */
void fault_catch(void *mapping, size_t length);

/* Runs the job and gives its result, or `on_fault` if it was cut off by a fault or fault_raise. */
int fault_guard(int (*job)(void *), void *context, int on_fault);
void fault_raise(void);

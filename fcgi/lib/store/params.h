/* Values on their way into a statement. They travel as text, and NULL is SQL's NULL. */
#pragma once

#include "base/buf.h"
#include "base/clock.h"
#include "base/text.h"

struct params {
    const char *const *values;
    size_t count;
};

#define PARAMS(...)                                         \
    ((struct params){ (const char *const[]){ __VA_ARGS__ }, \
                      COUNT(((const char *const[]){ __VA_ARGS__ })) })
#define NO_PARAMS ((struct params){ NULL, 0 })

const char *param_int(struct arena *arena, int64_t number);
const char *param_int_or_null(struct arena *arena, int64_t number); /* 0 is NULL */
const char *param_time(struct arena *arena, moment when);           /* 0 is NULL */
const char *param_bool(bool value);
const char *param_bytes(struct arena *arena, const void *bytes, size_t length);
const char *param_array(struct arena *arena, struct texts items);

/* A function that can fail returns `const struct err *`, NULL on success. Only the top level
 * logs or shows one. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

enum err_kind {
    ERR_INVALID,
    ERR_UNAUTHORIZED,
    ERR_FORBIDDEN,
    ERR_NOT_FOUND,
    ERR_METHOD,
    ERR_CONFLICT,
    ERR_GONE,
    ERR_TOO_LARGE,
    ERR_LIMITED,
    ERR_INTERNAL,
    ERR_UNAVAILABLE,
    ERR_USAGE,    /* a wrong command line */
    ERR_DEFERRED, /* needs the database, on a thread that may not wait for it */
    ERR_KIND_COUNT
};

struct err {
    enum err_kind kind;
    const char *message; /* says what to change; of a 5xx kind, it is for the operator only */
    const char *field;   /* the input at fault, by its API name, or NULL */
    int retry_after;     /* seconds */
};

struct err_info {
    int status;
    const char *name;
};

extern const struct err_info err_table[ERR_KIND_COUNT];

#define TRY(call)                          \
    do {                                   \
        const struct err *failed = (call); \
        if (failed)                        \
            return failed;                 \
    } while (0)

struct err *err_new(struct arena *arena, enum err_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4) __attribute__((returns_nonnull));

/* ERR_INTERNAL: "cannot <action> <subject>: <errno's text>". */
const struct err *err_system(struct arena *arena, const char *action, const char *subject)
    __attribute__((returns_nonnull));

/* The same error, laid at a field's door. NULL stays NULL. */
const struct err *err_in_field(struct arena *arena, const char *field, const struct err *err);

bool err_is(const struct err *err, enum err_kind kind);

/* True when the fault lies with us or the database, and not with the request. */
bool err_is_ours(const struct err *err);

/* The message as a client may see it: never the database's text. */
const char *err_public_message(const struct err *err);

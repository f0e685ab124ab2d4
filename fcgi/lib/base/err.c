#include "base/err.h"

const struct err_info err_table[ERR_KIND_COUNT] = {
    [ERR_INVALID] = { 400, "invalid" },
    [ERR_UNAUTHORIZED] = { 401, "unauthorized" },
    [ERR_FORBIDDEN] = { 403, "forbidden" },
    [ERR_NOT_FOUND] = { 404, "not_found" },
    [ERR_METHOD] = { 405, "method_not_allowed" },
    [ERR_CONFLICT] = { 409, "conflict" },
    [ERR_GONE] = { 410, "gone" },
    [ERR_TOO_LARGE] = { 413, "too_large" },
    [ERR_LIMITED] = { 429, "limited" },
    [ERR_INTERNAL] = { 500, "internal" },
    [ERR_UNAVAILABLE] = { 503, "unavailable" },
    [ERR_USAGE] = { 400, "usage" },
    [ERR_DEFERRED] = { 503, "deferred" },
};

struct err *err_new(struct arena *arena, enum err_kind kind, const char *format, ...)
{
    struct err *err = ARENA_NEW(arena, struct err, 1);
    va_list args;

    va_start(args, format);
    err->kind = kind;
    err->message = arena_vprintf(arena, format, args);
    va_end(args);
    return err;
}

const struct err *err_system(struct arena *arena, const char *action, const char *subject)
{
    return err_new(arena, ERR_INTERNAL, "cannot %s %s: %m", action, subject);
}

const struct err *err_in_field(struct arena *arena, const char *field, const struct err *err)
{
    if (!err)
        return NULL;
    struct err *blamed = ARENA_NEW(arena, struct err, 1);
    *blamed = *err;
    blamed->field = field;
    return blamed;
}

bool err_is(const struct err *err, enum err_kind kind)
{
    return err && err->kind == kind;
}

bool err_is_ours(const struct err *err)
{
    return err && err_table[err->kind].status >= 500;
}

const char *err_public_message(const struct err *err)
{
    if (err->kind == ERR_INTERNAL)
        return "Something went wrong on our side. The server's log has the cause.";
    if (err_is_ours(err))
        return "The service cannot answer this right now. Try again in a few seconds.";
    return err->message;
}

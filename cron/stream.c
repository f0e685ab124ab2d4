#include "stream.h"

#include "base/text.h"

static void close_stream(void *stream)
{
    fclose(stream);
}

FILE *stream_keep(struct arena *arena, FILE *stream)
{
    if (stream)
        arena_defer(arena, close_stream, stream);
    return stream;
}

const struct err *stream_open(struct arena *arena, const char *operand, FILE **out)
{
    *out = text_equals(operand, "-") ? stdin : stream_keep(arena, fopen(operand, "re"));
    return *out ? NULL : err_system(arena, "read", operand);
}

const char *stream_name(const char *operand)
{
    return text_equals(operand, "-") ? "standard input" : operand;
}

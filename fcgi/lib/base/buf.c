#include "base/buf.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 256
};

void buf_reserve(struct buf *buf, size_t more)
{
    size_t needed = buf->length + more + 1;

    if (needed <= buf->capacity)
        return;
    size_t doubled = buf->capacity ? 2 * buf->capacity : FIRST_CAPACITY;
    buf->capacity = doubled > needed ? doubled : needed;
    buf->data = arena_grow(buf->arena, buf->data, buf->length, buf->capacity);
}

void buf_add(struct buf *buf, const void *bytes, size_t length)
{
    if (length == 0)
        return;
    buf_reserve(buf, length);
    memcpy(buf->data + buf->length, bytes, length);
    buf->length += length;
}

void buf_add_text(struct buf *buf, const char *text)
{
    buf_add(buf, text, strlen(text));
}

void buf_add_char(struct buf *buf, char c)
{
    buf_reserve(buf, 1);
    buf->data[buf->length++] = c;
}

void buf_add_int(struct buf *buf, int64_t number)
{
    char digits[20];
    size_t first = sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;

    do
        digits[--first] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        digits[--first] = '-';
    buf_add(buf, digits + first, sizeof digits - first);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    struct arena scratch = { 0 };
    va_list args;

    va_start(args, format);
    buf_add_text(buf, arena_vprintf(&scratch, format, args));
    va_end(args);
    arena_free(&scratch);
}

char *buf_text(struct buf *buf)
{
    buf_reserve(buf, 0);
    buf->data[buf->length] = '\0';
    return buf->data;
}

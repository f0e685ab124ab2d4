/* A growing string in an arena: `struct buf out = { .arena = arena };` */
#pragma once

#include <stdint.h>

#include "base/arena.h"

struct buf {
    struct arena *arena;
    char *data;
    size_t length, capacity;
};

void buf_add(struct buf *buf, const void *bytes, size_t length);
void buf_add_text(struct buf *buf, const char *text);
void buf_add_char(struct buf *buf, char c);
void buf_add_int(struct buf *buf, int64_t number);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);

/* Makes room for `more` bytes after data + length, and a NUL. */
void buf_reserve(struct buf *buf, size_t more);

/* The content, NUL-terminated; good until the buffer next changes. */
char *buf_text(struct buf *buf);

/* Memory that is freed all at once: one arena a request, or a batch of a command. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Zeroed, it is empty and ready. A copy of it is a mark for arena_rewind. */
struct arena {
    struct arena_block *block;
    size_t used;
    struct arena_cleanup *cleanups;
};

/* These never return NULL: without memory the process ends. arena_alloc zeroes. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_grow(struct arena *arena, const void *old, size_t old_size, size_t size)
    __attribute__((returns_nonnull));
char *arena_strdup(struct arena *arena, const char *text);
char *arena_strndup(struct arena *arena, const char *bytes, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* Has a library's object released with the arena, newest first. */
void arena_defer(struct arena *arena, void (*release)(void *), void *object);

/* Frees what came after the mark, which keeps the memory of a long loop flat. */
void arena_rewind(struct arena *arena, struct arena mark);
void arena_free(struct arena *arena);

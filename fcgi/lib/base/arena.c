#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

/* Under sanitizers each allocation is a block of its own, so that overruns show. */
#ifdef TERSE_SANITIZED
enum {
    BLOCK_SIZE = 0,
    ALIGNMENT = 1
};
#else
enum {
    BLOCK_SIZE = 8000,
    ALIGNMENT = alignof(max_align_t)
};
#endif

struct arena_block {
    struct arena_block *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
};

struct arena_cleanup {
    struct arena_cleanup *previous;
    void (*release)(void *);
    void *object;
};

static void *take(struct arena *arena, size_t size)
{
    size = size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (!arena->block || arena->block->size - arena->used < size) {
        size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        struct arena_block *block = malloc(sizeof *block + room);

        if (!block) {
            log_line("out of memory");
            abort();
        }
        block->previous = arena->block;
        block->size = room;
        arena->block = block;
        arena->used = 0;
    }
    arena->used += size;
    return arena->block->bytes + arena->used - size;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    return memset(take(arena, size), 0, size);
}

void *arena_grow(struct arena *arena, const void *old, size_t old_size, size_t size)
{
    void *grown = take(arena, size);

    return old_size ? memcpy(grown, old, old_size) : grown;
}

char *arena_strndup(struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_grow(arena, bytes, length, length + 1);

    copy[length] = '\0';
    return copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
    va_list measured;

    va_copy(measured, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);

    char *text = take(arena, size);
    vsnprintf(text, size, format, args);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void arena_defer(struct arena *arena, void (*release)(void *), void *object)
{
    struct arena_cleanup *cleanup = take(arena, sizeof *cleanup);

    *cleanup = (struct arena_cleanup){ arena->cleanups, release, object };
    arena->cleanups = cleanup;
}

void arena_rewind(struct arena *arena, struct arena mark)
{
    for (; arena->cleanups != mark.cleanups; arena->cleanups = arena->cleanups->previous)
        arena->cleanups->release(arena->cleanups->object);
    while (arena->block != mark.block) {
        struct arena_block *block = arena->block;

        arena->block = block->previous;
        free(block);
    }
    arena->used = mark.used;
}

void arena_free(struct arena *arena)
{
    arena_rewind(arena, (struct arena){ 0 });
}

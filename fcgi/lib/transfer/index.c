#include "transfer/index.h"

#include <search.h>
#include <string.h>

struct pair {
    const char *key;
    void *value;
};

static int compare(const void *a, const void *b)
{
    return strcmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

static void leave_to_arena(void *pair)
{
    (void)pair;
}

static void release(void *index)
{
    tdestroy(((struct index *)index)->root, leave_to_arena);
}

struct index *index_new(struct arena *arena)
{
    struct index *index = ARENA_NEW(arena, struct index, 1);

    index->arena = arena;
    arena_defer(arena, release, index);
    return index;
}

void **index_slot(struct index *index, const char *key)
{
    struct pair *fresh = ARENA_NEW(index->arena, struct pair, 1);

    fresh->key = key;
    struct pair *pair = *(struct pair **)tsearch(fresh, &index->root, compare);
    if (pair == fresh)
        texts_add(index->arena, &index->keys, key);
    return &pair->value;
}

/* Values by name, for as long as an arena lives. */
#pragma once

#include "base/text.h"

struct index {
    struct arena *arena;
    void *root;
    struct texts keys; /* in the order of their first use */
};

struct index *index_new(struct arena *arena);

/* Where the key's value is kept; NULL at first. The key is not copied. */
void **index_slot(struct index *index, const char *key);

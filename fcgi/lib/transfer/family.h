/* Whether an imported link may join the links that share its fold. No I/O. */
#pragma once

#include "transfer/entry.h"

struct family {
    struct links members;
    size_t strangers;    /* the first members, which the import must not disturb */
    bool has_alias_slot; /* one of them has the spelling '' */
    bool was_stored;
};

enum {
    FAMILY_MAX = 1000
};

void family_add_stored(struct arena *arena, struct family *family, const struct link *link,
                       const char *spelling);

/* Settles the entry if a member has its very code. */
void family_check_present(const struct family *family, struct entry *entry);

/* Admits the entry as new, or refuses it. The links of one of terse's own exports (`are_kin`) once
 * stood side by side, so they are not held against each other. */
void family_admit(struct arena *arena, struct family *family, struct entry *entry, bool are_kin);

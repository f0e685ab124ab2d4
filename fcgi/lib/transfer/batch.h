/* Some thousands of entries, settled against the database and stored in one transaction. */
#pragma once

#include "store/db.h"
#include "transfer/entry.h"
#include "transfer/index.h"

/* An owner who wants to be told of imports. */
struct subscriber {
    int64_t id;
    bool is_in_file;
};

struct batch {
    struct session *session;
    const struct source *source;
    const char *owner;              /* of the links that name none */
    struct subscriber *subscribers; /* up to one with the id 0 */

    struct entry *entries;
    size_t count;

    /* A dry run is one transaction. It keeps the links that it would have stored in a temporary
     * table, for the later batches to meet. */
    bool is_dry, is_last, has_rehearsed;
};

/* Once, before the first batch. */
const struct err *batch_find_subscribers(struct batch *batch);

/* Gives each entry its outcome. What it makes lives in the session's arena. */
const struct err *batch_run(struct batch *batch);

/* Its steps, within the transaction. The owner's id is 0 if a dry run would have made it. */
const struct err *batch_owner_id(struct batch *batch, struct index *known, const char *name,
                                 int64_t *id);
const struct err *batch_store_owners(struct batch *batch, struct index *owners);
const struct err *batch_settle_links(struct batch *batch, struct index *owners);
const struct err *batch_store_clicks(struct batch *batch, struct index *owners);
const struct err *batch_tell_subscribers(struct batch *batch);

#define FOR_EACH_ENTRY(entry, batch)                                                             \
    for (struct entry * (entry) = (batch)->entries; (entry) < (batch)->entries + (batch)->count; \
         (entry)++)

static inline bool entry_is(const struct entry *entry, enum record_type type, enum outcome outcome)
{
    return entry->type == type && entry->outcome == outcome;
}

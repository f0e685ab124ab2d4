/* The one event that tells an owner of an import. */
#include "store/events.h"
#include "transfer/batch.h"

const struct err *batch_find_subscribers(struct batch *batch)
{
    struct texts ids;

    TRY(events_listeners(batch->session, EVENT_IMPORTED, false, &ids));
    batch->subscribers = ARENA_NEW(batch->session->arena, struct subscriber, ids.count + 1);
    for (size_t i = 0; i < ids.count; i++)
        text_to_int(ids.items[i], 1, INT64_MAX, &batch->subscribers[i].id);
    return NULL;
}

const struct err *batch_tell_subscribers(struct batch *batch)
{
    for (struct subscriber *owner = batch->subscribers; owner->id; owner++) {
        int64_t added = 0;

        FOR_EACH_ENTRY(entry, batch) {
            if (entry->type != RECORD_LINK || entry->link.owner_id != owner->id)
                continue;
            owner->is_in_file = true;
            added += entry->outcome == OUTCOME_NEW;
        }
        if (added)
            TRY(events_note_import(batch->session, owner->id, added));
        if (batch->is_last && owner->is_in_file)
            TRY(events_raise_import(batch->session, owner->id));
    }
    return NULL;
}

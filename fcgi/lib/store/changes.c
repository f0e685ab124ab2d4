#include "store/changes.h"

#include "store/db.h"
#include "store/events.h"
#include "store/purges.h"

/* A host reads a change whole, so its size bounds the host's memory. */
enum {
    FOLDS_PER_CHANGE = 500
};

static const struct err *log_change(struct session *session, struct texts folds)
{
    return db_query(session, &Q_CHANGES_ADD, PARAMS(param_array(session->arena, folds)), NULL);
}

const struct err *changes_record_folds(struct session *session, struct texts folds)
{
    for (size_t done = 0; done < folds.count; done += FOLDS_PER_CHANGE) {
        size_t left = folds.count - done;

        TRY(log_change(session,
                       (struct texts){ folds.items + done,
                                       left < FOLDS_PER_CHANGE ? left : FOLDS_PER_CHANGE }));
    }
    return NULL;
}

const struct err *changes_record(struct session *session, enum change change, struct links links)
{
    struct texts folds = { 0 };

    if (links.count == 0)
        return NULL;
    for (size_t i = 0; i < links.count; i++)
        texts_add(session->arena, &folds, links.items[i].fold);
    TRY(events_raise_links(session, change, links));
    TRY(purges_queue(session, links));
    return changes_record_folds(session, folds);
}

const struct err *changes_record_import(struct session *session)
{
    return log_change(session, (struct texts){ 0 });
}

const struct err *changes_prune(struct session *session)
{
    return db_query(session, &Q_CHANGES_PRUNE, NO_PARAMS, NULL);
}

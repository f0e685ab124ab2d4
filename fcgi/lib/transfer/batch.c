#include "transfer/batch.h"

#include <string.h>

#include "store/blocks.h"
#include "store/changes.h"
#include "store/copy.h"
#include "store/follow.h"
#include "store/ids.h"
#include "store/password.h"

enum {
    LINK_COLUMNS = 21,
    OPEN_ATTEMPTS = 3, /* before other writers are made to wait */
    ATTEMPTS_MAX = 10
};

static const struct err *copy_link(struct copy *copy, const struct entry *entry)
{
    const struct link *link = &entry->link;

    TRY(copy_row(copy, LINK_COLUMNS));
    copy_text(copy, link->fold);
    copy_text(copy, entry->spelling);
    copy_text(copy, link->code);
    copy_text(copy, (char[]){ (char)link->kind, '\0' });
    copy_bigint(copy, link->id);
    copy_bigint(copy, link->owner_id);
    copy_time(copy, link->created_at);
    copy_text(copy, link->long_url);
    copy_text(copy, link->host);
    copy_text(copy, link->title);
    copy_texts(copy, link->tags);
    copy_time(copy, link->starts_at);
    copy_time(copy, link->expires_at);
    if (link->max_clicks)
        copy_bigint(copy, link->max_clicks);
    else
        copy_null(copy);
    copy_bigint(copy, link->used_clicks);
    copy_time(copy, link->used_up_at);
    copy_text(copy, link->password_hash);
    copy_bigint(copy, link->imported_clicks);
    copy_bool(copy, link->forward_query);
    copy_bool(copy, link->blocked);
    copy_bool(copy, link->disabled);
    return NULL;
}

static const struct err *copy_new_links(struct batch *batch, const struct query *query)
{
    const struct err *err = NULL;
    struct copy copy;

    TRY(copy_begin(&copy, batch->session, query));
    FOR_EACH_ENTRY(entry, batch)
        if (!err && entry_is(entry, RECORD_LINK, OUTCOME_NEW))
            err = copy_link(&copy, entry);
    return copy_end(&copy, err);
}

static const struct err *rehearse_links(struct batch *batch)
{
    if (batch->is_last)
        return NULL;
    if (!batch->has_rehearsed)
        TRY(db_script(batch->session, Q_IMPORT_BEGIN_REHEARSAL.name, Q_IMPORT_BEGIN_REHEARSAL.sql));
    batch->has_rehearsed = true;
    FOR_EACH_ENTRY(entry, batch)
        if (entry->type == RECORD_LINK && entry->password)
            entry->link.password_hash = "";
    return copy_new_links(batch, &Q_IMPORT_COPY_REHEARSED);
}

static const struct err *store_links(struct batch *batch, size_t count)
{
    struct session *session = batch->session;
    int64_t *ids = ARENA_NEW(session->arena, int64_t, count);

    TRY(ids_take(session, ids, count));
    FOR_EACH_ENTRY(entry, batch) {
        if (!entry_is(entry, RECORD_LINK, OUTCOME_NEW))
            continue;
        if (!entry->link.id)
            entry->link.id = *ids++;
        if (entry->password)
            TRY(password_hash(session, entry->password, &entry->link.password_hash));
    }
    return copy_new_links(batch, &Q_IMPORT_COPY_LINKS);
}

static const struct err *store(struct batch *batch, int attempt)
{
    struct session *session = batch->session;
    struct index *owners = index_new(session->arena);
    struct texts joined = { 0 };
    size_t count = 0;

    TRY(db_script(session, Q_IMPORT_SETTINGS.name, Q_IMPORT_SETTINGS.sql));
    if (!batch->is_dry)
        TRY(db_lock(session, LOCK_IMPORT));
    if (attempt > OPEN_ATTEMPTS)
        TRY(db_script(session, Q_IMPORT_HOLD_LINKS.name, Q_IMPORT_HOLD_LINKS.sql));
    TRY(batch_store_owners(batch, owners));
    TRY(batch_settle_links(batch, owners));
    FOR_EACH_ENTRY(entry, batch) {
        if (!entry_is(entry, RECORD_LINK, OUTCOME_NEW))
            continue;
        count++;
        if (entry->joins_family)
            texts_add(session->arena, &joined, entry->link.fold);
    }
    if (count)
        TRY(batch->is_dry ? rehearse_links(batch) : store_links(batch, count));
    TRY(batch_store_clicks(batch, owners));
    if (batch->is_dry)
        return NULL;
    TRY(batch_tell_subscribers(batch));
    if (!count)
        return NULL;
    if (joined.count)
        TRY(changes_record_folds(session, joined));
    return changes_record_import(session);
}

static const struct err *store_blocks(struct batch *batch)
{
    struct texts domains = { 0 };

    FOR_EACH_ENTRY(entry, batch)
        if (entry_is(entry, RECORD_BLOCK, OUTCOME_OPEN))
            texts_add(batch->session->arena, &domains, entry->name);
    return domains.count && !batch->is_dry ? blocks_add(batch->session, domains, NULL, NULL) : NULL;
}

const struct err *batch_run(struct batch *batch)
{
    struct session *session = batch->session;
    size_t size = batch->count * sizeof *batch->entries;
    const struct entry *unsettled = arena_grow(session->arena, batch->entries, size, size);

    TRY(store_blocks(batch));
    for (int attempt = 1;; attempt++) {
        TRY(db_begin(session));
        const struct err *err = db_end(session, store(batch, attempt));

        if (!err)
            return batch->is_dry ? NULL : follow_changes(session);
        /* Someone made a link with one of these codes meanwhile. */
        if (!db_lost_race(session) || attempt == ATTEMPTS_MAX)
            return err;
        memcpy(batch->entries, unsettled, size);
    }
}

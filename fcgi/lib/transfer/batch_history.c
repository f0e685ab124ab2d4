/* What a complete export has besides links: their owners, and the clicks of both. */
#include "store/copy.h"
#include "store/owners.h"
#include "store/stats.h"
#include "transfer/batch.h"

const struct err *batch_owner_id(struct batch *batch, struct index *known, const char *name,
                                 int64_t *id)
{
    struct session *session = batch->session;

    name = name ? name : batch->owner;
    if (!name)
        return err_new(session->arena, ERR_INVALID,
                       "The link has no owner. Name one with --owner.");
    void **slot = index_slot(known, name);
    if (!*slot) {
        struct owner *owner = ARENA_NEW(session->arena, struct owner, 1);
        const struct err *err = owners_by_name(session, name, owner);

        if (err_is(err, ERR_NOT_FOUND))
            err = batch->is_dry ? owner_check_name(session->arena, name)
                                : owners_ensure(session, name, owner);
        TRY(err);
        *slot = &owner->id;
    }
    *id = *(const int64_t *)*slot;
    return NULL;
}

static const struct err *store_owner(struct batch *batch, struct index *owners, struct entry *entry)
{
    struct session *session = batch->session;
    const struct owner *owner = &entry->account.fields;
    int64_t *id = ARENA_NEW(session->arena, int64_t, 1);
    struct rows *found;

    TRY(db_query_row(session, &Q_IMPORT_OWNER_RIVALS,
                     PARAMS(entry->name, entry->account.key_hash, entry->account.yourls_token),
                     &found));
    *id = row_int(found, "id");
    entry->outcome = *id ? OUTCOME_PRESENT : OUTCOME_NEW;
    if (*id && !row_bool(found, "has_same_key"))
        entry->message =
            "This owner is here already with another key, keeps it, and gets the links.";
    if (!*id && row_bool(found, "is_key_taken")) {
        entry->account.key_hash = entry->account.yourls_token = NULL;
        entry->message = "Another owner has this key here, so this one comes in without it.";
    }
    if (!*id && !batch->is_dry) {
        TRY(db_query_row(session, &Q_IMPORT_INSERT_OWNER,
                         PARAMS(entry->name, entry->account.key_hash, entry->account.yourls_token,
                                param_bool(owner->admin), param_bool(owner->self_made),
                                param_time(session->arena, owner->created_at)),
                         &found));
        *id = row_int(found, "id");
    }
    *index_slot(owners, entry->name) = id;
    return NULL;
}

const struct err *batch_store_owners(struct batch *batch, struct index *owners)
{
    FOR_EACH_ENTRY(entry, batch)
        if (entry_is(entry, RECORD_OWNER, OUTCOME_OPEN))
            TRY(store_owner(batch, owners, entry));
    return NULL;
}

/* Whose the clicks in the lines that follow are, and whether they are still to be stored. */
struct subject {
    const struct entry *entry;
    const char *fold;
    int64_t id;
    bool is_wanted;
};

/* An owner's sums come in only if they reach further back than those here, so never twice. */
static const struct err *weigh_owner(struct batch *batch, struct index *owners,
                                     struct subject *subject, int64_t first_day)
{
    struct arena *arena = batch->session->arena;
    struct rows *row;
    int64_t id = 0;

    TRY(batch_owner_id(batch, owners, subject->entry->name, &id));
    subject->fold = stats_owner_fold(arena, id);
    subject->id = -id;
    TRY(db_query_row(batch->session, &Q_IMPORT_HAS_CLICKS_BY,
                     PARAMS(subject->fold, param_int(arena, first_day)), &row));
    subject->is_wanted = !row_bool(row, "has_clicks");
    return NULL;
}

static bool belongs_to(const struct entry *clicks, const struct entry *subject)
{
    if (!subject || subject->type == RECORD_BLOCK)
        return false;
    return text_equals(subject->type == RECORD_LINK ? clicks->name : clicks->owner, subject->name);
}

struct history {
    struct subject subject;
    const struct entry *clicks;
};

static const struct err *copy_history(struct session *session, const struct history *days,
                                      size_t count)
{
    const struct err *err = NULL;
    struct copy copy;

    TRY(copy_begin(&copy, session, &Q_IMPORT_COPY_CLICKS));
    for (size_t i = 0; i < count && !(err = copy_row(&copy, 4)); i++) {
        copy_text(&copy, days[i].subject.fold);
        copy_bigint(&copy, days[i].subject.id);
        copy_bigint(&copy, days[i].clicks->clicks.people);
        copy_text(&copy, days[i].clicks->clicks.tally);
    }
    return copy_end(&copy, err);
}

/* They go in as if just shipped, and cron rolls them up like any others. */
const struct err *batch_store_clicks(struct batch *batch, struct index *owners)
{
    struct history *days = NULL;
    struct subject subject = { 0 };
    size_t count = 0;

    FOR_EACH_ENTRY(entry, batch) {
        if (entry->type != RECORD_CLICKS) {
            subject = (struct subject){ .entry = entry };
            if (entry_is(entry, RECORD_LINK, OUTCOME_NEW))
                subject = (struct subject){ entry, entry->link.fold, entry->link.id, true };
            continue;
        }
        if (entry->outcome != OUTCOME_OPEN)
            continue;
        if (!belongs_to(entry, subject.entry)) {
            entry_refuse(entry, "Clicks must follow the line of their link or owner.");
            continue;
        }
        if (subject.entry->type == RECORD_OWNER && !subject.entry->is_unfit && !subject.fold)
            TRY(weigh_owner(batch, owners, &subject, entry->clicks.day));
        if (!subject.is_wanted)
            continue;
        if (!days)
            days = ARENA_NEW(batch->session->arena, struct history, batch->count);
        days[count++] = (struct history){ subject, entry };
    }
    return count && !batch->is_dry ? copy_history(batch->session, days, count) : NULL;
}

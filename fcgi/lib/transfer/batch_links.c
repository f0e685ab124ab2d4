/* Decides which links of a batch are new, which are there already, and which cannot come in. */
#include <inttypes.h>
#include <string.h>

#include "store/blocks.h"
#include "store/ids.h"
#include "store/install.h"
#include "store/links.h"
#include "transfer/batch.h"
#include "transfer/family.h"

/* What the database holds that bears on one batch. */
struct settling {
    struct batch *batch;
    struct session *session;
    struct arena *arena;
    struct index *families;     /* by fold */
    struct index *blocked;      /* by domain: itself, if it is on the list */
    struct index *destinations; /* by likeness: a code. NULL if every entry has one */
    struct install install;
};

static struct family *family_of(struct settling *settling, const char *fold)
{
    void **slot = index_slot(settling->families, fold);

    if (!*slot)
        *slot = ARENA_NEW(settling->arena, struct family, 1);
    return *slot;
}

static const struct err *load_families(struct settling *settling, struct texts folds)
{
    const struct query *queries[] = { &Q_IMPORT_FAMILIES, &Q_IMPORT_REHEARSED_FAMILIES };
    const char *array = param_array(settling->arena, folds);

    for (size_t i = 0; i <= settling->batch->has_rehearsed; i++) {
        struct rows *rows;

        TRY(db_query(settling->session, queries[i], PARAMS(array), &rows));
        while (rows_next(rows)) {
            struct link link = link_from_row(rows);

            family_add_stored(settling->arena, family_of(settling, link.fold), &link,
                              row_text(rows, "spelling"));
        }
    }
    return NULL;
}

static const struct err *load_blocks(struct settling *settling)
{
    struct index *hosts = index_new(settling->arena);
    struct rows *rows;

    FOR_EACH_ENTRY(entry, settling->batch)
        if (entry_is(entry, RECORD_LINK, OUTCOME_OPEN) && entry->link.host)
            index_slot(hosts, entry->link.host);
    for (size_t i = 0; i < hosts->keys.count; i++) {
        struct texts domains = blocks_domains_of(settling->arena, hosts->keys.items[i]);

        for (size_t d = 0; d < domains.count; d++)
            index_slot(settling->blocked, domains.items[d]);
    }
    TRY(db_query(settling->session, &Q_IMPORT_BLOCKED,
                 PARAMS(param_array(settling->arena, settling->blocked->keys)), &rows));
    while (rows_next(rows)) {
        char *domain = arena_strdup(settling->arena, row_text(rows, "domain"));

        *index_slot(settling->blocked, domain) = domain;
    }
    if (!rows_count(rows))
        settling->blocked = NULL;
    return NULL;
}

static void check_blocklist(struct settling *settling, struct entry *entry)
{
    /* A complete export has the links that the list has stopped, and they stay so. */
    if (!settling->blocked || !entry->link.host || entry->link.blocked)
        return;
    struct texts domains = blocks_domains_of(settling->arena, entry->link.host);
    for (size_t i = 0; i < domains.count; i++)
        if (*index_slot(settling->blocked, domains.items[i]))
            entry_refuse(
                entry, arena_printf(settling->arena, "Links to %s are blocked.", domains.items[i]));
}

/* Where the code of a link with this destination and these protections is kept. */
static void **likeness_slot(struct settling *settling, const struct link *link)
{
    return index_slot(settling->destinations,
                      arena_printf(settling->arena, "%" PRId64 " %" PRId64 " %" PRId64 " %d%d %s",
                                   link->starts_at, link->expires_at, link->max_clicks,
                                   link->has_password, link->disabled, link->long_url));
}

static void note_destination(struct settling *settling, const struct link *link)
{
    if (!settling->destinations || !link->long_url || link->blocked)
        return;
    void **slot = likeness_slot(settling, link);
    if (!*slot)
        *slot = arena_strdup(settling->arena, link->code);
}

static const struct err *load_destinations(struct settling *settling, int64_t owner_id,
                                           struct texts urls)
{
    const struct query *queries[] = { &Q_IMPORT_DESTINATIONS, &Q_IMPORT_REHEARSED_DESTINATIONS };
    struct params params =
        PARAMS(param_int(settling->arena, owner_id), param_array(settling->arena, urls));

    settling->destinations = index_new(settling->arena);
    for (size_t i = 0; i <= settling->batch->has_rehearsed; i++) {
        struct rows *rows;

        TRY(db_query(settling->session, queries[i], params, &rows));
        while (rows_next(rows)) {
            struct link link = link_from_row(rows);

            note_destination(settling, &link);
        }
    }
    return NULL;
}

static void give_code(struct settling *settling, struct link *link, int64_t id)
{
    link->id = id;
    link->kind = CODE_GENERATED;
    link->code = code_generate(settling->arena, settling->install.code_key, id);
    link->fold = code_fold(settling->arena, link->code);
}

/* For the entries that have no code, and whose owner has no such link. */
static const struct err *draw_codes(struct settling *settling)
{
    struct batch *batch = settling->batch;
    struct link **links = ARENA_NEW(settling->arena, struct link *, batch->count);
    size_t count = 0;

    FOR_EACH_ENTRY(entry, batch)
        if (entry_is(entry, RECORD_LINK, OUTCOME_OPEN) && !entry->name &&
            !*likeness_slot(settling, &entry->link))
            links[count++] = &entry->link;
    if (!count)
        return NULL;

    int64_t *ids = ARENA_NEW(settling->arena, int64_t, count);
    TRY(install_get(settling->session, &settling->install));
    TRY(ids_take(settling->session, ids, count));
    for (size_t i = 0; i < count; i++) {
        give_code(settling, links[i], ids[i]);
        family_of(settling, links[i]->fold);
    }
    return NULL;
}

static const struct err *settle_codeless(struct settling *settling, struct entry *entry)
{
    struct link *link = &entry->link;
    const char *existing = *likeness_slot(settling, link);

    if (existing) {
        link->code = existing;
        entry->outcome = OUTCOME_PRESENT;
        return NULL;
    }
    if (settling->batch->is_dry) {
        link->code = link->fold = entry->spelling = "";
        link->kind = CODE_GENERATED;
        entry->outcome = OUTCOME_NEW;
        return NULL;
    }
    while (family_of(settling, link->fold)->members.count) {
        size_t known = settling->families->keys.count;
        int64_t id;

        TRY(ids_next(settling->session, &id));
        give_code(settling, link, id);
        family_of(settling, link->fold);
        if (settling->families->keys.count > known)
            TRY(load_families(settling, (struct texts){ &link->fold, 1 }));
    }
    family_admit(settling->arena, family_of(settling, link->fold), entry, false);
    return NULL;
}

static const struct err *settle(struct settling *settling, struct entry *entry)
{
    struct family *family = entry->name ? family_of(settling, entry->link.fold) : NULL;

    if (family)
        family_check_present(family, entry);
    if (entry->outcome == OUTCOME_OPEN)
        check_blocklist(settling, entry);
    if (entry->outcome != OUTCOME_OPEN)
        return NULL;
    if (family)
        family_admit(settling->arena, family, entry, settling->batch->source->traits & SOURCE_OURS);
    else
        TRY(settle_codeless(settling, entry));
    if (entry->outcome == OUTCOME_NEW)
        note_destination(settling, &entry->link);
    return NULL;
}

const struct err *batch_settle_links(struct batch *batch, struct index *owners)
{
    struct arena *arena = batch->session->arena;
    struct settling settling = { batch, batch->session, arena, index_new(arena),
                                 .blocked = index_new(arena) };
    struct texts codeless_urls = { 0 };
    int64_t codeless_owner = 0;

    FOR_EACH_ENTRY(entry, batch) {
        if (!entry_is(entry, RECORD_LINK, OUTCOME_OPEN))
            continue;
        const struct err *err = batch_owner_id(batch, owners, entry->owner, &entry->link.owner_id);
        if (err_is(err, ERR_INVALID)) {
            entry_refuse(entry, err->message);
        } else if (err) {
            return err;
        } else if (entry->name) {
            family_of(&settling, entry->link.fold);
        } else {
            texts_add(arena, &codeless_urls, entry->link.long_url);
            codeless_owner = entry->link.owner_id;
        }
    }
    if (codeless_urls.count)
        TRY(load_destinations(&settling, codeless_owner, codeless_urls));
    if (codeless_urls.count && !batch->is_dry)
        TRY(draw_codes(&settling));
    TRY(load_families(&settling, settling.families->keys));
    TRY(load_blocks(&settling));

    FOR_EACH_ENTRY(entry, batch)
        if (entry_is(entry, RECORD_LINK, OUTCOME_OPEN))
            TRY(settle(&settling, entry));
    return NULL;
}

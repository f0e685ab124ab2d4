/* Decides which links of a batch are new, which are there already, and which cannot come in. */
#include <inttypes.h>
#include <string.h>

#include "store/blocks.h"
#include "store/ids.h"
#include "store/install.h"
#include "store/links.h"
#include "transfer/batch.h"
#include "transfer/family.h"

struct court {
    struct batch *batch;
    struct session *session;
    struct arena *arena;
    struct index *families;     /* by fold */
    struct index *blocked;      /* by domain: itself, if it is on the list */
    struct index *destinations; /* by likeness: a code. NULL if every entry has one */
    struct install install;
};

static struct family *family_of(struct court *court, const char *fold)
{
    void **slot = index_slot(court->families, fold);

    if (!*slot)
        *slot = ARENA_NEW(court->arena, struct family, 1);
    return *slot;
}

static const struct err *load_families(struct court *court, struct texts folds)
{
    const struct query *queries[] = { &Q_IMPORT_FAMILIES, &Q_IMPORT_REHEARSED_FAMILIES };
    const char *array = param_array(court->arena, folds);

    for (size_t i = 0; i <= court->batch->has_rehearsed; i++) {
        struct rows *rows;

        TRY(db_query(court->session, queries[i], PARAMS(array), &rows));
        while (rows_next(rows)) {
            struct link link = link_from_row(rows);

            family_add_stored(court->arena, family_of(court, link.fold), &link,
                              row_text(rows, "spelling"));
        }
    }
    return NULL;
}

static const struct err *load_blocks(struct court *court)
{
    struct index *hosts = index_new(court->arena);
    struct rows *rows;

    FOR_EACH_ENTRY(entry, court->batch)
        if (entry_is(entry, RECORD_LINK, OUTCOME_OPEN) && entry->link.host)
            index_slot(hosts, entry->link.host);
    for (size_t i = 0; i < hosts->keys.count; i++) {
        struct texts domains = blocks_domains_of(court->arena, hosts->keys.items[i]);

        for (size_t d = 0; d < domains.count; d++)
            index_slot(court->blocked, domains.items[d]);
    }
    TRY(db_query(court->session, &Q_IMPORT_BLOCKED,
                 PARAMS(param_array(court->arena, court->blocked->keys)), &rows));
    while (rows_next(rows)) {
        char *domain = arena_strdup(court->arena, row_text(rows, "domain"));

        *index_slot(court->blocked, domain) = domain;
    }
    if (!rows_count(rows))
        court->blocked = NULL;
    return NULL;
}

static void check_blocklist(struct court *court, struct entry *entry)
{
    /* A complete export has the links that the list has stopped, and they stay so. */
    if (!court->blocked || !entry->link.host || entry->link.blocked)
        return;
    struct texts domains = blocks_domains_of(court->arena, entry->link.host);
    for (size_t i = 0; i < domains.count; i++)
        if (*index_slot(court->blocked, domains.items[i]))
            entry_refuse(entry,
                         arena_printf(court->arena, "Links to %s are blocked.", domains.items[i]));
}

/* Where the code of a link with this destination and these protections is kept. */
static void **likeness_slot(struct court *court, const struct link *link)
{
    return index_slot(court->destinations,
                      arena_printf(court->arena, "%" PRId64 " %" PRId64 " %" PRId64 " %d%d %s",
                                   link->starts_at, link->expires_at, link->max_clicks,
                                   link->has_password, link->disabled, link->long_url));
}

static void note_destination(struct court *court, const struct link *link)
{
    if (!court->destinations || !link->long_url || link->blocked)
        return;
    void **slot = likeness_slot(court, link);
    if (!*slot)
        *slot = arena_strdup(court->arena, link->code);
}

static const struct err *load_destinations(struct court *court, int64_t owner_id, struct texts urls)
{
    const struct query *queries[] = { &Q_IMPORT_DESTINATIONS, &Q_IMPORT_REHEARSED_DESTINATIONS };
    struct params params =
        PARAMS(param_int(court->arena, owner_id), param_array(court->arena, urls));

    court->destinations = index_new(court->arena);
    for (size_t i = 0; i <= court->batch->has_rehearsed; i++) {
        struct rows *rows;

        TRY(db_query(court->session, queries[i], params, &rows));
        while (rows_next(rows)) {
            struct link link = link_from_row(rows);

            note_destination(court, &link);
        }
    }
    return NULL;
}

static void give_code(struct court *court, struct link *link, int64_t id)
{
    link->id = id;
    link->kind = CODE_GENERATED;
    link->code = code_generate(court->arena, court->install.code_key, id);
    link->fold = code_fold(court->arena, link->code);
}

/* For the entries that have no code, and whose owner has no such link. */
static const struct err *draw_codes(struct court *court)
{
    struct batch *batch = court->batch;
    struct link **links = ARENA_NEW(court->arena, struct link *, batch->count);
    size_t count = 0;

    FOR_EACH_ENTRY(entry, batch)
        if (entry_is(entry, RECORD_LINK, OUTCOME_OPEN) && !entry->name &&
            !*likeness_slot(court, &entry->link))
            links[count++] = &entry->link;
    if (!count)
        return NULL;

    int64_t *ids = ARENA_NEW(court->arena, int64_t, count);
    TRY(install_get(court->session, &court->install));
    TRY(ids_take(court->session, ids, count));
    for (size_t i = 0; i < count; i++) {
        give_code(court, links[i], ids[i]);
        family_of(court, links[i]->fold);
    }
    return NULL;
}

static const struct err *settle_codeless(struct court *court, struct entry *entry)
{
    struct link *link = &entry->link;
    const char *existing = *likeness_slot(court, link);

    if (existing) {
        link->code = existing;
        entry->outcome = OUTCOME_PRESENT;
        return NULL;
    }
    if (court->batch->is_dry) {
        link->code = link->fold = entry->spelling = "";
        link->kind = CODE_GENERATED;
        entry->outcome = OUTCOME_NEW;
        return NULL;
    }
    while (family_of(court, link->fold)->members.count) {
        size_t known = court->families->keys.count;
        int64_t id;

        TRY(ids_next(court->session, &id));
        give_code(court, link, id);
        family_of(court, link->fold);
        if (court->families->keys.count > known)
            TRY(load_families(court, (struct texts){ &link->fold, 1 }));
    }
    family_admit(court->arena, family_of(court, link->fold), entry, false);
    return NULL;
}

static const struct err *settle(struct court *court, struct entry *entry)
{
    struct family *family = entry->name ? family_of(court, entry->link.fold) : NULL;

    if (family)
        family_check_present(family, entry);
    if (entry->outcome == OUTCOME_OPEN)
        check_blocklist(court, entry);
    if (entry->outcome != OUTCOME_OPEN)
        return NULL;
    if (family)
        family_admit(court->arena, family, entry, court->batch->source->traits & SOURCE_OURS);
    else
        TRY(settle_codeless(court, entry));
    if (entry->outcome == OUTCOME_NEW)
        note_destination(court, &entry->link);
    return NULL;
}

const struct err *batch_settle_links(struct batch *batch, struct index *owners)
{
    struct arena *arena = batch->session->arena;
    struct court court = { batch, batch->session, arena, index_new(arena),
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
            family_of(&court, entry->link.fold);
        } else {
            texts_add(arena, &codeless_urls, entry->link.long_url);
            codeless_owner = entry->link.owner_id;
        }
    }
    if (codeless_urls.count)
        TRY(load_destinations(&court, codeless_owner, codeless_urls));
    if (codeless_urls.count && !batch->is_dry)
        TRY(draw_codes(&court));
    TRY(load_families(&court, court.families->keys));
    TRY(load_blocks(&court));

    FOR_EACH_ENTRY(entry, batch)
        if (entry_is(entry, RECORD_LINK, OUTCOME_OPEN))
            TRY(settle(&court, entry));
    return NULL;
}

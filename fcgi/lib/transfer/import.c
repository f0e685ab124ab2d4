#include "transfer/import.h"

#include <inttypes.h>
#include <stdlib.h>

#include "store/owners.h"
#include "transfer/batch.h"
#include "transfer/code_cells.h"
#include "transfer/json_items.h"

enum {
    BATCH_ENTRIES = 4000,
    BATCH_BYTES = 2 * 1024 * 1024,
    ADMINS_NAMED_MAX = 10
};

struct import_state {
    struct session *session;
    struct reader *reader;
    struct entry_rules rules;
    struct shared_host shared_host;
    struct batch batch;
    size_t capacity;
    int64_t records, batch_offset;
};

static bool names_admin(const struct record *record)
{
    return record->type == RECORD_OWNER &&
           json_object_get_boolean(json_object_object_get(record->object, "admin"));
}

/* Someone else's export could bring a key that opens everything here. */
static const struct err *note_new_admin(struct session *session, json_object *line,
                                        struct texts *admins)
{
    const char *name = json_object_get_string(json_object_object_get(line, "name"));
    struct owner owner;

    if (!name || admins->count == ADMINS_NAMED_MAX || owner_check_name(session->arena, name))
        return NULL;
    const struct err *err = owners_by_name(session, name, &owner);
    if (!err_is(err, ERR_NOT_FOUND))
        return err;
    texts_add(session->arena, admins, arena_strdup(session->arena, name));
    return NULL;
}

/* The first reading: which order the dates are in, whether the codes are short links, and which
 * admins would come in. */
static const struct err *survey(struct import_state *state, unsigned *orders, struct texts *admins)
{
    static const enum field dated[] = { FIELD_CREATED, FIELD_STARTS, FIELD_EXPIRES, FIELD_USED_UP };
    struct arena scratch = { 0 };
    const struct err *err = NULL;
    struct record record;

    arena_alloc(&scratch, 1); /* keeps a block to rewind into */
    for (struct arena mark = scratch; !err && state->reader->next(state->reader, &scratch, &record);
         arena_rewind(&scratch, mark)) {
        state->records++;
        for (size_t i = 0; i < COUNT(dated); i++)
            if (record.cells[dated[i]])
                *orders |= dates_order_shown(&scratch, record.cells[dated[i]]);
        if (state->reader->source->traits & SOURCE_IS_HANDMADE)
            code_cells_survey(&scratch, &state->shared_host, record.cells[FIELD_CODE]);
        if (names_admin(&record))
            err = note_new_admin(state->session, record.object, admins);
    }
    arena_free(&scratch);
    TRY(err);
    TRY(input_check(state->session->arena, state->reader->input));
    state->reader->rewind(state->reader);
    return NULL;
}

static const struct err *find_caution(struct import *import, struct texts admins)
{
    struct session *session = import->state->session;
    struct rows *row;

    if (import->state->rules.source->traits & SOURCE_HIDES_PROTECTION)
        import->caution = arena_printf(
            session->arena,
            "%s's export does not show which links have a password, a click limit or an expiry. "
            "Any that do will be open to all here.",
            import->source);
    if (!admins.count)
        return NULL;
    TRY(db_query_row(session, &Q_IMPORT_HAS_LINKS, NO_PARAMS, &row));
    if (row_bool(row, "has_links"))
        import->caution = arena_printf(
            session->arena,
            "The file brings admins, whose keys will manage the links that are here too: %s%s.",
            text_join(session->arena, admins, ", "),
            admins.count == ADMINS_NAMED_MAX ? " and perhaps more" : "");
    return NULL;
}

const struct err *import_open(struct session *session, FILE *file,
                              const struct import_options *options, struct import *out)
{
    struct arena *arena = session->arena;
    struct import_state *state = ARENA_NEW(arena, struct import_state, 1);
    struct texts admins = { 0 };
    struct input *input;
    enum date_order dates;
    unsigned shown = DATES_UNKNOWN;

    if (options->owner)
        TRY(owner_check_name(arena, options->owner));
    TRY(dates_order_named(arena, options->dates, &dates));
    TRY(input_open(arena, file, options->encoding, &input));
    TRY(json_items_fit(input) ? reader_open_json(arena, input, &state->reader)
                              : reader_open_csv(arena, input, &state->reader));

    const struct source *source = state->reader->source;
    if (!options->owner && !(source->traits & SOURCE_COMPLETE))
        return err_new(arena, ERR_USAGE, "Name the owner of these links with --owner.");
    state->session = session;
    TRY(survey(state, &shown, &admins));
    if (!shown && source->traits & SOURCE_MONTH_FIRST)
        shown = DATES_AMERICAN;

    state->rules =
        (struct entry_rules){ session->config,       source,
                              dates ? dates : shown, state->reader->decimal_mark,
                              clock_now(),           code_cells_host(&state->shared_host) };
    state->batch = (struct batch){ session, source, options->owner, .is_dry = options->is_dry };
    *out = (struct import){ .source = source->name, .state = state };
    return find_caution(out, admins);
}

static void report(struct import *import, const struct import_listener *listener,
                   const struct entry *entry)
{
    struct import_state *state = import->state;
    struct import_notice notice = { entry->line, entry->name, entry->outcome == OUTCOME_REFUSED,
                                    .message = entry->message };

    import->totals.refused += notice.is_refused;
    if (entry->type == RECORD_LINK && !notice.is_refused) {
        import->totals.added += entry->outcome == OUTCOME_NEW;
        import->totals.present += entry->outcome == OUTCOME_PRESENT;
        if (!entry->name)
            notice.long_url = entry->link.long_url;
        if (!entry->name && *entry->link.code)
            notice.short_url = code_short_url(state->session->arena,
                                              state->session->config->base_url, entry->link.code);
    }
    if (notice.message || notice.long_url)
        listener->notice(listener->context, &notice);
}

static const struct err *flush(struct import *import, const struct import_listener *listener)
{
    struct import_state *state = import->state;
    const struct input *input = state->reader->input;

    if (state->batch.count)
        TRY(batch_run(&state->batch));
    FOR_EACH_ENTRY(entry, &state->batch)
        report(import, listener, entry);
    if (listener->progress)
        listener->progress(listener->context, (double)input->place.offset / (double)input->size,
                           &import->totals);
    state->batch.count = state->capacity = 0;
    state->batch_offset = input->place.offset;
    return NULL;
}

static void append(struct import_state *state, const struct entry *entry)
{
    struct batch *batch = &state->batch;

    if (batch->count == state->capacity) {
        state->capacity = batch->count ? 2 * batch->count : BATCH_ENTRIES + ENTRIES_PER_RECORD_MAX;
        batch->entries = arena_grow(state->session->arena, batch->entries,
                                    batch->count * sizeof *entry, state->capacity * sizeof *entry);
    }
    batch->entries[batch->count++] = *entry;
}

/* A link is stored together with its clicks, and with the other spellings of its code. */
static bool must_stay_with(const struct batch *batch, const struct entry *entry)
{
    if (!(batch->source->traits & SOURCE_OURS))
        return false;
    if (entry->type == RECORD_CLICKS)
        return true;

    const struct entry *last = &batch->entries[batch->count - 1];
    while (last > batch->entries && last->type == RECORD_CLICKS)
        last--;
    return entry->type == RECORD_LINK && last->type == RECORD_LINK &&
           text_equals(entry->link.fold, last->link.fold);
}

static void free_arena(void *arena)
{
    arena_free(arena);
}

static const struct err *run_batches(struct import *import, const struct import_listener *listener)
{
    struct import_state *state = import->state;
    struct reader *reader = state->reader;
    struct arena *arena = state->session->arena;
    const struct arena mark = *arena;

    for (bool has_more = true; has_more;) {
        bool is_full = state->batch.count >= BATCH_ENTRIES ||
                       (state->batch.count &&
                        reader->input->place.offset - state->batch_offset >= BATCH_BYTES);
        /* The record that may start the next batch must outlive this one. */
        struct arena apart = { 0 };
        struct arena *home = is_full ? &apart : arena;
        struct entry entries[ENTRIES_PER_RECORD_MAX];
        const struct err *err = NULL;
        struct record record;

        has_more = reader->next(reader, home, &record);
        size_t count = has_more ? entries_from_record(home, &state->rules, &record, entries) : 0;
        state->batch.is_last = !has_more;
        if (!has_more || (is_full && !must_stay_with(&state->batch, entries))) {
            err = flush(import, listener);
            if (!err)
                arena_rewind(arena, mark);
        }
        if (is_full)
            arena_defer(arena, free_arena, arena_grow(arena, &apart, sizeof apart, sizeof apart));
        TRY(err);
        for (size_t i = 0; i < count; i++)
            append(state, &entries[i]);
    }
    return input_check(arena, reader->input);
}

/* What there is to say of the file as a whole. */
static struct texts file_notes(const struct import_state *state)
{
    struct arena *arena = state->session->arena;
    const struct reader *reader = state->reader;
    struct texts notes = { 0 };

    if (reader->announced > state->records)
        texts_add(arena, &notes,
                  arena_printf(arena,
                               "The file has only %" PRId64 " of %" PRId64
                               " links. Fetch the other pages too.",
                               state->records, reader->announced));
    /* One of them may be a code or a protection under a name that we do not know. */
    if (reader->ignored.count)
        texts_add(arena, &notes,
                  arena_printf(arena, "These columns are ignored: %.500s.",
                               text_join(arena, reader->ignored, ", ")));
    if (state->rules.shared_host)
        texts_add(arena, &notes,
                  arena_printf(arena, "Every code starts with %s/, which is left off.",
                               state->rules.shared_host));
    return notes;
}

const struct err *import_run(struct import *import, const struct import_listener *listener)
{
    struct import_state *state = import->state;
    struct session *session = state->session;
    int64_t header_line = state->reader->input->place.line;
    const struct texts notes = file_notes(state);

    for (size_t i = 0; i < notes.count; i++)
        listener->notice(listener->context,
                         &(struct import_notice){ .line = header_line ? header_line : 1,
                                                  .message = notes.items[i] });
    if (state->batch.is_dry) {
        TRY(db_begin(session));
        return db_end(session, run_batches(import, listener));
    }
    TRY(batch_find_subscribers(&state->batch));
    return run_batches(import, listener);
}

const char *import_summary(const struct import *import)
{
    const struct import_totals *totals = &import->totals;
    bool is_dry = import->state->batch.is_dry;

    return arena_printf(import->state->session->arena,
                        "From %s: %" PRId64 " imported, %" PRId64 " already here, %" PRId64
                        " refused.%s",
                        import->source, totals->added, totals->present, totals->refused,
                        is_dry ? " This was a dry run: nothing was written." : "");
}

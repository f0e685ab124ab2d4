#include "transfer/entry.h"

#include <sodium.h>
#include <string.h>

#include "base/csv_out.h"
#include "base/timestamp.h"
#include "core/draft.h"
#include "transfer/cells.h"
#include "transfer/code_cells.h"
#include "transfer/json_lines.h"

/* The most that checking an imported password hash may take. */
enum {
    HASH_KIB_MAX = 64 * 1024,
    HASH_PASSES_MAX = 8
};

#define NOTHING "- n/a never none unlimited"
#define OPEN "active archived enabled hidden live ok published"
#define CLOSED \
    "banned blocked closed deactivated deleted disabled expired inactive paused removed suspended"

struct row {
    struct arena *arena;
    const struct entry_rules *rules;
    const char **cells;
    unsigned traits;
};

void entry_refuse(struct entry *entry, const char *cause)
{
    entry->outcome = OUTCOME_REFUSED;
    entry->message = cause;
}

static void add_note(const struct row *row, struct entry *entry, const char *note)
{
    entry->message =
        entry->message ? arena_printf(row->arena, "%s %s", entry->message, note) : note;
}

/* Whether the cell is a way of writing that there is nothing. A code can be any word. */
static bool is_placeholder(const struct row *row, enum field field, const char *cell)
{
    if (row->traits & SOURCE_OURS || field == FIELD_CODE || field == FIELD_SHORT_LINK)
        return false;
    if (text_equals(cell, "NULL") || text_equals(cell, "\\N") ||
        text_starts_with(cell, "0000-00-00"))
        return true;
    return (field == FIELD_EXPIRES || field == FIELD_MAX_CLICKS) && cells_is_one_of(cell, NOTHING);
}

/* Afterwards a cell is NULL, or has something in it. */
static void clean_cells(const struct row *row)
{
    for (enum field field = FIELD_IGNORED + 1; field < FIELD_COUNT; field++) {
        const char *cell = row->cells[field];

        if (!cell)
            continue;
        if (row->traits & SOURCE_GUARDS_FORMULAS)
            cell = csv_out_original(cell);
        if (!(row->traits & SOURCE_OURS) && field != FIELD_PASSWORD)
            cell = cells_trim(row->arena, cell);
        /* ="007" is how a file keeps a spreadsheet from dropping the zeros. */
        if (row->traits & SOURCE_IS_HANDMADE && text_starts_with(cell, "=\"") &&
            text_equals(strchr(cell + 2, '"'), "\""))
            cell = arena_strndup(row->arena, cell + 2, strlen(cell) - 3);
        row->cells[field] = *cell && !is_placeholder(row, field, cell) ? cell : NULL;
    }
}

static const struct err *set_code(const struct row *row, const char *code, struct link *link)
{
    const char *kind = row->cells[FIELD_KIND];
    const char *alias;

    if (!kind || text_equals(kind, "imported")) {
        link->kind = CODE_IMPORTED;
        TRY(code_check_imported(row->arena, code));
    } else if (text_equals(kind, "generated") && code_looks_generated(code)) {
        link->kind = CODE_GENERATED;
    } else if (text_equals(kind, "alias") && !code_from_alias(row->arena, code, &alias) &&
               text_equals(alias, code)) {
        link->kind = CODE_ALIAS;
    } else {
        return err_new(row->arena, ERR_INVALID,
                       "The code is not of the kind \"%s\". The kind \"imported\" takes any.",
                       kind);
    }
    link->code = code;
    link->fold = code_fold(row->arena, code);
    return NULL;
}

static const struct err *read_time(const struct row *row, enum field field, const char *what,
                                   moment *out)
{
    const char *cell = row->cells[field];
    struct date date;

    if (!cell)
        return NULL;
    TRY(dates_read(row->arena, what, cell, row->rules->dates, &date));
    *out = date.when + (field == FIELD_EXPIRES && !date.has_time ? DAY - SECOND : 0);
    /* A moment of 0 would mean none. */
    *out += *out == 0;
    return NULL;
}

static const struct err *read_count(const struct row *row, enum field field, const char *what,
                                    int64_t *out)
{
    return cells_read_count(row->arena, what, row->cells[field], row->rules->decimal_mark, out);
}

static const struct err *read_words(const struct row *row, struct texts tags, struct entry *entry)
{
    const char *title = row->cells[FIELD_TITLE];
    bool is_exact = row->traits & SOURCE_OURS;

    if (title && !is_exact) {
        const char *whole = cells_one_line(row->arena, title);

        title = cells_cut(row->arena, whole, TITLE_MAX);
        if (title != whole)
            add_note(row, entry,
                     arena_printf(row->arena, "The title was cut to %d characters.", TITLE_MAX));
    }
    if (title)
        TRY(draft_set_title(row->arena, title, &entry->link));

    const char *joined = row->cells[FIELD_TAGS];
    if (joined)
        tags = is_exact ? text_split(row->arena, joined, ",")
                        : text_split(row->arena, cells_one_line(row->arena, joined), ",|");
    return tags.count ? draft_set_tags(row->arena, tags, &entry->link) : NULL;
}

/* A hash names its own cost, as in $argon2id$v=19$m=19456,t=2, and every guess would pay it. */
static bool is_our_hash(struct arena *arena, const char *hash)
{
    struct texts parts = text_split(arena, hash, "$,=");

    return text_starts_with(hash, crypto_pwhash_STRPREFIX "v=19$m=") &&
           strlen(hash) < crypto_pwhash_STRBYTES && parts.count > 6 &&
           text_to_int(parts.items[4], 1, HASH_KIB_MAX, &(int64_t){ 0 }) &&
           text_to_int(parts.items[6], 1, HASH_PASSES_MAX, &(int64_t){ 0 });
}

static const struct err *read_password(const struct row *row, struct entry *entry)
{
    const char *hash = row->cells[FIELD_PASSWORD_HASH];
    const char *flag = row->cells[FIELD_HAS_PASSWORD];
    const char *password = row->cells[FIELD_PASSWORD];

    if (hash && !is_our_hash(row->arena, hash))
        return err_new(row->arena, ERR_INVALID, "The password hash is not one that terse made.");
    if (password && cells_is_one_of(password, NOTHING " 0")) {
        add_note(row, entry,
                 arena_printf(row->arena, "The password \"%s\" is taken to mean none.", password));
        password = NULL;
    }
    if (password && (cells_is_no(password) || !*cells_trim(row->arena, password)))
        password = NULL;

    /* A yes, stars or another program's hash stand for a password, and are not it. */
    bool is_withheld = password ? cells_is_yes(password) || !password[strspn(password, "*")] ||
                                      text_starts_with(password, "$2") ||
                                      text_starts_with(password, "$argon")
                                : flag && !cells_is_no(flag);
    if (is_withheld && !hash)
        return err_new(row->arena, ERR_INVALID,
                       "The link has a password that the file does not give, and would be open to "
                       "all. Write the password in its \"password\" field.");
    if (password && text_characters(password) > PASSWORD_MAX)
        return err_new(row->arena, ERR_INVALID, "The password is over %d characters.",
                       PASSWORD_MAX);
    entry->password = hash ? NULL : password;
    entry->link.password_hash = hash;
    entry->link.has_password = hash || password;
    return NULL;
}

static const struct err *read_ban(const struct row *row, struct entry *entry)
{
    const char *status = row->cells[FIELD_STATUS];
    const char *enabled = row->cells[FIELD_ENABLED];
    struct link *link = &entry->link;
    bool is_enabled;

    TRY(cells_read_truth(row->arena, "blocked", row->cells[FIELD_BLOCKED], &link->blocked));
    TRY(cells_read_truth(row->arena, "disabled", row->cells[FIELD_DISABLED], &link->disabled));
    TRY(cells_read_truth(row->arena, "enabled", enabled, &is_enabled));
    link->disabled |= enabled && !is_enabled;

    if (status && (cells_is_no(status) || cells_is_one_of(status, CLOSED))) {
        link->disabled = true;
    } else if (status && !cells_is_yes(status) && !cells_is_one_of(status, OPEN)) {
        if (row->traits & SOURCE_KNOWN_STATUSES)
            return err_new(row->arena, ERR_INVALID,
                           "The status \"%s\" may mean that the link is closed. Write Active or "
                           "Disabled.",
                           status);
        add_note(
            row, entry,
            arena_printf(row->arena, "The status \"%s\" is not known, and is left out.", status));
    }
    if (link->disabled && !(row->traits & SOURCE_OURS))
        add_note(row, entry, "It was closed there, so it comes in disabled.");
    return NULL;
}

static const struct err *read_counts(const struct row *row, struct link *link)
{
    enum field total = row->cells[FIELD_IMPORTED_CLICKS] ? FIELD_IMPORTED_CLICKS : FIELD_CLICKS;

    TRY(read_count(row, total, "click count", &link->imported_clicks));
    TRY(read_count(row, FIELD_MAX_CLICKS, "click limit", &link->max_clicks));
    TRY(read_count(row, FIELD_USED_CLICKS, "count of used clicks", &link->used_clicks));
    TRY(read_time(row, FIELD_USED_UP, "time of the last click", &link->used_up_at));
    if (row->cells[FIELD_MAX_CLICKS] && !link->max_clicks)
        return err_new(row->arena, ERR_INVALID,
                       "A click limit of 0 is ambiguous. Leave it empty for no limit.");
    if (link->max_clicks && !(row->traits & SOURCE_OURS)) {
        link->used_clicks = link->imported_clicks;
        link->used_up_at = link->used_clicks >= link->max_clicks ? row->rules->now : 0;
    }
    return NULL;
}

static const struct err *read_link(const struct row *row, struct texts tags, struct entry *entry)
{
    const struct code_rules codes = { row->rules->config, row->traits, row->rules->shared_host };
    const char *destination = row->cells[FIELD_DESTINATION];
    struct link *link = &entry->link;

    entry->owner = row->traits & SOURCE_COMPLETE ? row->cells[FIELD_OWNER] : NULL;
    TRY(code_cells_read(row->arena, &codes, row->cells, &entry->name));
    if (entry->name)
        TRY(set_code(row, entry->name, link));
    else if (row->traits & SOURCE_COMPLETE)
        return err_new(row->arena, ERR_INVALID, "The link has no code.");

    if (destination)
        TRY(draft_set_destination(row->arena, row->rules->config, destination, link));
    else if (!(row->traits & SOURCE_COMPLETE))
        return err_new(row->arena, ERR_INVALID, "The row has no destination.");
    if (row->cells[FIELD_ROUTING])
        add_note(row, entry,
                 "Its dynamic routing is left out: all visitors get the one destination.");

    TRY(read_words(row, tags, entry));
    TRY(read_time(row, FIELD_CREATED, "creation time", &link->created_at));
    /* The mark of 24/01/31 read the wrong way round. A local time may be up to a day ahead. */
    if (link->created_at > row->rules->now + DAY && !(row->traits & SOURCE_OURS))
        return err_new(row->arena, ERR_INVALID,
                       "The creation time \"%s\" reads as %s, which is still to come. Write it as "
                       "2024-01-31.",
                       row->cells[FIELD_CREATED],
                       timestamp_format_date(row->arena, link->created_at));
    TRY(read_time(row, FIELD_STARTS, "start", &link->starts_at));
    TRY(read_time(row, FIELD_EXPIRES, "expiry", &link->expires_at));
    TRY(read_counts(row, link));
    TRY(read_password(row, entry));
    TRY(read_ban(row, entry));
    if (!link->created_at)
        link->created_at = row->rules->now;
    if (!entry->name && (link->used_up_at || link_state(link, row->rules->now) == LINK_EXPIRED))
        return err_new(row->arena, ERR_INVALID, "It has no code to keep, and has already ended.");
    return cells_read_truth(row->arena, "forwardQuery", row->cells[FIELD_FORWARD_QUERY],
                            &link->forward_query);
}

static void read_entry(const struct row *row, const struct record *record, struct entry *entry)
{
    const struct err *err = record->fault;

    *entry = (struct entry){ .type = record->type, .line = record->line, .message = record->note };
    if (!err)
        err = record->type == RECORD_LINK ? read_link(row, record->tags, entry)
                                          : json_lines_read(row->arena, record->object, entry);
    entry->is_unfit = err != NULL;
    if (err)
        entry_refuse(entry, err->message);
}

size_t entries_from_record(struct arena *arena, const struct entry_rules *rules,
                           struct record *record, struct entry out[static ENTRIES_PER_RECORD_MAX])
{
    const struct row row = { arena, rules, record->cells, rules->source->traits };

    clean_cells(&row);
    const char *original = row.cells[FIELD_SHORT_LINK];
    const char *custom = row.cells[FIELD_CUSTOM_LINK];
    struct texts links = custom ? text_split(arena, custom, ", \n") : (struct texts){ 0 };

    if (custom && original && !texts_contain(links, original))
        texts_add(arena, &links, original);
    if (links.count > ENTRIES_PER_RECORD_MAX && !record->fault)
        record->fault =
            err_new(arena, ERR_INVALID, "The row has over %d links.", ENTRIES_PER_RECORD_MAX);
    if (!links.count || record->fault) {
        read_entry(&row, record, out);
        return 1;
    }
    for (size_t i = 0; i < links.count; i++) {
        row.cells[FIELD_SHORT_LINK] = links.items[i];
        read_entry(&row, record, &out[i]);
        /* The clicks count once. */
        if (i)
            out[i].link.imported_clicks = 0;
    }
    return links.count;
}

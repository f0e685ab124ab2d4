/* Records from JSON: terse's lines, pages of links from an API, or phpMyAdmin's dump. */
#include <inttypes.h>
#include <string.h>

#include "transfer/json_items.h"
#include "transfer/reader.h"

enum {
    IGNORED_MAX = 100
};

struct json_reader {
    struct reader reader;
    struct json_items *items;
    int64_t table; /* of a dump, the wrapper that holds the links; else 0 */

    /* Most items have the keys of the one before. */
    struct arena keys_arena;
    struct texts keys;
    struct columns columns;
    const struct err *rivalry;

    struct arena ignored_arena;
};

static const char *const type_names[] = {
    [RECORD_LINK] = "link",
    [RECORD_OWNER] = "owner",
    [RECORD_BLOCK] = "block",
    [RECORD_CLICKS] = "clicks",
};

static const char *type_of(json_object *object)
{
    return json_object_get_string(json_object_object_get(object, "type"));
}

static bool has_same_keys(const struct json_reader *json, json_object *item)
{
    size_t i = 0;

    for (struct lh_entry *member = lh_table_head(json_object_get_object(item)); member;
         member = lh_entry_next(member), i++)
        if (i == json->keys.count || strcmp(lh_entry_k(member), json->keys.items[i]) != 0)
            return false;
    return i && i == json->keys.count;
}

static struct texts keys_of(struct arena *arena, json_object *item)
{
    struct texts keys = { 0 };

    if (json_object_is_type(item, json_type_object))
        for (struct lh_entry *member = lh_table_head(json_object_get_object(item)); member;
             member = lh_entry_next(member))
            texts_add(arena, &keys, arena_strdup(arena, lh_entry_k(member)));
    return keys;
}

static void learn_keys(struct json_reader *json, json_object *item)
{
    struct arena *arena = &json->keys_arena;

    arena_free(arena);
    json->keys = keys_of(arena, item);
    json->rivalry = columns_recognise(arena, json->reader.source, json->keys, &json->columns);

    struct texts *ignored = &json->reader.ignored;
    for (size_t i = 0; i < json->columns.ignored.count && ignored->count < IGNORED_MAX; i++)
        if (!texts_contain(*ignored, json->columns.ignored.items[i]))
            texts_add(&json->ignored_arena, ignored,
                      arena_strdup(&json->ignored_arena, json->columns.ignored.items[i]));
}

static const struct err *read_text(struct arena *arena, const char *key, json_object *value,
                                   const char **out)
{
    const char *text = json_object_get_string(value);

    if (json_object_is_type(value, json_type_object) || json_object_is_type(value, json_type_array))
        return err_new(arena, ERR_INVALID, "\"%s\" must be a single value.", key);
    if (json_object_is_type(value, json_type_string) &&
        !text_is_utf8(text, (size_t)json_object_get_string_len(value)))
        return err_new(arena, ERR_INVALID, "\"%s\" holds a NUL or is not Unicode.", key);
    *out = text ? arena_strdup(arena, text) : "";
    return NULL;
}

/* Shlink's API keeps a link's limits and its total a level down. */
static void lift_nested(json_object *item)
{
    static const struct {
        const char *parent, *key, *lifted;
    } nested[] = {
        { "meta", "validSince", "validSince" },
        { "meta", "validUntil", "validUntil" },
        { "meta", "maxVisits", "maxVisits" },
        { "visitsSummary", "total", "visitsCount" },
    };

    for (size_t i = 0; i < COUNT(nested); i++) {
        json_object *value =
            json_object_object_get(json_object_object_get(item, nested[i].parent), nested[i].key);

        if (value)
            json_set(item, nested[i].lifted, json_object_get(value));
    }
}

static const struct err *read_link(struct json_reader *json, struct arena *arena, json_object *item,
                                   struct record *out)
{
    lift_nested(item);
    if (!has_same_keys(json, item))
        learn_keys(json, item);
    if (json->rivalry)
        return err_new(arena, ERR_INVALID, "%s", json->rivalry->message);
    /* Only a null one makes a tombstone. */
    if (!json->columns.known)
        return err_new(arena, ERR_INVALID, "The link has no key for its destination.");

    const enum field *field = json->columns.fields;
    for (struct lh_entry *member = lh_table_head(json_object_get_object(item)); member;
         member = lh_entry_next(member), field++) {
        json_object *value = lh_entry_v(member);

        if (*field == FIELD_TAGS && json_object_is_type(value, json_type_array)) {
            for (size_t i = 0; i < json_object_array_length(value); i++) {
                json_object *element = json_object_array_get_idx(value, i);
                json_object *name =
                    json_object_object_get(element, "name"); /* as Dub's API has it */
                const char *tag = NULL;

                TRY(read_text(arena, "tags", name ? name : element, &tag));
                texts_add(arena, &out->tags, tag);
            }
        } else if (*field != FIELD_IGNORED) {
            TRY(read_text(arena, lh_entry_k(member), value, &out->cells[*field]));
        }
    }
    return NULL;
}

static const struct err *read_item(struct json_reader *json, struct arena *arena, json_object *item,
                                   struct record *out)
{
    if (!json_object_is_type(item, json_type_object))
        return err_new(arena, ERR_INVALID, "A JSON object was expected here.");
    if (json->reader.source != &source_json_lines)
        return read_link(json, arena, item, out);

    for (enum record_type type = 0; type < COUNT(type_names); type++) {
        if (!text_equals(type_of(item), type_names[type]))
            continue;
        out->type = type;
        if (type == RECORD_LINK)
            return read_link(json, arena, item, out);
        out->object = json_keep(arena, json_object_get(item));
        return NULL;
    }
    return err_new(arena, ERR_INVALID, "\"type\" must be link, owner, block or clicks.");
}

/* A link may have a list under "data" or "links" of its own. */
static bool is_page(struct arena *arena, const struct json_item *item)
{
    struct columns columns;

    if (!item->is_wrapper)
        return false;
    columns_recognise(arena, NULL, keys_of(arena, item->value), &columns);
    for (size_t i = 0; columns.known && i < columns.count; i++)
        if (columns.fields[i] == FIELD_CODE || columns.fields[i] == FIELD_SHORT_LINK)
            return false;
    return true;
}

static void note_total(struct reader *reader, json_object *page)
{
    json_object *shlink =
        json_object_object_get(json_object_object_get(page, "shortUrls"), "pagination");

    if (!reader->announced)
        reader->announced =
            json_object_get_int64(shlink ? json_object_object_get(shlink, "totalItems")
                                         : json_object_object_get(page, "total"));
}

static bool next_record(struct reader *reader, struct arena *arena, struct record *out)
{
    struct json_reader *json = (struct json_reader *)reader;
    struct json_item item;

    while (json_items_next(json->items, arena, &item)) {
        *out = (struct record){ .line = item.line, .fault = item.fault };
        if (item.fault)
            return true;
        if (is_page(arena, &item)) {
            note_total(reader, item.value);
        } else if (json->table ? item.wrapper == json->table
                               : !text_equals(type_of(item.value), "terse")) {
            out->fault = read_item(json, arena, item.value, out);
            return true;
        }
    }
    return false;
}

static void rewind_values(struct reader *reader)
{
    json_items_rewind(((struct json_reader *)reader)->items);
}

static void close_reader(void *object)
{
    struct json_reader *json = object;

    arena_free(&json->keys_arena);
    arena_free(&json->ignored_arena);
}

static const struct err *with_line(struct arena *arena, const struct json_item *item)
{
    return err_new(arena, ERR_INVALID, "Line %" PRId64 ": %s", item->line, item->fault->message);
}

/* A dump may be of a whole database. The first row of each table shows whether it holds links. */
static const struct err *find_table(struct json_reader *json, struct arena *arena)
{
    struct json_item item;

    for (int64_t seen = 0; json_items_next(json->items, arena, &item);) {
        struct columns columns;

        if (item.fault)
            return with_line(arena, &item);
        if (item.is_wrapper || item.wrapper <= seen)
            continue;
        seen = item.wrapper;
        columns_recognise(arena, NULL, keys_of(arena, item.value), &columns);
        if (!columns.known)
            continue;
        if (json->table)
            return err_new(arena, ERR_INVALID,
                           "More than one table of this dump could hold links. Export only the one "
                           "that does, such as yourls_url.");
        json->table = seen;
        learn_keys(json, item.value);
    }
    return NULL;
}

/* The first item tells the source. */
static const struct err *recognise(struct json_reader *json, struct arena *arena)
{
    struct json_item first = { 0 };

    while (json_items_next(json->items, arena, &first) && !first.fault && is_page(arena, &first))
        first.value = NULL;
    if (first.fault)
        return with_line(arena, &first);
    const char *type = type_of(first.value);

    if (text_equals(type, "terse") &&
        json_object_get_int(json_object_object_get(first.value, "version")) != JSON_LINES_VERSION)
        return err_new(arena, ERR_INVALID, "Another version of terse wrote this file. Upgrade.");
    /* Lines that were picked out of an export have no first line. */
    if (text_equals(type, "terse") ||
        (text_equals(type, "link") && json_object_object_get(first.value, "kind"))) {
        json->reader.source = &source_json_lines;
        return NULL;
    }
    if (text_equals(type, "header"))
        TRY(find_table(json, arena));
    else
        learn_keys(json, first.value);
    if (!json->columns.known)
        return err_new(arena, ERR_INVALID,
                       "The JSON holds no links: objects with a destination, under a key such as "
                       "\"url\" or \"target\".");
    json->reader.source = json->columns.source;
    return NULL;
}

const struct err *reader_open_json(struct arena *arena, struct input *input, struct reader **out)
{
    struct json_reader *json = ARENA_NEW(arena, struct json_reader, 1);

    json->reader = (struct reader){
        .input = input, .decimal_mark = '.', .next = next_record, .rewind = rewind_values
    };
    json->items = json_items_open(arena, input);
    arena_defer(arena, close_reader, json);
    *out = &json->reader;

    TRY(recognise(json, arena));
    rewind_values(*out);
    return NULL;
}

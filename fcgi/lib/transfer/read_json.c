/* A JSON file is a run of values: terse's lines, pages of links from an API, or lists of either. */
#include <inttypes.h>
#include <string.h>

#include "transfer/reader.h"

enum {
    VALUE_MIB_MAX = 64,
    IGNORED_MAX = 100
};

struct json_reader {
    struct reader reader;
    json_tokener *tokener;
    size_t used; /* of the input's line */

    /* The value in hand, and the items in it that are still to be given. */
    json_object *items;
    size_t next_item;
    int64_t line;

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

static void collect_items(json_object *items, json_object *value)
{
    json_object *list = value;

    if (json_object_is_type(value, json_type_object) &&
        !json_object_object_get_ex(value, "data", &list))
        json_object_object_get_ex(value, "links", &list);
    if (!json_object_is_type(list, json_type_array)) {
        if (!text_equals(type_of(value), "terse"))
            json_object_array_add(items, json_object_get(value));
        return;
    }
    for (size_t i = 0; i < json_object_array_length(list); i++)
        collect_items(items, json_object_array_get_idx(list, i));
}

static bool next_line(struct input *input)
{
    if (!input_next(input))
        return false;
    input->length = json_mend_escapes(input->text, input->length);
    return true;
}

/* Steps to the next text that is not white space, or the fence around a pasted file. */
static bool find_value(struct json_reader *json)
{
    struct input *input = json->reader.input;

    for (;; json->used = 0) {
        if (json->used < input->length)
            json->used += strspn(input->text + json->used, " \t\n");
        if (json->used < input->length && !text_starts_with(input->text, "```"))
            return true;
        if (!next_line(input))
            return false;
    }
}

/* After a fault, reading goes on at the next line that starts an object. */
static void skip_damage(struct json_reader *json, struct input_place second_line)
{
    struct input *input = json->reader.input;

    json_tokener_reset(json->tokener);
    input_seek(input, second_line);
    while (next_line(input) && input->text[0] != '{')
        ;
    json->used = input->place.line > second_line.line && input->text[0] == '{' ? 0 : input->length;
}

static const struct err *read_value(struct json_reader *json, struct arena *arena,
                                    json_object **value)
{
    struct input *input = json->reader.input;
    struct input_place second_line = input->place;
    enum json_tokener_error fault;

    json->line = input->place.line;
    for (;; json->used = 0) {
        *value = json_tokener_parse_ex(json->tokener, input->text + json->used,
                                       (int)(input->length - json->used));
        fault = json_tokener_get_error(json->tokener);
        if (fault != json_tokener_continue ||
            input->place.offset - second_line.offset > VALUE_MIB_MAX << 20 || !next_line(input))
            break;
    }
    if (fault == json_tokener_success) {
        json->used += json_tokener_get_parse_end(json->tokener);
        json_tokener_reset(json->tokener);
        return NULL;
    }
    int64_t line = input->place.line;
    skip_damage(json, second_line);
    if (fault == json_tokener_continue)
        return err_new(arena, ERR_INVALID, "The JSON is cut short, or one value is over %d MiB.",
                       VALUE_MIB_MAX);
    return err_new(arena, ERR_INVALID, "The JSON is malformed by line %" PRId64 ": %s.", line,
                   json_tokener_error_desc(fault));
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

static void learn_keys(struct json_reader *json, json_object *item)
{
    struct arena *arena = &json->keys_arena;

    arena_free(arena);
    json->keys = (struct texts){ 0 };
    for (struct lh_entry *member = lh_table_head(json_object_get_object(item)); member;
         member = lh_entry_next(member))
        texts_add(arena, &json->keys, arena_strdup(arena, lh_entry_k(member)));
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

static const struct err *read_link(struct json_reader *json, struct arena *arena, json_object *item,
                                   struct record *out)
{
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
                const char *tag = NULL;

                TRY(read_text(arena, "tags", json_object_array_get_idx(value, i), &tag));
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

static void drop_items(struct json_reader *json)
{
    json_object_put(json->items);
    json->items = json_object_new_array();
    json->next_item = 0;
}

static bool next_record(struct reader *reader, struct arena *arena, struct record *out)
{
    struct json_reader *json = (struct json_reader *)reader;

    while (json->next_item == json_object_array_length(json->items)) {
        json_object *value;

        if (!find_value(json))
            return false;
        const struct err *fault = read_value(json, arena, &value);
        if (fault) {
            *out = (struct record){ .line = json->line, .fault = fault };
            return true;
        }
        drop_items(json);
        collect_items(json->items, value);
        json_object_put(value);
    }
    *out = (struct record){ .line = json->line };
    out->fault =
        read_item(json, arena, json_object_array_get_idx(json->items, json->next_item++), out);
    return true;
}

static void rewind_values(struct reader *reader)
{
    struct json_reader *json = (struct json_reader *)reader;

    input_seek(reader->input, (struct input_place){ 0 });
    json->used = reader->input->length;
    drop_items(json);
}

static void close_reader(void *object)
{
    struct json_reader *json = object;

    json_tokener_free(json->tokener);
    json_object_put(json->items);
    arena_free(&json->keys_arena);
    arena_free(&json->ignored_arena);
}

/* The first value tells the source. */
static const struct err *recognise(struct json_reader *json, struct arena *arena)
{
    json_object *first;

    find_value(json);
    TRY(read_value(json, arena, &first));
    json_keep(arena, first);
    json_object *head =
        json_object_is_type(first, json_type_array) ? json_object_array_get_idx(first, 0) : first;
    const char *type = type_of(head);

    if (text_equals(type, "terse") &&
        json_object_get_int(json_object_object_get(head, "version")) != JSON_LINES_VERSION)
        return err_new(arena, ERR_INVALID, "Another version of terse wrote this file. Upgrade.");
    /* Lines that were picked out of an export have no first line. */
    if (text_equals(type, "terse") ||
        (text_equals(type, "link") && json_object_object_get(head, "kind"))) {
        json->reader.source = &source_json_lines;
        return NULL;
    }
    collect_items(json->items, first);
    json_object *item = json_object_array_get_idx(json->items, 0);
    if (json_object_is_type(item, json_type_object))
        learn_keys(json, item);
    if (!json->columns.known)
        return err_new(arena, ERR_INVALID,
                       "The JSON holds no links: objects with a destination, under a key such as "
                       "\"url\" or \"target\".");
    json->reader.source = json->columns.source;
    if (json_object_object_get(head, "data"))
        json->reader.announced = json_object_get_int64(json_object_object_get(head, "total"));
    return NULL;
}

bool reader_is_json(struct input *input)
{
    while (input_next(input)) {
        const char *start = input->text + strspn(input->text, " \t\n");

        /* A title above a table may start with a bracket too. */
        if (*start == '[')
            return strchr("{[]\n", start[1 + strspn(start + 1, " ")]) != NULL;
        if (*start && !text_starts_with(start, "//") && !text_starts_with(start, "```"))
            return *start == '{';
    }
    return false;
}

const struct err *reader_open_json(struct arena *arena, struct input *input, struct reader **out)
{
    struct json_reader *json = ARENA_NEW(arena, struct json_reader, 1);

    json->reader = (struct reader){
        .input = input, .decimal_mark = '.', .next = next_record, .rewind = rewind_values
    };
    json->tokener = json_tokener_new();
    arena_defer(arena, close_reader, json);
    *out = &json->reader;

    rewind_values(*out);
    TRY(recognise(json, arena));
    rewind_values(*out);
    return NULL;
}

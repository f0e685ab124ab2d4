#include "transfer/json_items.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/buf.h"

enum {
    VALUE_MIB_MAX = 64
};

struct json_items {
    struct input *input;
    json_object *value;

    /* While a wrapper's items are read, its own tokener waits just inside the list. */
    json_tokener *tokener, *waiting;
    int64_t lists;        /* how many are open */
    int64_t wrapped_list; /* which of those is a wrapper's; else 0 */
    int64_t wrappers;     /* met so far */

    struct arena arena;
    struct buf piece;
};

/* Where a value's text has got to. */
struct nesting {
    int64_t depth;
    bool in_text, is_escaped;
};

/* Also steps over comments, and over the fence around a pasted file. Gives the byte that follows.
 */
static int skip_blanks(struct input *input, const char *blanks)
{
    for (;;) {
        int c = input_peek(input);

        if (c == '/' || c == '`') {
            int before = input_byte(input);
            bool is_block = before == '/' && input_peek(input) == '*';

            while ((c = input_byte(input)) != EOF &&
                   (is_block ? before != '*' || c != '/' : c != '\n'))
                before = c;
        } else if (c > 0 && strchr(blanks, c)) {
            input_byte(input);
        } else {
            return c;
        }
    }
}

bool json_items_fit(struct input *input)
{
    int first = skip_blanks(input, " \t\n" BYTE_ORDER_MARK);

    if (first != '[')
        return first == '{';
    /* A title above a table may start with a bracket too. */
    input_byte(input);
    int second = skip_blanks(input, " \t");
    return second > 0 && strchr("{[]\n", second);
}

/* Up to where an object may end or a list may start, which never splits an escape. A line will not
 * do: the whole file may be one. Anything but an object is fed a byte at a time. */
static bool read_piece(struct json_items *items, struct nesting *nesting)
{
    struct buf *piece = &items->piece;

    piece->length = 0;
    for (int c; piece->length <= VALUE_MIB_MAX << 20 && (c = input_byte(items->input)) != EOF;) {
        buf_add_char(piece, (char)c);
        if (c == '"' && !nesting->is_escaped)
            nesting->in_text = !nesting->in_text;
        nesting->is_escaped = c == '\\' && !nesting->is_escaped;
        if (!nesting->in_text)
            nesting->depth += (c == '{') - (c == '}');
        if (c == '}' || c == '[' || !nesting->depth)
            break;
    }
    piece->length = json_mend_escapes(buf_text(piece), piece->length);
    return piece->length > 0;
}

static bool ends_with_key(const char *text, const char *end, const char *key)
{
    while (end > text && (end[-1] == ':' || isspace((unsigned char)end[-1])))
        end--;
    return (size_t)(end - text) >= strlen(key) && text_starts_with(end - strlen(key), key);
}

static bool opens_wrapped_list(const struct buf *piece, const struct nesting *nesting,
                               bool had_list)
{
    const char *last = piece->data + piece->length - 1;

    /* Shlink wraps its list twice. */
    if (*last != '[' || nesting->in_text ||
        nesting->depth != 1 + (strstr(piece->data, "\"shortUrls\"") != NULL))
        return false;
    /* After the data, "links" lead to other pages. */
    return ends_with_key(piece->data, last, "\"data\"") ||
           (!had_list && ends_with_key(piece->data, last, "\"links\""));
}

static void swap_tokeners(struct json_items *items)
{
    json_tokener *tokener = items->tokener;

    items->tokener = items->waiting;
    items->waiting = tokener;
}

static void leave_lists(struct json_items *items)
{
    items->lists = items->wrapped_list = 0;
    json_tokener_reset(items->tokener);
    json_tokener_reset(items->waiting);
}

/* Reading goes on at the next line that starts an object. */
static const struct err *skip_damage(struct json_items *items, struct arena *arena,
                                     struct input_place start, const char *cause)
{
    struct input *input = items->input;
    const char *loss = "";

    input_seek(input, start);
    for (int c; (c = input_byte(input)) != EOF && (c != '\n' || input_peek(input) != '{');)
        ;
    if (items->lists && start.offset < input->size)
        loss = arena_printf(arena,
                            " The rest of its list is not read, up to the end of line %" PRId64 ".",
                            input->place.line);
    leave_lists(items);
    return err_new(arena, ERR_INVALID, "%s%s", cause, loss);
}

/* Feeds the tokener until it has a value, or has entered a wrapper's list: then it gives false. */
static bool read_value(struct json_items *items, struct arena *arena, struct json_item *out)
{
    struct input *input = items->input;
    const struct input_place start = input->place;
    struct nesting nesting = { .depth = out->is_wrapper };
    enum json_tokener_error fault = json_tokener_continue;

    while (fault == json_tokener_continue && input->place.offset - start.offset <= VALUE_MIB_MAX
                                                                                       << 20) {
        const struct input_place before = input->place;

        if (!read_piece(items, &nesting))
            break;
        out->value = items->value =
            json_tokener_parse_ex(items->tokener, items->piece.data, (int)items->piece.length);
        fault = json_tokener_get_error(items->tokener);
        /* A number ends only at the byte after it. */
        if (fault == json_tokener_success && !json_tokener_get_parse_end(items->tokener))
            input_seek(input, before);
        if (fault == json_tokener_continue && !out->wrapper &&
            opens_wrapped_list(&items->piece, &nesting, out->is_wrapper))
            return false;
    }
    if (fault == json_tokener_success)
        json_tokener_reset(items->tokener);
    else if (fault == json_tokener_continue)
        out->fault =
            skip_damage(items, arena, start,
                        arena_printf(arena, "The JSON is cut short, or one value is over %d MiB.",
                                     VALUE_MIB_MAX));
    else
        out->fault = skip_damage(
            items, arena, start,
            arena_printf(arena, "The JSON is malformed: %s.", json_tokener_error_desc(fault)));
    return true;
}

bool json_items_next(struct json_items *items, struct arena *arena, struct json_item *out)
{
    struct input *input = items->input;

    json_object_put(items->value);
    items->value = NULL;
    for (;;) {
        int c = skip_blanks(input, " \t\n," BYTE_ORDER_MARK);

        if (c == EOF && !items->lists)
            return false;
        *out = (struct json_item){ .line = input->place.line + (c != EOF),
                                   .wrapper = items->wrapped_list ? items->wrappers : 0 };
        out->is_wrapper = c == ']' && items->lists && items->lists == items->wrapped_list;
        if (out->is_wrapper) {
            items->lists--;
            items->wrapped_list = 0;
            swap_tokeners(items);
        } else if (c == '[' || (c == ']' && items->lists)) {
            items->lists += input_byte(input) == '[' ? 1 : -1;
            continue;
        }
        if (read_value(items, arena, out))
            return true;
        items->wrappers++;
        items->wrapped_list = ++items->lists;
        swap_tokeners(items);
    }
}

void json_items_rewind(struct json_items *items)
{
    input_seek(items->input, (struct input_place){ 0 });
    leave_lists(items);
    items->wrappers = 0;
}

static void close_items(void *object)
{
    struct json_items *items = object;

    json_tokener_free(items->tokener);
    json_tokener_free(items->waiting);
    json_object_put(items->value);
    arena_free(&items->arena);
}

struct json_items *json_items_open(struct arena *arena, struct input *input)
{
    struct json_items *items = ARENA_NEW(arena, struct json_items, 1);

    items->input = input;
    items->tokener = json_tokener_new();
    items->waiting = json_tokener_new();
    items->piece.arena = &items->arena;
    arena_defer(arena, close_items, items);
    json_items_rewind(items);
    return items;
}

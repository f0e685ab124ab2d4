#include "base/json.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "base/timestamp.h"

enum {
    MAX_DEPTH = 16,
    MAX_CONTAINERS = 5000,
    MAX_VALUES = 50000,
    ESCAPE_LENGTH = 6 /* of \uXXXX */
};

static void release(void *value)
{
    json_object_put(value);
}

json_object *json_keep(struct arena *arena, json_object *value)
{
    arena_defer(arena, release, value);
    return value;
}

/* json-c would cut a key short there, and hide the rest of a value from C. */
static bool has_escaped_nul(const char *bytes, size_t length)
{
    for (size_t i = 0; i + 5 < length; i++)
        if (bytes[i] == '\\' && memcmp(bytes + ++i, "u0000", 5) == 0)
            return true;
    return false;
}

/* json-c spends up to 800 bytes on a value that takes three to write, so they are counted first.
 * Even in strict mode it takes a key in single quotes, which would throw the count off. */
static const struct err *check_structure(struct arena *arena, const char *bytes, size_t length)
{
    size_t containers = 0;
    size_t values = 0;
    bool is_in_string = false;

    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '"')
            is_in_string = !is_in_string;
        else if (is_in_string)
            i += bytes[i] == '\\';
        else if (bytes[i] == '\'')
            return err_new(arena, ERR_INVALID,
                           "The JSON is malformed at byte %zu: strings take double quotes.", i);
        else if (bytes[i] == '{' || bytes[i] == '[')
            containers++;
        else if (bytes[i] == ',')
            values++;
    }
    if (containers > MAX_CONTAINERS || values >= MAX_VALUES)
        return err_new(arena, ERR_TOO_LARGE,
                       "The JSON can hold at most %d values, and %d objects and lists.", MAX_VALUES,
                       MAX_CONTAINERS);
    return NULL;
}

/* 0 if no \uXXXX stands there. */
static ucs4_t escaped_unit(const char *at)
{
    char digits[] = { at[2], at[3], at[4], at[5], '\0' };

    if (at[0] != '\\' || at[1] != 'u' || digits[strspn(digits, "0123456789abcdefABCDEF")])
        return 0;
    return (ucs4_t)strtoul(digits, NULL, 16);
}

size_t json_mend_escapes(char *text, size_t length)
{
    const size_t pair_length = 2 * (size_t)ESCAPE_LENGTH;
    size_t kept = 0;

    if (!memchr(text, '\\', length))
        return length;
    for (size_t at = 0; at < length;) {
        ucs4_t high = length - at >= pair_length ? escaped_unit(text + at) : 0;
        ucs4_t low = (high & 0xfc3e) == 0xd836 ? escaped_unit(text + at + ESCAPE_LENGTH) : 0;

        if ((low & 0xfc00) == 0xdc00) {
            ucs4_t character = 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));

            kept += (size_t)u8_uctomb((uint8_t *)text + kept, character, (ptrdiff_t)pair_length);
            at += pair_length;
            continue;
        }
        if (text[at] == '\\' && at + 1 < length)
            text[kept++] = text[at++];
        text[kept++] = text[at++];
    }
    text[kept] = '\0';
    return kept;
}

const struct err *json_parse_object(struct arena *arena, const char *bytes, size_t length,
                                    json_object **out)
{
    if (length > INT_MAX)
        return err_new(arena, ERR_TOO_LARGE, "The JSON is too large.");
    if (memchr(bytes, '\0', length) || has_escaped_nul(bytes, length))
        return err_new(arena, ERR_INVALID, "The JSON holds a NUL character. Remove it.");
    if (!text_is_utf8(bytes, length))
        return err_new(arena, ERR_INVALID, "The JSON is not valid UTF-8.");

    TRY(check_structure(arena, bytes, length));

    char *text = arena_strndup(arena, bytes, length);
    size_t mark = text_mark_length(text);
    length = json_mend_escapes(text + mark, length - mark);

    json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    *out = json_keep(arena, json_tokener_parse_ex(tokener, text + mark, (int)length));
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);

    if (fault == json_tokener_continue)
        return err_new(arena, ERR_INVALID, "The JSON is not a complete object.");
    if (fault != json_tokener_success || end != length)
        return err_new(
            arena, ERR_INVALID, "The JSON is malformed at byte %zu: %s.", end,
            json_tokener_error_desc(fault ? fault : json_tokener_error_parse_unexpected));
    if (!json_object_is_type(*out, json_type_object))
        return err_new(arena, ERR_INVALID, "The JSON must be an object.");
    return NULL;
}

const char *json_text(json_object *value)
{
    return json_object_to_json_string_ext(value,
                                          JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}

void json_set(json_object *object, const char *key, json_object *value)
{
    json_object_object_add_ex(object, key, value, JSON_C_OBJECT_KEY_IS_CONSTANT);
}

void json_set_text(json_object *object, const char *key, const char *text)
{
    json_set(object, key, text ? json_object_new_string(text) : NULL);
}

void json_set_int(json_object *object, const char *key, int64_t number)
{
    json_set(object, key, json_object_new_int64(number));
}

void json_set_bool(json_object *object, const char *key, bool value)
{
    json_set(object, key, json_object_new_boolean(value));
}

void json_set_time(json_object *object, const char *key, moment when)
{
    struct arena scratch = { 0 };

    json_set_text(object, key, when ? timestamp_format(&scratch, when) : NULL);
    arena_free(&scratch);
}

void json_set_texts(json_object *object, const char *key, struct texts texts)
{
    json_object *array = json_set_array(object, key);

    for (size_t i = 0; i < texts.count; i++)
        json_object_array_add(array, json_object_new_string(texts.items[i]));
}

json_object *json_set_array(json_object *object, const char *key)
{
    json_object *array = json_object_new_array();

    json_set(object, key, array);
    return array;
}

json_object *json_set_object(json_object *object, const char *key)
{
    json_object *member = json_object_new_object();

    json_set(object, key, member);
    return member;
}

json_object *json_add_object(json_object *array)
{
    json_object *element = json_object_new_object();

    json_object_array_add(array, element);
    return element;
}

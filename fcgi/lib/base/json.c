#include "base/json.h"

#include <limits.h>
#include <string.h>

#include "base/timestamp.h"

enum {
    MAX_DEPTH = 16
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

const struct err *json_parse_object(struct arena *arena, const char *bytes, size_t length,
                                    json_object **out)
{
    if (length > INT_MAX)
        return err_new(arena, ERR_TOO_LARGE, "The JSON is too large.");
    if (memchr(bytes, '\0', length) || has_escaped_nul(bytes, length))
        return err_new(arena, ERR_INVALID, "The JSON holds a NUL character. Remove it.");
    if (!text_is_utf8(bytes, length))
        return err_new(arena, ERR_INVALID, "The JSON is not valid UTF-8.");

    json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    *out = json_keep(arena, json_tokener_parse_ex(tokener, bytes, (int)length));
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

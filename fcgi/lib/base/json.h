/* json-c, tied to arenas and made strict. */
#pragma once

#include <json-c/json.h>

#include "base/clock.h"
#include "base/err.h"
#include "base/text.h"

/* Has the value released with the arena. To put it into another value too, json_object_get it. */
json_object *json_keep(struct arena *arena, json_object *value);

/* json-c 0.16 turns an escaped character into U+FFFD if its low 16 bits look like a surrogate, as
 * those of some Chinese characters do. This writes them as UTF-8, and gives the new length. */
size_t json_mend_escapes(char *text, size_t length);

/* One whole JSON object in UTF-8, with no NUL in it, escaped or not. It lives with the arena.
 * ERR_TOO_LARGE if it has more values than any request needs. */
const struct err *json_parse_object(struct arena *arena, const char *bytes, size_t length,
                                    json_object **out);

/* Compact text that lives with the value. */
const char *json_text(json_object *value);

/* Keys must be string constants. A NULL text and a zero moment are set as null. */
void json_set(json_object *object, const char *key, json_object *value);
void json_set_text(json_object *object, const char *key, const char *text);
void json_set_int(json_object *object, const char *key, int64_t number);
void json_set_bool(json_object *object, const char *key, bool value);
void json_set_time(json_object *object, const char *key, moment when);
void json_set_texts(json_object *object, const char *key, struct texts texts);

/* Each returns the new, empty member or element, which belongs to its parent. */
json_object *json_set_array(json_object *object, const char *key);
json_object *json_set_object(json_object *object, const char *key);
json_object *json_add_object(json_object *array);

/* The values of a JSON file, one at a time. Arrays are stepped into, and so is the list of an
 * object that wraps one, as a page of an API does. Only the value in hand is in memory. */
#pragma once

#include "base/json.h"
#include "transfer/input.h"

struct json_item {
    int64_t line;
    const struct err *fault;
    json_object *value; /* good until the next call */
    bool is_wrapper;    /* it comes after its items, with its list empty */
    int64_t wrapper;    /* which one of the file it is, or is in, from 1; else 0 */
};

struct json_items;

/* Whether the file starts as JSON does. */
bool json_items_fit(struct input *input);

struct json_items *json_items_open(struct arena *arena, struct input *input);
void json_items_rewind(struct json_items *items);

/* False at the end. A fault lives in the arena. */
bool json_items_next(struct json_items *items, struct arena *arena, struct json_item *out);

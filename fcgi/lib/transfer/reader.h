/* Reads the rows of a CSV or JSON file, as text by field. */
#pragma once

#include "base/json.h"
#include "transfer/columns.h"
#include "transfer/input.h"

enum record_type {
    RECORD_LINK,
    /* The other lines of terse's JSON Lines. */
    RECORD_OWNER,
    RECORD_BLOCK,
    RECORD_CLICKS,
};

struct record {
    enum record_type type;
    int64_t line;
    const struct err *fault;        /* why it cannot be read */
    const char *note;               /* what was assumed in reading it, or NULL */
    const char *cells[FIELD_COUNT]; /* UTF-8; NULL where the row has none */
    struct texts tags;              /* where they came as a list */
    json_object *object;            /* of the other types */
};

struct reader {
    struct input *input;
    const struct source *source;
    char decimal_mark;    /* the likely one, going by the separator */
    struct texts ignored; /* the columns met so far that mean nothing to us */
    int64_t announced;    /* how many links a page of an API says there are in all; else 0 */

    /* False at the end. The record lives in the arena. */
    bool (*next)(struct reader *reader, struct arena *arena, struct record *out);
    void (*rewind)(struct reader *reader);
};

enum {
    JSON_LINES_VERSION = 1
};

const struct err *reader_open_json(struct arena *arena, struct input *input, struct reader **out);
const struct err *reader_open_csv(struct arena *arena, struct input *input, struct reader **out);

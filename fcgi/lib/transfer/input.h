/* The file of an import as UTF-8 lines, kept in a temporary file so that it can be read twice. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/err.h"

struct input_place {
    int64_t offset;
    int64_t line; /* the number of the line before it */
};

struct input {
    FILE *file;
    int64_t size;
    struct input_place place;

    /* The line just read. It ends in one \n, whatever the file had, and may hold NULs. */
    char *text;
    size_t length, capacity;
};

/* Reads all of `from`. `encoding` is a name of iconv's; NULL is UTF-8. */
const struct err *input_open(struct arena *arena, FILE *from, const char *encoding,
                             struct input **out);

bool input_next(struct input *input);
void input_seek(struct input *input, struct input_place place);

/* Whether input_next stopped at a fault and not at the end. */
const struct err *input_check(struct arena *arena, const struct input *input);

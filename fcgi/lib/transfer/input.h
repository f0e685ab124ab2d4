/* The file of an import as UTF-8 lines, kept in a temporary file so that it can be read twice. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/err.h"

struct input_place {
    int64_t offset;
    int64_t line; /* how many lines have ended before it */
};

struct input {
    FILE *file;
    int64_t size, longest_line;
    struct input_place place;

    /* The line just read. It ends in one \n, whatever the file had, and may hold NULs. */
    char *text;
    size_t length, capacity;
};

/* Reads all of `from`. `encoding` is a name of iconv's; NULL is UTF-8. */
const struct err *input_open(struct arena *arena, FILE *from, const char *encoding,
                             struct input **out);

bool input_next(struct input *input);

/* For a reader that cannot hold a line. Both give EOF at the end. */
int input_byte(struct input *input);
int input_peek(struct input *input);

void input_seek(struct input *input, struct input_place place);

/* Whether reading stopped at a fault and not at the end. */
const struct err *input_check(struct arena *arena, const struct input *input);

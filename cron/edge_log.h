/* A CDN's log, read a line at a time in flat memory. */
#pragma once

#include <stdio.h>

#include "edge_line.h"

enum {
    EDGE_LINE_MAX = 256 * 1024
};

/* Zeroed, with `file` and `name` set, it is ready. */
struct edge_log {
    FILE *file;
    const char *name;
    int64_t line_number, understood, skipped;
    size_t extra_fields; /* of the last line understood */
    bool has_ended;
    char text[EDGE_LINE_MAX + 1]; /* of the present line, without the blanks around it */
};

/* Gives the next line that can be understood, or sets has_ended. The others are reported and
 * skipped, but a last line that is still being written is left for the next run. A log in which
 * no line makes sense is an error. */
const struct err *edge_log_next(struct edge_log *log, struct arena *arena, struct edge_line *out);

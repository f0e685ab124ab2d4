/* Reads a list of domains as such lists are published: a domain or a URL a line, a hosts file, or
 * ||example.com^ rules, with comments. A line that names no domain is reported and passed over. */
#pragma once

#include <stdio.h>

#include "base/err.h"
#include "base/text.h"

enum {
    DOMAIN_LINE_MAX = 16384
};

/* Set the first three and leave the rest zero. */
struct domain_list {
    struct arena *arena;
    FILE *file;
    const char *name;

    int64_t line_number, domains, skipped;
    char line[DOMAIN_LINE_MAX];
    char separator; /* of a table, once its heading is read */
    size_t column;
    char *more_names; /* what is left of a line of a hosts file */
};

/* A domain_source's `next`. At the end, a list with no domain is an error. */
const struct err *domain_list_next(void *context, const char **domain);

/* Files compiled into the programs by scripts/embed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A file of www/ or sql/migrations/, or an example config. */
struct asset {
    const char *path; /* "www/static/terse.css" */
    const char *hash; /* 12 hex digits of the content's SHA-256 */
    size_t size;
    const char *data; /* a NUL follows it */
};

/* Sorted by path; a zeroed row ends it. */
extern const struct asset assets[];

const struct asset *asset_find(const char *path);

/* A file of sql/queries/, declared in the generated queries.h. */
struct query {
    const char *name;
    bool hot; /* a line begins "-- Hot": worth preparing, as one plan fits all its parameters */
    const char *sql;
};

/* What the columns of a file mean, and which program wrote it. JSON's keys count as columns. */
#pragma once

#include "base/err.h"
#include "base/text.h"

enum field {
    FIELD_IGNORED,
    FIELD_DESTINATION,
    FIELD_CODE,
    FIELD_SHORT_LINK,
    FIELD_CUSTOM_LINK,
    FIELD_DOMAIN,
    FIELD_TITLE,
    FIELD_TAGS,
    FIELD_CLICKS,
    FIELD_CREATED,
    FIELD_STARTS,
    FIELD_EXPIRES,
    FIELD_MAX_CLICKS,
    FIELD_PASSWORD,
    FIELD_HAS_PASSWORD,
    FIELD_DISABLED,
    FIELD_ENABLED,
    FIELD_STATUS,
    FIELD_ROUTING,
    FIELD_FORWARD_QUERY,

    /* Only terse writes these. */
    FIELD_KIND,
    FIELD_OWNER,
    FIELD_PASSWORD_HASH,
    FIELD_IMPORTED_CLICKS,
    FIELD_USED_CLICKS,
    FIELD_USED_UP,
    FIELD_BLOCKED,
    FIELD_COUNT
};

enum source_trait {
    SOURCE_OURS = 1,             /* its text is exact, and its links once stood side by side */
    SOURCE_COMPLETE = 2,         /* has owners, tombstones and statistics */
    SOURCE_HIDES_PROTECTION = 4, /* cannot show a password, limit or expiry */
    SOURCE_GUARDS_FORMULAS = 8,  /* as base/csv_out.h does */
    SOURCE_ENCODES_CODES = 16,   /* with percent signs */
    SOURCE_MONTH_FIRST = 32,     /* unless its dates show otherwise */
    SOURCE_KNOWN_STATUSES = 64,  /* so an unknown one may be a ban */
    SOURCE_IS_HANDMADE = 128,    /* a row may stop short */
};

struct own_column {
    const char *name;
    enum field field;
};

struct source {
    const char *name;
    const char *signature[4]; /* the columns that tell it from the others */
    unsigned traits;
    struct own_column own_columns[2]; /* those that mean something else, or nothing, elsewhere */
    const char *spare;                /* its columns that nobody will miss, with spaces between */
};

struct columns {
    const struct source *source;
    enum field *fields; /* of each name */
    size_t count;
    size_t known;         /* how many are not ignored; 0 unless one is the destination */
    struct texts ignored; /* the names to tell the user of */
};

/* terse's JSON Lines, which its lines announce. */
extern const struct source source_json_lines;

/* `source` is NULL unless it is known already. Fails, with `out` filled all the same, when two
 * columns could each be the destination, the code or a protection. */
const struct err *columns_recognise(struct arena *arena, const struct source *source,
                                    struct texts names, struct columns *out);

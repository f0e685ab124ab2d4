/* Links from another shortener, a spreadsheet or terse itself. Nothing is overwritten, so an import
 * can be run again. It reads the file twice and stores it in batches, in flat memory. */
#pragma once

#include <stdio.h>

#include "store/session.h"

/* Texts are NULL unless given. */
struct import_options {
    const char *owner; /* made if need be. Only a complete export can do without */
    const char *encoding;
    const char *dates; /* "day-first" or "month-first" */
    bool is_dry;
};

/* What there is to say of one row. Its texts last only for the call. */
struct import_notice {
    int64_t line;
    const char *name; /* the code, owner or domain; NULL if it has none */
    bool is_refused;
    const char *message;

    /* Only for a row without a code, and then `message` may be NULL. */
    const char *long_url;
    const char *short_url; /* NULL if a dry run would have made it */
};

struct import_totals {
    int64_t added, present, refused;
};

struct import_listener {
    void (*notice)(void *context, const struct import_notice *notice);
    void (*progress)(void *context, double share, const struct import_totals *totals); /* or NULL */
    void *context;
};

struct import {
    const char *source;  /* "YOURLS", "a spreadsheet"... */
    const char *caution; /* what someone must agree to before the run, or NULL */
    struct import_totals totals;
    struct import_state *state;
};

/* Reads and recognises the file, and writes nothing. */
const struct err *import_open(struct session *session, FILE *file,
                              const struct import_options *options, struct import *out);

/* Refused rows are no error. After one, the totals tell what had been stored. */
const struct err *import_run(struct import *import, const struct import_listener *listener);

/* "From YOURLS: 7 imported, 0 already here, 1 refused." */
const char *import_summary(const struct import *import);

/* A record of a file, checked and ready for the database. */
#pragma once

#include "base/config.h"
#include "core/link.h"
#include "transfer/dates.h"
#include "transfer/reader.h"

enum outcome {
    OUTCOME_OPEN,
    OUTCOME_NEW,
    OUTCOME_PRESENT,
    OUTCOME_REFUSED,
};

struct entry {
    enum record_type type;
    int64_t line;
    const char *name;  /* the code, owner or domain that it is about; NULL if a link has no code */
    const char *owner; /* of a link, or of clicks; NULL for the import's own */

    bool is_unfit; /* refused whatever the database holds */
    enum outcome outcome;
    const char *message; /* why it is refused, or what was changed on the way in */

    union {
        struct {
            struct link link;
            const char *password; /* still to be hashed */
            const char *spelling;
            bool joins_family;
        };
        struct {
            struct owner fields;
            const char *key_hash, *yourls_token;
        } account;
        struct {
            int64_t day, people;
            const char *tally;
        } clicks;
    };
};

/* What is known of the whole file. */
struct entry_rules {
    const struct config *config;
    const struct source *source;
    enum date_order dates;
    char decimal_mark;
    moment now;
    const char *shared_host; /* that every code starts with, or NULL */
};

enum {
    ENTRIES_PER_RECORD_MAX = 16
};

/* Gives the number of entries: a Bitly link has one for each of its codes. */
size_t entries_from_record(struct arena *arena, const struct entry_rules *rules,
                           struct record *record, struct entry out[static ENTRIES_PER_RECORD_MAX]);

void entry_refuse(struct entry *entry, const char *cause);

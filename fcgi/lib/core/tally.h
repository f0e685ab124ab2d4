/* Clicks added up by quarter of an hour and by what is counted. Every time zone's days begin on
 * a quarter, so days are exact in all of them.
 *
 * As text, which is how the database holds it, a tally has a line for each quarter: the quarter's
 * number since 1970, then a name and a count, a name and a count..., all separated by tabs. A name
 * is a facet's letter and a value: "1999872 p 3 cGB 2 rexample.com 1". */
#pragma once

#include <stdbool.h>

#include "base/buf.h"
#include "base/clock.h"

#define QUARTER (15 * MINUTE)

enum {
    QUARTERS_PER_DAY = 96,
    TALLY_REFERRERS_MAX = 100
};

/* The values are stored. */
enum facet {
    FACET_PEOPLE = 'p',
    FACET_BOTS = 'b',
    FACET_COUNTRY = 'c',
    FACET_DEVICE = 'd',
    FACET_BROWSER = 'w',
    FACET_REFERRER = 'r',
};

/* Stands for the referrers beyond the bound. No host is spelled so. */
#define TALLY_OTHER "(other)"

struct tally_entry {
    const char *value; /* not NUL-terminated, and not copied: its source must outlive the tally */
    int64_t count;
    int32_t quarter; /* 0 in a summary, which has no times */
    uint8_t length;
    char facet;
};

/* `struct tally tally = { .arena = arena };` */
struct tally {
    struct arena *arena;
    struct tally_entry *entries;
    size_t count;
    uint32_t *slots; /* a hash table of entries' numbers, from 1 */
    size_t slot_count;
};

void tally_add(struct tally *tally, struct tally_entry entry);
void tally_clear(struct tally *tally);

/* The count of FACET_PEOPLE or FACET_BOTS over all quarters. */
int64_t tally_sum(const struct tally *tally, enum facet facet);

/* Adds up the quarters of a tally into a summary. */
void tally_summarize(struct tally *summary, const struct tally *tally);

/* A sorted copy of the entries. Ties go by name. */
enum tally_order {
    TALLY_BY_QUARTER,
    TALLY_LARGEST_FIRST
};
struct tally_entry *tally_sorted(const struct tally *tally, enum tally_order order);

/* Keeps the TALLY_REFERRERS_MAX largest referrers, and counts the others as TALLY_OTHER. */
void tally_bound_referrers(struct tally *tally);

/* Walks a tally's text: `struct tally_reader reader = { .text = text };` Damaged text ends it. */
struct tally_reader {
    const char *text;
    struct tally_entry entry;
};

bool tally_next(struct tally_reader *reader);
void tally_add_text(struct tally *tally, const char *text);

/* The first sorts, so that equal tallies give equal text; the second is faster. */
void tally_write(const struct tally *tally, struct buf *out);
void tally_write_entries(const struct tally_entry *entries, size_t count, struct buf *out);

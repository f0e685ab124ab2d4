#include "core/tally.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_SLOT_COUNT = 32
};

/* Counts stop at the 18 digits that tally_next reads: at a longer one it would drop the rest. */
static int64_t add_counts(int64_t count, int64_t more)
{
    const int64_t most = INT64_C(999999999999999999);

    return more > most - count ? most : count + more;
}

static uint32_t *find_slot(const struct tally *tally, const struct tally_entry *entry)
{
    uint32_t hash = (uint32_t)entry->quarter * 31 + (uint8_t)entry->facet;

    for (size_t i = 0; i < entry->length; i++)
        hash = (hash ^ (uint8_t)entry->value[i]) * 16777619; /* FNV-1a's prime */
    for (hash = hash * 2654435761U >> 8;; hash++) {
        uint32_t *slot = &tally->slots[hash & (tally->slot_count - 1)];

        if (!*slot)
            return slot;
        const struct tally_entry *held = &tally->entries[*slot - 1];
        if (held->quarter == entry->quarter && held->facet == entry->facet &&
            held->length == entry->length &&
            (!entry->length || memcmp(held->value, entry->value, entry->length) == 0))
            return slot;
    }
}

/* There is room for half as many entries as slots. */
static void grow(struct tally *tally)
{
    tally->slot_count = tally->slot_count ? 2 * tally->slot_count : FIRST_SLOT_COUNT;
    tally->slots = ARENA_NEW(tally->arena, uint32_t, tally->slot_count);
    tally->entries = arena_grow(tally->arena, tally->entries, tally->count * sizeof *tally->entries,
                                tally->slot_count / 2 * sizeof *tally->entries);
    for (size_t i = 0; i < tally->count; i++)
        *find_slot(tally, &tally->entries[i]) = (uint32_t)i + 1;
}

void tally_add(struct tally *tally, struct tally_entry entry)
{
    if (tally->count == tally->slot_count / 2)
        grow(tally);

    uint32_t *slot = find_slot(tally, &entry);
    if (!*slot) {
        tally->entries[tally->count] = entry;
        *slot = (uint32_t)++tally->count;
        return;
    }
    int64_t *count = &tally->entries[*slot - 1].count;
    *count = add_counts(*count, entry.count);
}

void tally_clear(struct tally *tally)
{
    *tally = (struct tally){ .arena = tally->arena };
}

int64_t tally_sum(const struct tally *tally, enum facet facet)
{
    int64_t sum = 0;

    for (size_t i = 0; i < tally->count; i++)
        if (tally->entries[i].facet == (char)facet)
            sum = add_counts(sum, tally->entries[i].count);
    return sum;
}

void tally_summarize(struct tally *summary, const struct tally *tally)
{
    for (size_t i = 0; i < tally->count; i++) {
        struct tally_entry entry = tally->entries[i];

        entry.quarter = 0;
        tally_add(summary, entry);
    }
}

static int by_name(const struct tally_entry *a, const struct tally_entry *b)
{
    size_t shared = a->length < b->length ? a->length : b->length;
    int order = a->facet - b->facet;

    if (!order && shared)
        order = memcmp(a->value, b->value, shared);
    return order ? order : a->length - b->length;
}

static int by_quarter(const void *left, const void *right)
{
    const struct tally_entry *a = left;
    const struct tally_entry *b = right;

    if (a->quarter != b->quarter)
        return a->quarter < b->quarter ? -1 : 1;
    return by_name(a, b);
}

static int largest_first(const void *left, const void *right)
{
    const struct tally_entry *a = left;
    const struct tally_entry *b = right;

    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return by_name(a, b);
}

struct tally_entry *tally_sorted(const struct tally *tally, enum tally_order order)
{
    size_t size = tally->count * sizeof *tally->entries;
    struct tally_entry *entries = arena_grow(tally->arena, tally->entries, size, size);

    qsort(entries, tally->count, sizeof *entries,
          order == TALLY_BY_QUARTER ? by_quarter : largest_first);
    return entries;
}

static bool is_named_referrer(const struct tally_entry *entry)
{
    return entry->facet == FACET_REFERRER && entry->length && *entry->value != *TALLY_OTHER;
}

void tally_bound_referrers(struct tally *tally)
{
    if (tally->count <= TALLY_REFERRERS_MAX)
        return;

    struct tally summary = { .arena = tally->arena };
    struct tally kept = { .arena = tally->arena };
    struct tally bounded = { .arena = tally->arena };

    tally_summarize(&summary, tally);
    const struct tally_entry *ranked = tally_sorted(&summary, TALLY_LARGEST_FIRST);
    for (size_t i = 0; i < summary.count && kept.count < TALLY_REFERRERS_MAX; i++)
        if (is_named_referrer(&ranked[i]))
            tally_add(&kept, ranked[i]);
    if (kept.count < TALLY_REFERRERS_MAX)
        return;

    for (size_t i = 0; i < tally->count; i++) {
        struct tally_entry entry = tally->entries[i];
        struct tally_entry timeless = entry;

        timeless.quarter = 0;
        if (is_named_referrer(&entry) && !*find_slot(&kept, &timeless)) {
            entry.value = TALLY_OTHER;
            entry.length = sizeof TALLY_OTHER - 1;
        }
        tally_add(&bounded, entry);
    }
    *tally = bounded;
}

/* Gives what follows the number, or NULL. */
static const char *read_number(const char *text, ptrdiff_t most_digits, int64_t *number)
{
    const char *end = text;

    for (*number = 0; *end >= '0' && *end <= '9' && end - text < most_digits; end++)
        *number = *number * 10 + (*end - '0');
    return end > text && (*end == '\t' || *end == '\n') ? end : NULL;
}

bool tally_next(struct tally_reader *reader)
{
    const char *at = reader->text;
    int64_t quarter;

    if (*at != '\t') {
        at = read_number(at, 9, &quarter);
        if (!at || *at != '\t')
            return false;
        reader->entry.quarter = (int32_t)quarter;
    }

    const char *name = ++at;
    while (*at && *at != '\t' && *at != '\n')
        at++;
    if (*at != '\t' || at == name || at - name - 1 > UINT8_MAX)
        return false;
    reader->entry.facet = *name;
    reader->entry.value = name + 1;
    reader->entry.length = (uint8_t)(at - name - 1);

    at = read_number(at + 1, 18, &reader->entry.count);
    if (!at)
        return false;
    reader->text = *at == '\n' ? at + 1 : at;
    return true;
}

void tally_add_text(struct tally *tally, const char *text)
{
    for (struct tally_reader reader = { .text = text }; tally_next(&reader);)
        tally_add(tally, reader.entry);
}

void tally_write_entries(const struct tally_entry *entries, size_t count, struct buf *out)
{
    for (size_t i = 0; i < count; i++) {
        const struct tally_entry *entry = &entries[i];

        if (i == 0 || entry->quarter != entry[-1].quarter)
            buf_add_int(out, entry->quarter);
        buf_add(out, (char[]){ '\t', entry->facet }, 2);
        buf_add(out, entry->value, entry->length);
        buf_add_char(out, '\t');
        buf_add_int(out, entry->count);
        if (i + 1 == count || entry->quarter != entry[1].quarter)
            buf_add_char(out, '\n');
    }
}

void tally_write(const struct tally *tally, struct buf *out)
{
    tally_write_entries(tally_sorted(tally, TALLY_BY_QUARTER), tally->count, out);
}

/* Turns click records into one row of click_batches a link, and one an owner. */
#include "store/ship.h"

#include <string.h>

#include "core/tally.h"
#include "store/click.h"
#include "store/copy.h"
#include "store/stats.h"

enum grouping {
    BY_LINK,
    BY_OWNER
};

/* The records, chained by a hash of their link or owner. Numbers count from 1. */
struct index {
    const uint8_t *records;
    uint32_t *offsets, *next, *heads;
    uint32_t count;
    size_t head_count;
};

static int64_t group_of(const struct click *click, enum grouping grouping)
{
    return grouping == BY_LINK ? click->link_id : -click->owner_id;
}

/* An id alone does not name a link: the sequence can repeat one. */
static bool is_same_group(const struct click *a, const struct click *b, enum grouping grouping)
{
    return group_of(a, grouping) == group_of(b, grouping) &&
           (grouping == BY_OWNER || strcmp(a->fold, b->fold) == 0);
}

static struct index find_records(struct arena *arena, const uint8_t *records, size_t length,
                                 int64_t *damaged)
{
    struct index index = { .records = records, .head_count = 1 };
    bool is_in_damage = false;
    struct click click;

    index.offsets = arena_grow(arena, NULL, 0, (length / CLICK_RECORD_MIN + 1) * sizeof(uint32_t));
    for (size_t at = 0, size; at < length; at += size ? size : 1) {
        size = click_decode(records + at, length - at, &click);
        if (size)
            index.offsets[++index.count] = (uint32_t)at;
        *damaged += !size && !is_in_damage;
        is_in_damage = !size;
    }
    while (index.head_count < index.count / 2)
        index.head_count *= 2;
    index.next = ARENA_NEW(arena, uint32_t, index.count + 1);
    index.heads = ARENA_NEW(arena, uint32_t, index.head_count);
    return index;
}

static struct click click_at(const struct index *index, uint32_t number)
{
    return click_of_record(index->records + index->offsets[number]);
}

static void count_as(struct tally *tally, const struct click *click, enum facet facet,
                     const char *value)
{
    tally_add(tally, (struct tally_entry){ .value = value,
                                           .length = (uint8_t)strlen(value),
                                           .facet = (char)facet,
                                           .quarter = (int32_t)(click->at / QUARTER),
                                           .count = 1 });
}

static void count_click(struct tally *tally, const struct click *click)
{
    if (click->agent.is_bot) {
        count_as(tally, click, FACET_BOTS, "");
        return;
    }
    count_as(tally, click, FACET_PEOPLE, "");
    count_as(tally, click, FACET_DEVICE, agent_device_name(click->agent.device));
    count_as(tally, click, FACET_BROWSER, agent_browser_name(click->agent.browser));
    if (*click->country)
        count_as(tally, click, FACET_COUNTRY, arena_strdup(tally->arena, click->country));
    if (*click->referrer)
        count_as(tally, click, FACET_REFERRER, click->referrer);
}

/* Takes the first group off a chain, and writes its row. */
static const struct err *write_group(struct copy *copy, const struct index *index, uint32_t *head,
                                     enum grouping grouping, struct arena *scratch)
{
    struct click first = click_at(index, *head);
    struct tally tally = { .arena = scratch };
    struct buf text = { .arena = scratch };

    for (uint32_t *place = head; *place;) {
        struct click click = click_at(index, *place);

        if (is_same_group(&click, &first, grouping)) {
            count_click(&tally, &click);
            *place = index->next[*place];
        } else {
            place = &index->next[*place];
        }
    }
    tally_bound_referrers(&tally);
    tally_write_entries(tally.entries, tally.count, &text);

    TRY(copy_row(copy, 4));
    copy_text(copy, grouping == BY_LINK ? first.fold : stats_owner_fold(scratch, first.owner_id));
    copy_bigint(copy, group_of(&first, grouping));
    copy_bigint(copy, tally_sum(&tally, FACET_PEOPLE));
    copy_text(copy, buf_text(&text));
    return NULL;
}

static const struct err *write_groups(struct copy *copy, const struct index *index,
                                      enum grouping grouping)
{
    struct arena scratch = { 0 };
    const struct err *err = NULL;

    for (uint32_t number = index->count; number > 0; number--) {
        struct click click = click_at(index, number);
        uint64_t hash = (uint64_t)group_of(&click, grouping) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
        uint32_t *head = &index->heads[hash & (index->head_count - 1)];

        index->next[number] = *head;
        *head = number;
    }
    arena_alloc(&scratch, 1); /* keeps its first block across rewinds */
    struct arena mark = scratch;
    for (size_t i = 0; i < index->head_count; i++)
        for (; !err && index->heads[i]; arena_rewind(&scratch, mark))
            err = write_group(copy, index, &index->heads[i], grouping, &scratch);
    arena_free(&scratch);
    return err;
}

const struct err *ship_sums(struct session *session, const uint8_t *records, size_t length,
                            int64_t *damaged)
{
    struct index index = find_records(session->arena, records, length, damaged);
    struct copy copy;

    if (index.count == 0)
        return NULL;
    TRY(copy_begin(&copy, session, &Q_STATS_COPY_BATCHES));

    const struct err *err = write_groups(&copy, &index, BY_LINK);
    return copy_end(&copy, err ? err : write_groups(&copy, &index, BY_OWNER));
}

const struct err *ship_records(struct session *session, const uint8_t *records, size_t length)
{
    int64_t damaged = 0;

    return ship_sums(session, records, length, &damaged);
}

/* A batch is taken out of click_batches, and the rows of click_days and click_totals that it
 * touches are taken out too. All are added up here and put back, in one transaction. */
#include "store/rollup.h"

#include <stdlib.h>
#include <string.h>

#include "core/tally.h"
#include "store/copy.h"
#include "store/events.h"
#include "store/links.h"
#include "store/stats.h"

enum {
    BATCH_ROWS = 2000,
    WEB_BATCH_ROWS = 200, /* that process must stay small */
    SHORT_DETAIL = 400
};

/* A link or an owner that has clicks in the batch. */
struct subject {
    struct link link; /* of an owner, only fold and id */
    bool is_live, is_subscribed;
    struct tally detail, total;
    int64_t clicks_before;
};

struct batch {
    struct session *session;
    moment until;
    struct subject *subjects; /* by id, then fold */
    size_t count;
    struct texts folds, ids;
    struct texts day_folds, day_ids, days; /* the rows of click_days that it adds to */
    int64_t clicks;
};

static int by_key(const void *left, const void *right)
{
    const struct link *a = &((const struct subject *)left)->link;
    const struct link *b = &((const struct subject *)right)->link;

    return a->id != b->id ? (a->id < b->id ? -1 : 1) : strcmp(a->fold, b->fold);
}

static struct subject *find(const struct batch *batch, const struct rows *row,
                            const char *id_column)
{
    struct subject key = { .link = { .fold = row_text(row, "fold"),
                                     .id = row_int(row, id_column) } };

    return bsearch(&key, batch->subjects, batch->count, sizeof key, by_key);
}

static int64_t day_of(const struct tally_entry *entry)
{
    return entry->quarter / QUARTERS_PER_DAY;
}

/* The rows come in the order of by_key. */
static void gather(struct batch *batch, struct rows *rows)
{
    struct arena *arena = batch->session->arena;
    struct subject *subject = NULL;

    batch->subjects = ARENA_NEW(arena, struct subject, rows_count(rows));
    while (rows_next(rows)) {
        const char *fold = row_text(rows, "fold");
        int64_t id = row_int(rows, "link_id");

        if (!subject || subject->link.id != id || strcmp(subject->link.fold, fold) != 0) {
            subject = &batch->subjects[batch->count++];
            *subject = (struct subject){ .link = { .fold = fold, .id = id },
                                         .is_live = id < 0,
                                         .detail.arena = arena,
                                         .total.arena = arena };
            texts_add(arena, &batch->folds, fold);
            texts_add(arena, &batch->ids, param_int(arena, id));
        }
        tally_add_text(&subject->detail, row_text(rows, "tally"));
        batch->clicks += id > 0 ? row_int(rows, "clicks") : 0;
    }
}

static void list_days(struct batch *batch, size_t number)
{
    struct arena *arena = batch->session->arena;
    const struct tally *detail = &batch->subjects[number].detail;
    int64_t listed = -1;

    /* Entries are in the order they came, so a day is seldom listed twice, and that is harmless. */
    for (size_t i = 0; i < detail->count; i++) {
        if (day_of(&detail->entries[i]) == listed)
            continue;
        listed = day_of(&detail->entries[i]);
        texts_add(arena, &batch->day_folds, batch->folds.items[number]);
        texts_add(arena, &batch->day_ids, batch->ids.items[number]);
        texts_add(arena, &batch->days, param_int(arena, listed));
    }
}

static const struct err *take_rollups(struct batch *batch)
{
    struct session *session = batch->session;
    struct arena *arena = session->arena;
    const char *folds = param_array(arena, batch->folds);
    struct subject *subject;
    struct rows *rows;

    for (size_t i = 0; i < batch->count; i++) {
        tally_summarize(&batch->subjects[i].total, &batch->subjects[i].detail);
        list_days(batch, i);
    }
    TRY(db_query(session, &Q_ROLLUP_LINKS, PARAMS(folds), &rows));
    while (rows_next(rows))
        if ((subject = find(batch, rows, "id"))) {
            subject->link = link_from_row(rows);
            subject->is_live = true;
            subject->is_subscribed = row_bool(rows, "subscribed");
        }
    TRY(db_query(session, &Q_ROLLUP_TAKE_TOTALS, PARAMS(folds, param_array(arena, batch->ids)),
                 &rows));
    while (rows_next(rows))
        if ((subject = find(batch, rows, "link_id"))) {
            subject->clicks_before = row_int(rows, "clicks");
            tally_add_text(&subject->total, row_text(rows, "summary"));
        }
    TRY(db_query(session, &Q_ROLLUP_TAKE_DAYS,
                 PARAMS(param_array(arena, batch->day_folds), param_array(arena, batch->day_ids),
                        param_array(arena, batch->days)),
                 &rows));
    while (rows_next(rows))
        if ((subject = find(batch, rows, "link_id")))
            tally_add_text(&subject->detail, row_text(rows, "detail"));
    return NULL;
}

static const char *text_of(const struct tally *tally)
{
    struct buf text = { .arena = tally->arena };

    tally_write(tally, &text);
    return buf_text(&text);
}

static const struct err *begin_row(struct copy *copy, uint16_t columns, const struct link *link)
{
    TRY(copy_row(copy, columns));
    copy_text(copy, link->fold);
    copy_bigint(copy, link->id);
    return NULL;
}

static const struct err *write_day(struct copy *copy, const struct link *link, struct tally *day)
{
    struct tally summary = { .arena = day->arena };
    struct tally people = { .arena = day->arena };

    tally_bound_referrers(day);
    tally_summarize(&summary, day);

    const char *detail = text_of(day);
    bool is_short = strlen(detail) <= SHORT_DETAIL;
    for (size_t i = 0; !is_short && i < day->count; i++)
        if (day->entries[i].facet == FACET_PEOPLE)
            tally_add(&people, day->entries[i]);

    TRY(begin_row(copy, 6, link));
    copy_bigint(copy, day_of(day->entries));
    copy_text(copy, text_of(&summary));
    copy_text(copy, is_short ? NULL : text_of(&people));
    copy_text(copy, detail);
    return NULL;
}

static const struct err *write_days(struct copy *copy, struct subject *subject)
{
    const struct tally_entry *entries = tally_sorted(&subject->detail, TALLY_BY_QUARTER);
    struct tally day = { .arena = subject->detail.arena };

    for (size_t i = 0; i < subject->detail.count; i++) {
        tally_add(&day, entries[i]);
        if (i + 1 < subject->detail.count && day_of(&entries[i + 1]) == day_of(&entries[i]))
            continue;
        TRY(write_day(copy, &subject->link, &day));
        tally_clear(&day);
    }
    return NULL;
}

static const struct err *write_total(struct copy *copy, struct subject *subject)
{
    struct tally total = subject->total;

    tally_bound_referrers(&total);
    TRY(begin_row(copy, 5, &subject->link));
    copy_bigint(copy, subject->link.owner_id);
    copy_bigint(copy, tally_sum(&total, FACET_PEOPLE));
    copy_text(copy, text_of(&total));
    return NULL;
}

static const struct err *put_back(struct batch *batch, const struct query *query,
                                  const struct err *(*write)(struct copy *, struct subject *))
{
    struct arena *arena = batch->session->arena;
    const struct err *err = NULL;
    struct copy copy;

    TRY(copy_begin(&copy, batch->session, query));
    for (size_t i = 0; !err && i < batch->count; i++) {
        struct arena mark = *arena;

        if (batch->subjects[i].is_live && !(err = write(&copy, &batch->subjects[i])))
            arena_rewind(arena, mark);
    }
    return copy_end(&copy, err);
}

/* Forgets the links that are gone, and tells of the milestones of the others. */
static const struct err *conclude(struct batch *batch)
{
    struct session *session = batch->session;
    struct links gone = { ARENA_NEW(session->arena, struct link, batch->count), 0 };

    for (size_t i = 0; i < batch->count; i++) {
        const struct subject *subject = &batch->subjects[i];

        if (!subject->is_live)
            gone.items[gone.count++] = subject->link;
        else if (subject->is_subscribed)
            TRY(events_raise_clicks(session, &subject->link, subject->clicks_before,
                                    tally_sum(&subject->total, FACET_PEOPLE)));
    }
    return gone.count > 0 ? stats_forget(session, gone) : NULL;
}

/* Moves `cursor`, a fold, on to the last one that it took; or empties it at the end. */
static const struct err *roll_batch(struct batch *batch, struct buf *cursor)
{
    struct session *session = batch->session;
    int64_t size = session->store->role == STORE_WEB ? WEB_BATCH_ROWS : BATCH_ROWS;
    struct rows *last;
    struct rows *rows;

    TRY(db_lock(session, LOCK_STATISTICS));
    TRY(db_query(session, &Q_ROLLUP_BOUND,
                 PARAMS(buf_text(cursor), param_int(session->arena, size),
                        param_time(session->arena, batch->until)),
                 &last));
    if (!rows_next(last)) {
        cursor->length = 0;
        return NULL;
    }
    TRY(db_query(session, &Q_ROLLUP_TAKE_BATCHES,
                 PARAMS(buf_text(cursor), row_text(last, "fold"),
                        param_time(session->arena, row_time(last, "shipped_at")),
                        param_time(session->arena, batch->until)),
                 &rows));
    cursor->length = 0;
    buf_add_text(cursor, row_text(last, "fold"));

    gather(batch, rows);
    TRY(take_rollups(batch));
    TRY(put_back(batch, &Q_ROLLUP_COPY_DAYS, write_days));
    TRY(put_back(batch, &Q_ROLLUP_COPY_TOTALS, write_total));
    return conclude(batch);
}

const struct err *rollup_run(struct session *session, int64_t *clicks)
{
    struct arena *arena = session->arena;
    struct buf cursor = { .arena = arena };
    struct rows *clock;

    /* What is shipped from now on is left to the next run, so that this one ends. */
    TRY(db_query_row(session, &Q_INSTALL_NOW, NO_PARAMS, &clock));
    buf_reserve(&cursor, 2 * (size_t)CODE_MAX);
    *clicks = 0;
    for (struct arena mark = *arena;; arena_rewind(arena, mark)) {
        struct batch batch = { .session = session, .until = row_time(clock, "now") };

        TRY(db_begin(session));
        TRY(db_end(session, roll_batch(&batch, &cursor)));
        *clicks += batch.clicks;
        if (cursor.length == 0)
            return NULL;
    }
}

#include "store/cache.h"

#include <stdio.h>
#include <string.h>

#include "store/cache_entry.h"
#include "store/cache_file.h"

/* No fold has a capital letter. */
#define MARK_KEY "MARK"

struct job {
    struct arena *arena;
    const char *fold;
    struct links links;
    struct texts folds;
    const struct cache_mark *mark, *next;
    struct cache_mark current;
    double fullness;
};

static int get(const struct cache_transaction *in, const char *key, MDB_val *value)
{
    return mdb_get(in->txn, in->dbi, &(MDB_val){ strlen(key), (void *)key }, value);
}

static int put(const struct cache_transaction *in, const char *key, const void *bytes,
               size_t length)
{
    return mdb_put(in->txn, in->dbi, &(MDB_val){ strlen(key), (void *)key },
                   &(MDB_val){ length, (void *)bytes }, 0);
}

static int get_family(const struct cache_transaction *in, struct arena *arena, const char *fold,
                      struct links *family, int64_t *turn)
{
    MDB_val value;
    int rc = get(in, fold, &value);

    if (rc == 0 && !cache_entry_decode(arena, fold, value.mv_data, value.mv_size, family, turn))
        return MDB_CORRUPTED;
    return rc;
}

static int put_family(const struct cache_transaction *in, const char *fold, struct links family,
                      int64_t turn, struct buf *scratch)
{
    cache_entry_encode(family, turn, scratch);
    return put(in, fold, scratch->data, scratch->length);
}

static int get_job(const struct cache_transaction *in, void *context)
{
    struct job *job = context;
    int64_t turn;

    return get_family(in, job->arena, job->fold, &job->links, &turn);
}

bool cache_get(struct cache *cache, struct arena *arena, const char *fold, struct links *family)
{
    struct job job; /* not zeroed: it is large, and this is every redirect's path */

    job.arena = arena;
    job.fold = fold;
    if (!cache_run(cache, CACHE_READ, get_job, &job))
        return false;
    *family = job.links;
    return family->count > 0; /* an empty entry only keeps out a released code */
}

static int read_mark(const struct cache_transaction *in, void *context)
{
    struct cache_mark *mark = context;
    MDB_val value;
    int rc = get(in, MARK_KEY, &value);

    if (rc == MDB_NOTFOUND) {
        *mark = (struct cache_mark){ .serial = in->serial };
        return 0;
    }
    if (rc || value.mv_size != sizeof *mark)
        return rc ? rc : MDB_CORRUPTED;
    memcpy(mark, value.mv_data, sizeof *mark);
    return mark->serial == in->serial ? 0 : MDB_CORRUPTED;
}

bool cache_read_mark(struct cache *cache, struct cache_mark *mark)
{
    return cache_run(cache, CACHE_READ, read_mark, mark);
}

/* Gives up unless the file is still the one that the job's mark came from. */
static int begin_writing(const struct cache_transaction *in, struct job *job)
{
    return in->serial == job->mark->serial ? read_mark(in, &job->current) : MDB_NOTFOUND;
}

static int put_mark(const struct cache_transaction *in, const struct job *job)
{
    return put(in, MARK_KEY, &job->current, sizeof job->current);
}

/* Takes the first fold's run off `rest`. */
static struct links next_family(struct links *rest)
{
    struct links family = { rest->items, 1 };

    while (family.count < rest->count &&
           strcmp(family.items[family.count].fold, family.items->fold) == 0)
        family.count++;
    rest->items += family.count;
    rest->count -= family.count;
    return family;
}

static bool call_witnesses(struct cache_mark *mark, struct links family)
{
    bool is_called = false;

    for (size_t i = 0; i < family.count; i++) {
        if (family.items[i].id <= mark->newest.id)
            continue;
        if (mark->elder.id == 0)
            mark->elder = mark->newest;
        mark->newest.id = family.items[i].id;
        snprintf(mark->newest.fold, sizeof mark->newest.fold, "%s", family.items[i].fold);
        is_called = true;
    }
    return is_called;
}

static int add_job(const struct cache_transaction *in, void *context)
{
    struct job *job = context;
    struct buf scratch = { .arena = job->arena };
    bool has_new_witness = false;
    int rc = begin_writing(in, job);

    job->fullness = in->fullness;
    for (struct links rest = job->links; rc == 0 && rest.count > 0;) {
        struct links family = next_family(&rest);
        struct links held = { 0 };
        int64_t turn = 0;

        rc = get_family(in, job->arena, family.items->fold, &held, &turn);
        /* The change log keeps an entry right, so only an emptied one is written again. */
        if (rc != MDB_NOTFOUND && (rc || held.count > 0 || turn > job->mark->turn))
            continue;
        rc = put_family(in, family.items->fold, family, job->mark->turn, &scratch);
        has_new_witness |= call_witnesses(&job->current, family);
    }
    return rc == 0 && has_new_witness ? put_mark(in, job) : rc;
}

bool cache_add(struct cache *cache, struct arena *arena, const struct cache_mark *mark,
               struct links links, double *fullness)
{
    struct job job = { .arena = arena, .mark = mark, .links = links };
    bool is_added = mark->change && cache_run(cache, CACHE_ADD, add_job, &job);

    if (fullness)
        *fullness = job.fullness;
    return is_added;
}

/* A witness whose fold has changed may have been released. If not, it is called again. */
static void excuse_witnesses(struct cache_mark *mark, struct texts folds)
{
    if (texts_contain(folds, mark->newest.fold))
        mark->newest = (struct witness){ 0 };
    if (texts_contain(folds, mark->elder.fold))
        mark->elder = (struct witness){ 0 };
}

static int correct_job(const struct cache_transaction *in, void *context)
{
    struct job *job = context;
    struct cache_mark *mark = &job->current;
    struct buf scratch = { .arena = job->arena };
    int rc = begin_writing(in, job);

    if (rc || mark->turn != job->mark->turn)
        return rc ? rc : MDB_NOTFOUND;
    mark->turn++;
    mark->change = job->next->change;
    mark->token = job->next->token;
    mark->settled = job->next->settled;
    if (mark->imports != job->next->imports)
        mark->warmed_at = 0;
    mark->imports = job->next->imports;
    if (job->next->elder.id == 0 && mark->elder.id == job->mark->elder.id)
        mark->elder =
            job->mark->newest.id == mark->newest.id ? job->next->elder : job->mark->newest;
    excuse_witnesses(mark, job->folds);

    for (size_t i = 0; rc == 0 && i < job->folds.count; i++)
        rc = put_family(in, job->folds.items[i], (struct links){ 0 }, mark->turn, &scratch);
    for (struct links rest = job->links; rc == 0 && rest.count > 0;) {
        struct links family = next_family(&rest);

        rc = put_family(in, family.items->fold, family, mark->turn, &scratch);
        call_witnesses(mark, family);
    }
    return rc ? rc : put_mark(in, job);
}

bool cache_correct(struct cache *cache, struct arena *arena, const struct cache_mark *mark,
                   const struct cache_mark *next, struct texts folds, struct links links)
{
    struct job job = { .arena = arena, .mark = mark, .next = next, .folds = folds, .links = links };
    /* With nothing to correct, a failure to write (a full disk) need not cost the cache. */
    enum cache_access access =
        next->change > mark->change && mark->change ? CACHE_CORRECT : CACHE_ADD;

    return cache_run(cache, access, correct_job, &job);
}

static int warmed_job(const struct cache_transaction *in, void *context)
{
    struct job *job = context;
    int rc = begin_writing(in, job);

    if (rc || job->current.imports != job->mark->imports)
        return rc ? rc : MDB_NOTFOUND;
    job->current.warmed_at = job->next->warmed_at;
    return put_mark(in, job);
}

void cache_note_warmed(struct cache *cache, const struct cache_mark *mark, moment warmed_at)
{
    struct job job = { .mark = mark, .next = &(struct cache_mark){ .warmed_at = warmed_at } };

    cache_run(cache, CACHE_ADD, warmed_job, &job);
}

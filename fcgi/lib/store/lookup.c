#include "store/lookup.h"

#include <string.h>

#include "store/board.h"
#include "store/follow.h"
#include "store/links.h"
#include "store/replica.h"

static const struct err missed = { ERR_DEFERRED, "the link is not in the cache", NULL, 0 };

static struct links family_of(struct links links, const char *fold)
{
    struct links family = { 0 };

    for (size_t i = 0; i < links.count; i++)
        if (strcmp(links.items[i].fold, fold) == 0 && family.count++ == 0)
            family.items = &links.items[i];
    return family;
}

/* Only the primary can say that a code is unknown. */
static const struct err *read_families(struct session *session, struct texts folds,
                                       struct links *links)
{
    struct rows *rows;

    if (session->store->replica &&
        replica_query(session, &Q_LINKS_OF_FOLDS, PARAMS(param_array(session->arena, folds)),
                      &rows)) {
        size_t found = 0;

        *links = links_from_rows(session->arena, rows);
        while (found < folds.count && family_of(*links, folds.items[found]).count > 0)
            found++;
        if (found == folds.count)
            return NULL;
    }
    return links_of_folds(session, folds, links);
}

const struct err *lookup_fetch(struct session *session, struct texts folds, struct links *links)
{
    struct store *store = session->store;
    struct cache_mark mark;
    const struct err *unmarked = follow_mark(session, &mark);
    int64_t asked_at = clock_ticks();

    if (unmarked && !store->replica)
        return unmarked;
    TRY(read_families(session, folds, links));
    if (links->count > 0)
        cache_add(store->cache, session->arena, &mark, *links, NULL);
    /* Without a cache, a new link could not outrank the note that it is unknown. */
    for (size_t i = 0; mark.change && i < folds.count; i++)
        if (family_of(*links, folds.items[i]).count == 0)
            board_note_unknown(store->board, folds.items[i], asked_at);
    return NULL;
}

bool lookup_is_known(struct session *session, const char *fold, struct links *family)
{
    *family = (struct links){ 0 };
    return cache_get(session->store->cache, session->arena, fold, family) ||
           board_is_unknown(session->store->board, fold);
}

static const struct err *find_family(struct session *session, const char *fold,
                                     struct links *family)
{
    struct board *board = session->store->board;

    if (session->fetched) {
        *family = family_of(*session->fetched, fold);
        return NULL;
    }
    if (lookup_is_known(session, fold, family)) {
        board_count(board, COUNT_CACHE_HITS, 1);
        return NULL;
    }
    if (!session->wanted_fold)
        board_count(board, COUNT_CACHE_MISSES, 1);
    session->wanted_fold = fold;
    return session->may_wait ? lookup_fetch(session, (struct texts){ &fold, 1 }, family) : &missed;
}

const struct err *lookup_link(struct session *session, const char *text, struct link *out)
{
    const char *fold = code_fold(session->arena, text);
    struct links family;

    if (!code_is_possible(text, code_stem_length(text)))
        return &link_unknown;
    TRY(find_family(session, fold, &family));

    const struct link *link = link_meant(session->arena, family, text);
    if (!link)
        return &link_unknown;
    *out = *link;
    return NULL;
}

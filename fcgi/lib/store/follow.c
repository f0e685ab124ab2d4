#include "store/follow.h"

#include "base/log.h"
#include "store/board.h"
#include "store/cache_file.h"
#include "store/links.h"
#include "store/schema.h"

enum {
    FRESH_FOR = 1000,
    SILENT_AFTER = 1900, /* a hasty probe must not have requests refused that could still wait */
    SETTLE_AT_MOST = 100,
    ATTEMPTS_MAX = 200, /* in a row with no progress */
};

struct head {
    int64_t change, token;
    bool knows_mark, has_witnesses;
};

static const struct err *read_head(struct session *session, const struct cache_mark *mark,
                                   struct head *head)
{
    struct arena *arena = session->arena;
    struct board *board = session->store->board;
    struct rows *row;

    TRY(db_query_row(session, &Q_CHANGES_HEAD,
                     PARAMS(param_int(arena, mark->change), mark->newest.fold,
                            param_int(arena, mark->newest.id), mark->elder.fold,
                            param_int(arena, mark->elder.id)),
                     &row));
    TRY(schema_check(arena, row_int(row, "schema_version")));
    *head = (struct head){
        .change = row_int(row, "change"),
        .token = row_int(row, "token"),
        .knows_mark = !row_is_null(row, "mark_token") && row_int(row, "mark_token") == mark->token,
        .has_witnesses = (!mark->newest.id || row_bool(row, "has_newest")) &&
                         (!mark->elder.id || row_bool(row, "has_elder")),
    };
    board->primary_change = head->change;
    board->primary_wal = row_int(row, "wal");
    board->last_cron = row_time(row, "last_cron");
    return NULL;
}

/* Applies one batch of the changes after `since`. */
static const struct err *apply(struct session *session, const struct cache_mark *mark,
                               struct cache_mark *next, int64_t since)
{
    struct arena *arena = session->arena;
    struct texts folds = { 0 };
    struct links links = { 0 };
    struct rows *rows;

    TRY(db_query(session, &Q_CHANGES_SINCE, PARAMS(param_int(arena, since)), &rows));
    while (rows_next(rows)) {
        struct texts changed = row_texts(rows, "folds");

        for (size_t i = 0; i < changed.count; i++)
            texts_add(arena, &folds, changed.items[i]);
        if (row_int(rows, "number") <= mark->change)
            continue;
        next->change = row_int(rows, "number");
        next->token = row_int(rows, "token");
        next->imports += changed.count == 0;
    }
    if (folds.count > 0)
        TRY(links_of_folds(session, folds, &links));
    /* An entry that this empties would uncover an older note that its code is unknown. */
    if (folds.count > 0 || next->imports != mark->imports)
        board_forget_unknown(session->store->board);
    cache_correct(session->store->cache, arena, mark, next, folds, links);
    return NULL;
}

/* One step towards the head. On Citus a change can show an instant before the row that it changed,
 * so a step that `settles` reads again what the steps before it applied. */
static const struct err *step(struct session *session, const struct cache_mark *mark, bool settles,
                              struct head *head)
{
    struct cache *cache = session->store->cache;
    struct cache_mark next = *mark;

    TRY(read_head(session, mark, head));
    if (mark->change == 0) {
        next.change = next.settled = head->change;
        next.token = head->token;
    } else if (!head->knows_mark || (head->change == mark->change && !head->has_witnesses)) {
        cache_renew(cache, mark->serial,
                    "the database was restored or replaced, or this host was away too long");
        return NULL;
    }
    if (settles && head->has_witnesses)
        next.elder = (struct witness){ 0 };

    int64_t since = next.change;
    if (settles) {
        since = next.change - next.settled > SETTLE_AT_MOST ? since - SETTLE_AT_MOST : next.settled;
        next.settled = next.change;
    }
    if (head->change > since)
        return apply(session, mark, &next, since);
    if (next.change != mark->change || next.elder.id != mark->elder.id)
        cache_correct(cache, session->arena, mark, &next, (struct texts){ 0 }, (struct links){ 0 });
    return NULL;
}

static const struct err *follow(struct session *session, bool settles)
{
    struct store *store = session->store;
    struct cache_mark mark = { 0 };
    struct head head;
    struct arena start = *session->arena;
    int64_t goal = INT64_MAX;

    if (!cache_read_mark(store->cache, &mark))
        return read_head(session, &(struct cache_mark){ 0 }, &head);

    for (int attempts = 0; attempts < ATTEMPTS_MAX; attempts++, settles = false) {
        struct cache_mark before = mark;

        TRY(step(session, &mark, settles, &head));
        arena_rewind(session->arena, start);
        goal = head.change < goal ? head.change : goal;
        /* A cache that cannot be opened or started holds no answers, so no wrong ones. */
        if (!cache_read_mark(store->cache, &mark) || mark.change >= goal ||
            (before.change == 0 && mark.change == 0))
            return NULL;
        if (mark.change != before.change)
            attempts = 0;
    }
    return err_new(session->arena, ERR_UNAVAILABLE, "cannot bring the cache up to date");
}

const struct err *follow_changes(struct session *session)
{
    return follow(session, false);
}

const struct err *follow_mark(struct session *session, struct cache_mark *mark)
{
    struct store *store = session->store;

    mark->change = 0;
    if (!cache_read_mark(store->cache, mark))
        return NULL;
    /* A database that has been away may have come back as an older one. */
    if (mark->change == 0 || store->board->database_state != DATABASE_UP) {
        TRY(follow_changes(session));
        if (!cache_read_mark(store->cache, mark))
            mark->change = 0;
    }
    return NULL;
}

bool follow_if_due(struct session *session, int64_t interval)
{
    struct board *board = session->store->board;
    int64_t began = clock_ticks();

    if (!board_claim(&board->follow_begun_at, interval))
        return false;
    session->is_probe = true;
    const struct err *err = follow(session, true);
    session->is_probe = false;

    if (err) {
        /* A later probe may have got through while this one waited. */
        if (board->followed_at > began)
            return true;
        board->database_state =
            clock_ticks() - began >= SILENT_AFTER ? DATABASE_SILENT : DATABASE_DOWN;
        board_trouble(board, TROUBLE_DATABASE,
                      arena_printf(session->arena, "%s; serving cached links only", err->message));
        return true;
    }
    board_raise(&board->followed_at, began);
    board->database_state = DATABASE_UP;
    if (board_trouble_ended(board, TROUBLE_DATABASE))
        log_line("the database is back");
    return true;
}

static bool is_stale(const struct board *board)
{
    return board->followed_at == 0 || clock_ticks() - board->followed_at >= FRESH_FOR;
}

void follow_if_stale(struct session *session)
{
    struct board *board = session->store->board;

    while (is_stale(board) && !follow_if_due(session, FRESH_FOR) &&
           board->database_state == DATABASE_UP && clock_ticks() < session->deadline)
        clock_sleep(2);
}

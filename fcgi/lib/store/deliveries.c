#include "store/deliveries.h"

#include <sodium.h>
#include <sys/param.h>

enum {
    ATTEMPTS_MAX = 30,  /* which take a little over two days */
    FIRST_DELAY = 2000, /* milliseconds, like the next */
    LONGEST_DELAY = 6 * 3600 * 1000,
    DEFAULT_PAUSE = 5, /* seconds, like the next */
    RETRY_AFTER_MAX = 24 * 3600,
    DEAD = -1 /* in place of a delay */
};

const struct err *deliveries_lease(struct session *session, int64_t sender, struct texts held,
                                   int64_t most, struct subscriptions *out)
{
    struct arena *arena = session->arena;
    struct rows *rows;

    TRY(db_query(session, &Q_DELIVERIES_LEASE,
                 PARAMS(param_int(arena, sender), param_array(arena, held), param_int(arena, most)),
                 &rows));
    *out = (struct subscriptions){ ARENA_NEW(arena, struct subscription, rows_count(rows)), 0 };
    while (rows_next(rows))
        out->items[out->count++] = subscription_from_row(rows);
    return NULL;
}

const struct err *deliveries_release(struct session *session, int64_t sender,
                                     int64_t subscription_id)
{
    return db_query(
        session, &Q_DELIVERIES_RELEASE,
        PARAMS(param_int(session->arena, sender), param_int(session->arena, subscription_id)),
        NULL);
}

static const struct err *select_deliveries(struct session *session, const struct query *query,
                                           struct params params, struct deliveries *out)
{
    struct rows *rows;

    TRY(db_query(session, query, params, &rows));
    *out = (struct deliveries){ ARENA_NEW(session->arena, struct delivery, rows_count(rows)), 0 };
    while (rows_next(rows))
        out->items[out->count++] = (struct delivery){
            .id = row_int(rows, "id"),
            .kind = event_kind_named(row_text(rows, "kind")),
            .message_id = row_text(rows, "message_id"),
            .body = row_text(rows, "body"),
            .event_count = row_int(rows, "event_count"),
            .attempts = row_int(rows, "attempts"),
            .created_at = row_time(rows, "created_at"),
            .failed_at = row_time(rows, "failed_at"),
            .error = row_text(rows, "error"),
        };
    return NULL;
}

const struct err *deliveries_due(struct session *session, const struct subscription *subscription,
                                 struct texts under_way, int64_t most, struct deliveries *out)
{
    struct arena *arena = session->arena;
    const char *id = param_int(arena, subscription->id);

    if (subscription->channel != CHANNEL_WEBHOOK)
        TRY(db_query(session, &Q_DELIVERIES_FOLD, PARAMS(id), NULL));
    return select_deliveries(session, &Q_DELIVERIES_DUE,
                             PARAMS(id, param_array(arena, under_way), param_int(arena, most)),
                             out);
}

/* Half as long again after each failure, and up to a tenth more so that retries spread out. */
static int64_t backoff(int64_t earlier_failures)
{
    int64_t delay = FIRST_DELAY;

    for (int64_t i = 0; i < earlier_failures; i++)
        delay = MIN(delay + delay / 2, LONGEST_DELAY);
    return delay + randombytes_uniform((uint32_t)(delay / 10));
}

void deliveries_note(struct ledger *ledger, const struct delivery *delivery, struct outcome outcome)
{
    struct arena *arena = &ledger->arena;
    const char *id = param_int(arena, delivery->id);

    if (outcome.verdict == VERDICT_DELIVERED) {
        texts_add(arena, &ledger->delivered, id);
        ledger->latest_error = NULL;
        return;
    }

    int64_t retry_after = MIN(outcome.retry_after, RETRY_AFTER_MAX);
    int64_t delay = backoff(delivery->attempts);
    bool is_dead = outcome.verdict >= VERDICT_REFUSED || delivery->attempts + 1 >= ATTEMPTS_MAX;

    ledger->latest_error = arena_strdup(arena, outcome.error);
    texts_add(arena, &ledger->failed, id);
    texts_add(arena, &ledger->errors, ledger->latest_error);
    texts_add(arena, &ledger->delays,
              param_int(arena, is_dead ? DEAD : MAX(delay, retry_after * 1000)));
    if (outcome.verdict == VERDICT_THROTTLED)
        ledger->pause = MAX(ledger->pause, retry_after ? retry_after : DEFAULT_PAUSE);
    if (outcome.verdict == VERDICT_GONE)
        ledger->stopped = ledger->latest_error;
}

const struct err *deliveries_settle(struct session *session, int64_t subscription_id,
                                    struct ledger *ledger)
{
    struct arena *arena = session->arena;

    if (ledger->delivered.count + ledger->failed.count == 0)
        return NULL;
    const struct err *err =
        db_query(session, &Q_DELIVERIES_SETTLE,
                 PARAMS(param_int(arena, subscription_id), param_array(arena, ledger->delivered),
                        param_array(arena, ledger->failed), param_array(arena, ledger->delays),
                        param_array(arena, ledger->errors), param_int_or_null(arena, ledger->pause),
                        ledger->stopped, ledger->latest_error),
                 NULL);
    arena_free(&ledger->arena);
    *ledger = (struct ledger){ 0 };
    return err;
}

const struct err *deliveries_dead(struct session *session, int64_t subscription_id, int64_t before,
                                  int64_t most, struct deliveries *out)
{
    struct arena *arena = session->arena;

    return select_deliveries(session, &Q_DELIVERIES_DEAD,
                             PARAMS(param_int(arena, subscription_id),
                                    param_int(arena, before ? before : INT64_MAX),
                                    param_int(arena, most)),
                             out);
}

const struct err *deliveries_prune(struct session *session)
{
    return db_query(session, &Q_DELIVERIES_PRUNE, NO_PARAMS, NULL);
}

#include "store/subscriptions.h"

#include "store/events.h"
#include "store/zones.h"

static const struct err unknown = { .kind = ERR_NOT_FOUND,
                                    .message = "You have no subscription with this id." };

struct subscription subscription_from_row(const struct rows *row)
{
    return (struct subscription){
        .id = row_int(row, "id"),
        .owner_id = row_int(row, "owner_id"),
        .channel = channel_named(row_text(row, "channel")),
        .target = row_text(row, "target"),
        .secret = row_text(row, "secret"),
        .events = row_texts(row, "events"),
        .time_zone = row_text(row, "time_zone"),
        .quiet_from = row_int(row, "quiet_from"),
        .quiet_to = row_int(row, "quiet_to"),
        .stopped = row_text(row, "stopped"),
        .created_at = row_time(row, "created_at"),
        .delivered_at = row_time(row, "delivered_at"),
        .error = row_text(row, "error"),
    };
}

static const struct err *select_owned(struct session *session, const struct owner *owner,
                                      int64_t only_id, struct subscriptions *out)
{
    struct arena *arena = session->arena;
    struct rows *rows;

    TRY(db_query(session, &Q_SUBSCRIPTIONS_LIST,
                 PARAMS(param_int(arena, owner->id), param_int_or_null(arena, only_id)), &rows));
    *out = (struct subscriptions){ ARENA_NEW(arena, struct subscription, rows_count(rows)), 0 };
    while (rows_next(rows)) {
        struct subscription *subscription = &out->items[out->count++];
        *subscription = subscription_from_row(rows);
        subscription->waiting = row_int(rows, "waiting");
        subscription->dead = row_int(rows, "dead");
    }
    return NULL;
}

const struct err *subscriptions_list(struct session *session, const struct owner *owner,
                                     struct subscriptions *out)
{
    return select_owned(session, owner, 0, out);
}

const struct err *subscriptions_get(struct session *session, const struct owner *owner,
                                    const char *id, struct subscription *out)
{
    struct subscriptions found;
    int64_t number;

    if (text_is_empty(id) || !text_to_int(id, 1, INT64_MAX, &number))
        return &unknown;
    TRY(select_owned(session, owner, number, &found));
    if (found.count == 0)
        return &unknown;
    *out = found.items[0];
    return NULL;
}

static const struct err *apply(struct session *session, const struct owner *owner,
                               const struct subscription_draft *draft,
                               struct subscription *subscription)
{
    TRY(subscription_apply(session->arena, session->config, owner, draft, subscription));
    return err_in_field(session->arena, "timeZone", zones_check(session, subscription->time_zone));
}

/* Under the lock, the count and owners.subscribed cannot miss another's change. */
static const struct err *insert(struct session *session, struct subscription *subscription)
{
    struct arena *arena = session->arena;
    struct rows *rows;

    TRY(db_lock(session, LOCK_ALERTS));
    TRY(db_query(session, &Q_SUBSCRIPTIONS_INSERT,
                 PARAMS(param_int(arena, subscription->owner_id),
                        channel_names[subscription->channel], subscription->target,
                        subscription->secret, param_array(arena, subscription->events),
                        subscription->time_zone, param_int(arena, subscription->quiet_from),
                        param_int(arena, subscription->quiet_to), subscription->stopped,
                        param_int(arena, SUBSCRIPTIONS_MAX)),
                 &rows));
    if (!rows_next(rows))
        return err_new(arena, ERR_CONFLICT, "You have %d subscriptions already. Remove one first.",
                       SUBSCRIPTIONS_MAX);
    *subscription = subscription_from_row(rows);
    return db_query(session, &Q_SUBSCRIPTIONS_MARK_OWNER,
                    PARAMS(param_int(arena, subscription->owner_id), param_bool(true)), NULL);
}

const struct err *subscriptions_add(struct session *session, const struct owner *owner,
                                    const struct subscription_draft *draft,
                                    struct subscription *out)
{
    TRY(subscription_begin(session->arena, session->config, owner, draft->channel, out));
    TRY(apply(session, owner, draft, out));
    TRY(db_begin(session));
    return db_end(session, insert(session, out));
}

static const struct err *update(struct session *session, const struct owner *owner, const char *id,
                                const struct subscription_draft *draft, struct subscription *out)
{
    struct arena *arena = session->arena;

    TRY(db_lock(session, LOCK_ALERTS));
    TRY(subscriptions_get(session, owner, id, out));
    TRY(apply(session, owner, draft, out));
    return db_query(session, &Q_SUBSCRIPTIONS_UPDATE,
                    PARAMS(param_int(arena, out->id), out->target, out->secret,
                           param_array(arena, out->events), out->time_zone,
                           param_int(arena, out->quiet_from), param_int(arena, out->quiet_to),
                           out->stopped),
                    NULL);
}

const struct err *subscriptions_change(struct session *session, const struct owner *owner,
                                       const char *id, const struct subscription_draft *draft,
                                       struct subscription *out)
{
    TRY(db_begin(session));
    return db_end(session, update(session, owner, id, draft, out));
}

static const struct err *delete_rows(struct session *session,
                                     const struct subscription *subscription)
{
    const char *owner_id = param_int(session->arena, subscription->owner_id);
    struct rows *row;

    TRY(db_lock(session, LOCK_ALERTS));
    TRY(db_query_row(session, &Q_SUBSCRIPTIONS_DELETE,
                     PARAMS(param_int(session->arena, subscription->id), owner_id), &row));
    return db_query(session, &Q_SUBSCRIPTIONS_MARK_OWNER,
                    PARAMS(owner_id, param_bool(row_bool(row, "has_others"))), NULL);
}

const struct err *subscriptions_remove(struct session *session,
                                       const struct subscription *subscription)
{
    TRY(db_begin(session));
    return db_end(session, delete_rows(session, subscription));
}

const struct err *subscriptions_by_token(struct session *session, const char *token,
                                         struct subscription *out)
{
    struct rows *rows;

    TRY(db_query(session, &Q_SUBSCRIPTIONS_BY_TOKEN, PARAMS(token), &rows));
    if (!rows_next(rows))
        return &unknown;
    *out = subscription_from_row(rows);
    return NULL;
}

static const struct err *check_active(struct arena *arena, const struct subscription *subscription)
{
    if (subscription->stopped)
        return err_new(arena, ERR_CONFLICT, "This subscription is off. Make it active first.");
    return NULL;
}

const struct err *subscriptions_test(struct session *session,
                                     const struct subscription *subscription)
{
    TRY(check_active(session->arena, subscription));
    return events_raise_for(session, EVENT_TEST, subscription->owner_id, subscription->id, NULL,
                            json_object_new_object());
}

const struct err *subscriptions_resend(struct session *session,
                                       const struct subscription *subscription,
                                       const char *message_id, int64_t *count)
{
    TRY(check_active(session->arena, subscription));
    TRY(db_count(session, &Q_DELIVERIES_RESEND,
                 PARAMS(param_int(session->arena, subscription->id), message_id), count));
    if (message_id && *count == 0)
        return err_new(session->arena, ERR_NOT_FOUND, "No dead letter has this id.");
    return NULL;
}

#include "store/events.h"

#include <inttypes.h>
#include <limits.h>
#include <sodium.h>
#include <unistd.h>

#include "store/links.h"

#define EXPIRY_WARNING (3 * DAY)
#define EXPIRY_LOOKBACK (30 * DAY) /* less than deliveries/prune.sql keeps a key for */

enum {
    ENDINGS_MAX = 50000,
    ENDINGS_BATCH = 1000
};

/* Events of one kind, gathered for one statement. */
struct batch {
    struct session *session;
    enum event_kind kind;
    int64_t subscription_id; /* 0 is all that subscribe to the kind */
    struct texts owner_ids, keys, message_ids, bodies;
};

/* The same event for each of the owners. It takes over `data`. */
static void batch_add_for(struct batch *batch, struct texts owner_ids, const char *key,
                          json_object *data)
{
    struct arena *arena = batch->session->arena;
    json_object *event = json_object_new_object();
    uint8_t random[16];

    json_set_text(event, "type", event_table[batch->kind].name);
    json_set_time(event, "timestamp", clock_now());
    json_set(event, "data", data);
    const char *body = arena_strdup(arena, json_text(event));
    json_object_put(event);

    /* Not a sequence number, which a restored database would give out again. */
    randombytes_buf(random, sizeof random);
    const char *message_id = arena_printf(arena, "msg_%s", text_hex(arena, random, sizeof random));

    for (size_t i = 0; i < owner_ids.count; i++) {
        texts_add(arena, &batch->owner_ids, owner_ids.items[i]);
        texts_add(arena, &batch->keys, key ? key : "");
        texts_add(arena, &batch->message_ids, message_id);
        texts_add(arena, &batch->bodies, body);
    }
}

static void batch_add(struct batch *batch, int64_t owner_id, const char *key, json_object *data)
{
    const char *owner = param_int(batch->session->arena, owner_id);

    batch_add_for(batch, (struct texts){ &owner, 1 }, key, data);
}

static const struct err *batch_raise(const struct batch *batch)
{
    struct arena *arena = batch->session->arena;
    const struct event_info *info = &event_table[batch->kind];

    if (batch->bodies.count == 0)
        return NULL;
    return db_query(batch->session, &Q_EVENTS_RAISE,
                    PARAMS(info->name, param_int(arena, info->priority),
                           param_int_or_null(arena, batch->subscription_id),
                           param_array(arena, batch->owner_ids), param_array(arena, batch->keys),
                           param_array(arena, batch->message_ids),
                           param_array(arena, batch->bodies)),
                    NULL);
}

const struct err *events_listeners(struct session *session, enum event_kind kind, bool admins_only,
                                   struct texts *owner_ids)
{
    struct rows *row;

    TRY(db_query_row(session, &Q_EVENTS_LISTENERS,
                     PARAMS(event_table[kind].name, param_bool(admins_only)), &row));
    *owner_ids = row_texts(row, "owner_ids");
    return NULL;
}

static json_object *link_data(const struct session *session, const struct link *link)
{
    return link_describe(session->arena, session->config->base_url, link);
}

/* events/endings.sql spells the same key. */
static const char *link_key(const struct batch *batch, const struct link *link, int64_t detail)
{
    return arena_printf(batch->session->arena, "%s %s %" PRId64 " %" PRId64,
                        event_table[batch->kind].name, link->fold, link->id, detail);
}

const struct err *events_raise_links(struct session *session, enum change change,
                                     struct links links)
{
    static const enum event_kind kinds[] = {
        [CHANGE_CREATED] = EVENT_CREATED,   [CHANGE_EDITED] = EVENT_CHANGED,
        [CHANGE_DELETED] = EVENT_DELETED,   [CHANGE_BLOCKED] = EVENT_BLOCKED,
        [CHANGE_UNBLOCKED] = EVENT_CHANGED, [CHANGE_USED_UP] = EVENT_USED_UP,
    };

    if (change == CHANGE_RELEASED)
        return NULL;
    struct batch batch = { .session = session, .kind = kinds[change] };

    /* Describing many links costs more than asking whether anyone cares. */
    struct texts listeners = { 0 };
    if (links.count > 1)
        TRY(events_listeners(session, batch.kind, false, &listeners));

    for (const struct link *link = links.items; link < links.items + links.count; link++)
        if (links.count == 1 || texts_contain(listeners, param_int(session->arena, link->owner_id)))
            batch_add(&batch, link->owner_id, NULL, link_data(session, link));
    return batch_raise(&batch);
}

const struct err *events_note_import(struct session *session, int64_t owner_id, int64_t count)
{
    return db_query(session, &Q_EVENTS_NOTE_IMPORT,
                    PARAMS(param_int(session->arena, owner_id), param_int(session->arena, count)),
                    NULL);
}

const struct err *events_raise_import(struct session *session, int64_t owner_id)
{
    struct batch batch = { .session = session, .kind = EVENT_IMPORTED };
    struct rows *rows;

    TRY(db_query(session, &Q_EVENTS_TAKE_IMPORT, PARAMS(param_int(session->arena, owner_id)),
                 &rows));
    if (!rows_next(rows))
        return NULL;
    json_object *data = json_object_new_object();
    json_set_int(data, "count", row_int(rows, "links"));
    batch_add(&batch, owner_id, NULL, data);
    return batch_raise(&batch);
}

const struct err *events_raise_report(struct session *session, const struct link *link,
                                      const char *reason)
{
    struct batch batch = { .session = session, .kind = EVENT_REPORTED };
    const char *owner_id = param_int(session->arena, link->owner_id);
    struct texts admins, audience = { 0 };

    TRY(events_listeners(session, batch.kind, true, &admins));
    texts_add(session->arena, &audience, owner_id);
    for (size_t i = 0; i < admins.count; i++)
        if (!text_equals(admins.items[i], owner_id))
            texts_add(session->arena, &audience, admins.items[i]);

    json_object *data = link_data(session, link);
    json_set_text(data, "reason", reason);
    batch_add_for(&batch, audience, NULL, data);
    return batch_raise(&batch);
}

const struct err *events_raise_clicks(struct session *session, const struct link *link,
                                      int64_t before, int64_t after)
{
    struct batch batch = { .session = session, .kind = EVENT_MILESTONE };

    for (int64_t mark = 1; mark - link->imported_clicks <= after && mark <= INT64_MAX / 10;
         mark *= 10) {
        if (mark - link->imported_clicks <= before)
            continue;
        json_object *data = link_data(session, link);
        json_set_int(data, "milestone", mark);
        batch_add(&batch, link->owner_id, link_key(&batch, link, mark), data);
    }
    return batch_raise(&batch);
}

const struct err *events_raise_clicks_lost(struct session *session, int64_t lost)
{
    struct batch batch = { .session = session, .kind = EVENT_CLICKS_LOST };
    char name[HOST_NAME_MAX + 1] = "";
    struct texts admins;

    TRY(events_listeners(session, batch.kind, true, &admins));
    gethostname(name, sizeof name - 1);
    const char *host = text_percent_encode(session->arena, name, "");

    json_object *data = json_object_new_object();
    json_set_text(data, "host", host);
    json_set_int(data, "count", lost);
    batch_add_for(&batch, admins,
                  arena_printf(session->arena, "%s %s %" PRId64, event_table[batch.kind].name, host,
                               session->now / HOUR),
                  data);
    return batch_raise(&batch);
}

/* The times, as parameters, between which an expiry calls for an event of this kind. */
struct window {
    enum event_kind kind;
    const char *after, *until;
};

/* Takes the next ENDINGS_BATCH of the rows. */
static const struct err *raise_ending_batch(struct session *session, const struct window *window,
                                            struct rows *endings)
{
    struct arena *arena = session->arena;
    struct batch batch = { .session = session, .kind = window->kind };
    struct texts folds = { 0 }, ids = { 0 };
    struct rows *rows;

    while (ids.count < ENDINGS_BATCH && rows_next(endings)) {
        texts_add(arena, &folds, row_text(endings, "fold"));
        texts_add(arena, &ids, param_int(arena, row_int(endings, "id")));
    }
    TRY(db_query(
        session, &Q_EVENTS_ENDING_LINKS,
        PARAMS(param_array(arena, folds), param_array(arena, ids), window->after, window->until),
        &rows));
    while (rows_next(rows)) {
        struct link link = link_from_row(rows);
        batch_add(&batch, link.owner_id, link_key(&batch, &link, link.expires_at / SECOND),
                  link_data(session, &link));
    }
    return batch_raise(&batch);
}

static const struct err *raise_endings(struct session *session, enum event_kind kind, moment after,
                                       moment until)
{
    struct arena *arena = session->arena;
    struct window window = { kind, param_time(arena, after), param_time(arena, until) };
    struct texts listeners;

    TRY(events_listeners(session, kind, false, &listeners));
    for (bool more = listeners.count > 0; more;) {
        struct arena before_query = *arena;
        struct rows *endings;

        TRY(db_query(session, &Q_EVENTS_ENDINGS,
                     PARAMS(event_table[kind].name, param_array(arena, listeners), window.after,
                            window.until, param_int(arena, ENDINGS_MAX)),
                     &endings));
        for (size_t done = 0; done < rows_count(endings); done += ENDINGS_BATCH) {
            struct arena before_batch = *arena;
            TRY(raise_ending_batch(session, &window, endings));
            arena_rewind(arena, before_batch);
        }
        more = rows_count(endings) == ENDINGS_MAX;
        arena_rewind(arena, before_query);
    }
    return NULL;
}

const struct err *events_raise_endings(struct session *session)
{
    TRY(raise_endings(session, EVENT_EXPIRED, session->now - EXPIRY_LOOKBACK, session->now));
    return raise_endings(session, EVENT_EXPIRING, session->now, session->now + EXPIRY_WARNING);
}

const struct err *events_raise_for(struct session *session, enum event_kind kind, int64_t owner_id,
                                   int64_t subscription_id, const char *key, json_object *data)
{
    struct batch batch = { .session = session, .kind = kind, .subscription_id = subscription_id };

    batch_add(&batch, owner_id, key, data);
    return batch_raise(&batch);
}

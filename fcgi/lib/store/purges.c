#include "store/purges.h"

#include "store/db.h"

struct texts purges_targets(struct arena *arena, const struct config *config)
{
    struct texts targets = { 0 };

    for (size_t i = 0; i < config->edge_purge.count; i++)
        texts_add(arena, &targets, config->edge_purge.items[i]);
    if (config->cloudflare_zone)
        texts_add(arena, &targets, PURGE_CLOUDFLARE);
    return targets;
}

const struct err *purges_queue(struct session *session, struct links links)
{
    struct arena *arena = session->arena;
    const struct config *config = session->config;
    struct texts targets = purges_targets(arena, config), urls = { 0 };

    if (config->edge_max_age == 0 || targets.count == 0 || links.count == 0)
        return NULL;
    for (size_t i = 0; i < links.count; i++)
        texts_add(arena, &urls, code_short_url(arena, config->base_url, links.items[i].code));
    return db_query(session, &Q_PURGES_QUEUE,
                    PARAMS(param_array(arena, targets), param_array(arena, urls)), NULL);
}

const struct err *purges_claim(struct session *session, const char *target, int64_t limit,
                               struct purges *out)
{
    struct rows *rows;

    TRY(db_query(session, &Q_PURGES_CLAIM, PARAMS(target, param_int(session->arena, limit)),
                 &rows));
    *out = (struct purges){ .items = ARENA_NEW(session->arena, struct purge, rows_count(rows)) };
    while (rows_next(rows))
        out->items[out->count++] = (struct purge){
            .id = row_int(rows, "id"),
            .url = row_text(rows, "url"),
            .is_settled = row_bool(rows, "is_settled"),
        };
    return NULL;
}

const struct err *purges_finish(struct session *session, struct purges purges)
{
    struct arena *arena = session->arena;
    struct texts done = { 0 }, early = { 0 }, failed = { 0 };

    for (size_t i = 0; i < purges.count; i++) {
        const struct purge *purge = &purges.items[i];
        struct texts *sent = purge->is_settled ? &done : &early;

        texts_add(arena, purge->is_sent ? sent : &failed, param_int(arena, purge->id));
    }
    return db_query(
        session, &Q_PURGES_FINISH,
        PARAMS(param_array(arena, done), param_array(arena, early), param_array(arena, failed)),
        NULL);
}

const struct err *purges_postpone(struct session *session, const char *target, int64_t seconds)
{
    return db_query(session, &Q_PURGES_POSTPONE, PARAMS(target, param_int(session->arena, seconds)),
                    NULL);
}

const struct err *purges_prune(struct session *session)
{
    struct texts targets = purges_targets(session->arena, session->config);

    return db_query(session, &Q_PURGES_PRUNE, PARAMS(param_array(session->arena, targets)), NULL);
}

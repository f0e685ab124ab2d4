#include "store/digests.h"

#include "core/tally.h"
#include "store/db.h"
#include "store/events.h"
#include "store/stats.h"

enum {
    TOP_COUNT = 5
};

/* The most clicked links of a period. Their texts have an arena of their own, as the stream's is
 * rewound after each row. */
struct ranking {
    struct arena arena;
    moment from, until;
    struct ranked_link {
        const char *code, *title;
        int64_t clicks;
    } top[TOP_COUNT];
};

static const struct err *rank_link(struct rows *row, void *context)
{
    struct ranking *ranking = context;
    struct tally_reader reader = { .text = row_text(row, "tally") };
    int64_t clicks = 0;

    while (tally_next(&reader)) {
        moment at = reader.entry.quarter * QUARTER;
        if (reader.entry.facet == FACET_PEOPLE && at >= ranking->from && at < ranking->until)
            clicks += reader.entry.count;
    }
    if (clicks <= ranking->top[TOP_COUNT - 1].clicks)
        return NULL;

    size_t place = TOP_COUNT - 1;
    for (; place > 0 && ranking->top[place - 1].clicks < clicks; place--)
        ranking->top[place] = ranking->top[place - 1];
    const char *title = row_text(row, "title");
    ranking->top[place] = (struct ranked_link){
        .code = arena_strdup(&ranking->arena, row_text(row, "code")),
        .title = title ? arena_strdup(&ranking->arena, title) : NULL,
        .clicks = clicks,
    };
    return NULL;
}

static const struct err *add_top_links(struct session *session, const struct rows *due,
                                       json_object *array)
{
    struct arena *arena = session->arena;
    struct ranking ranking = { .from = row_time(due, "starts_at"),
                               .until = row_time(due, "ends_at") };
    const struct err *err = db_stream(session, &Q_EVENTS_DIGEST_LINKS,
                                      PARAMS(param_int(arena, row_int(due, "owner_id")),
                                             param_int(arena, ranking.from / DAY),
                                             param_int(arena, (ranking.until - 1) / DAY)),
                                      rank_link, &ranking);

    for (const struct ranked_link *link = ranking.top; link < ranking.top + TOP_COUNT && link->code;
         link++) {
        json_object *item = json_add_object(array);
        json_set_text(item, "code", link->code);
        json_set_text(item, "shortUrl",
                      code_short_url(arena, session->config->base_url, link->code));
        json_set_text(item, "title", link->title);
        json_set_int(item, "clicks", link->clicks);
    }
    arena_free(&ranking.arena);
    return err;
}

static void add_top_counts(json_object *array, struct stats_counts counts)
{
    for (size_t i = 0; i < counts.count && i < TOP_COUNT; i++) {
        json_object *item = json_add_object(array);
        json_set_text(item, "name", counts.items[i].name);
        json_set_int(item, "clicks", counts.items[i].clicks);
    }
}

static const struct err *raise_digest(struct session *session, const struct rows *due)
{
    const struct stats_range range = { row_text(due, "first_day"), row_text(due, "last_day"),
                                       row_text(due, "time_zone") };
    int64_t owner_id = row_int(due, "owner_id");
    struct stats stats;

    TRY(stats_of_owner(session, owner_id, &range, &stats));
    if (stats.total == 0)
        return db_query(session, &Q_EVENTS_SKIP, PARAMS(row_text(due, "key")), NULL);

    json_object *data = json_keep(session->arena, json_object_new_object());
    json_set_text(data, "from", range.from);
    json_set_text(data, "to", range.to);
    json_set_text(data, "timeZone", range.zone);
    json_set_int(data, "clicks", stats.total);
    json_set_int(data, "bots", stats.bots);
    TRY(add_top_links(session, due, json_set_array(data, "links")));
    add_top_counts(json_set_array(data, "countries"), stats.countries);
    add_top_counts(json_set_array(data, "referrers"), stats.referrers);
    return events_raise_for(session, event_kind_named(row_text(due, "kind")), owner_id,
                            row_int(due, "id"), row_text(due, "key"), json_object_get(data));
}

const struct err *digests_raise_due(struct session *session)
{
    struct rows *due;

    TRY(db_query(
        session, &Q_EVENTS_DIGESTS_DUE,
        PARAMS(event_table[EVENT_DAILY_DIGEST].name, event_table[EVENT_WEEKLY_DIGEST].name), &due));
    while (rows_next(due)) {
        struct arena mark = *session->arena;
        TRY(raise_digest(session, due));
        arena_rewind(session->arena, mark);
    }
    return NULL;
}

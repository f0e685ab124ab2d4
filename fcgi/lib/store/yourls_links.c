#include "store/yourls_links.h"

#include "store/links.h"

const struct err *yourls_existing_link(struct session *session, int64_t owner_id, struct link *link,
                                       bool *is_found)
{
    const char *owner = param_int(session->arena, owner_id);
    struct rows *rows;

    TRY(db_query(session, &Q_YOURLS_LOCK_URL, PARAMS(owner, link->long_url), NULL));
    TRY(db_query(session, &Q_YOURLS_EXISTING,
                 PARAMS(owner, link->long_url, param_time(session->arena, session->now)), &rows));
    *is_found = rows_next(rows);
    if (*is_found)
        *link = link_from_row(rows);
    return NULL;
}

const struct err *yourls_ranked_links(struct session *session, const struct yourls_ranking *ranking,
                                      struct links *out)
{
    struct arena *arena = session->arena;
    struct rows *rows;

    TRY(db_query(session, &Q_YOURLS_RANKED,
                 PARAMS(param_int_or_null(arena, ranking->owner_id), ranking->order,
                        param_int(arena, ranking->limit), param_int(arena, ranking->start)),
                 &rows));
    *out = (struct links){ ARENA_NEW(arena, struct link, rows_count(rows)), 0 };
    while (rows_next(rows))
        out->items[out->count++] = (struct link){
            .code = row_text(rows, "code"),
            .long_url = row_text(rows, "long_url"),
            .title = row_text(rows, "title"),
            .created_at = row_time(rows, "created_at"),
            .clicks = row_int(rows, "clicks"),
        };
    return NULL;
}

const struct err *yourls_totals(struct session *session, int64_t owner_id, int64_t *links,
                                int64_t *clicks)
{
    struct rows *row;

    TRY(db_query_row(session, &Q_YOURLS_TOTALS, PARAMS(param_int_or_null(session->arena, owner_id)),
                     &row));
    *links = row_int(row, "links");
    *clicks = row_int(row, "clicks");
    return NULL;
}

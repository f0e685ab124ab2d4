#include "store/edge_history.h"

#include <string.h>

#include "store/db.h"

struct edge_period {
    const char *code;
    moment until;
    bool left_to_edge;
};

/* A password needs no thought: while a link has one, no GET of it is redirected. */
static bool is_left_to_edge(const struct link *link)
{
    return link->max_clicks == 0;
}

const struct err *edge_history_note(struct session *session, const struct link *before,
                                    const struct link *after)
{
    if (session->config->edge_max_age == 0)
        return NULL;
    if (after && is_left_to_edge(before) == is_left_to_edge(after))
        return NULL;

    /* The clicks of a released code must not go to the link that takes it next. */
    bool left_to_edge = after && is_left_to_edge(before);

    return db_query(session, &Q_EDGE_NOTE,
                    PARAMS(before->fold, before->code, param_bool(left_to_edge)), NULL);
}

const struct err *edge_history_read(struct session *session, struct texts folds,
                                    struct edge_history *out)
{
    struct rows *rows;

    TRY(db_query(session, &Q_EDGE_HISTORY, PARAMS(param_array(session->arena, folds)), &rows));
    out->periods = ARENA_NEW(session->arena, struct edge_period, rows_count(rows));
    for (out->count = 0; rows_next(rows); out->count++)
        out->periods[out->count] = (struct edge_period){
            .code = row_text(rows, "code"),
            .until = row_time(rows, "until"),
            .left_to_edge = row_bool(rows, "left_to_edge"),
        };
    return NULL;
}

bool edge_history_left_to_edge(struct edge_history history, const struct link *link, moment at)
{
    size_t low = 0, high = history.count;

    /* Finds the code's first period that ended after `at`. */
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(history.periods[middle].code, link->code);

        if (order < 0 || (order == 0 && history.periods[middle].until <= at))
            low = middle + 1;
        else
            high = middle;
    }
    if (low < history.count && text_equals(history.periods[low].code, link->code))
        return history.periods[low].left_to_edge;
    return is_left_to_edge(link);
}

#include "store/edge_history.h"

#include <string.h>

#include "store/db.h"

struct edge_period {
    const char *code;
    moment until;
    enum counted_by counter;
};

/* A password needs no thought: while a link has one, no GET of it is redirected. */
static enum counted_by counter_of(const struct link *link)
{
    return link->max_clicks == 0 ? BY_EDGE : BY_ORIGIN;
}

const struct err *edge_history_note(struct session *session, const struct link *before,
                                    const struct link *after)
{
    if (session->config->edge_max_age == 0)
        return NULL;
    if (after && counter_of(before) == counter_of(after))
        return NULL;

    const char counter[2] = { (char)(after ? counter_of(before) : BY_NOBODY) };

    return db_query(session, &Q_EDGE_NOTE, PARAMS(before->fold, before->code, counter), NULL);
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
            .counter = (enum counted_by)row_text(rows, "counter")[0],
        };
    return NULL;
}

enum counted_by edge_history_counter(struct edge_history history, const struct link *link,
                                     moment at)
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
        return history.periods[low].counter;
    return counter_of(link);
}

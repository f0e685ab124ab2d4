#include "store/reports.h"

#include "store/events.h"
#include "store/limits.h"
#include "store/links.h"

static const struct limit report_limit = { "reports", 10, HOUR / SECOND };

static const struct err *record(struct session *session, const struct link *link,
                                const char *reason)
{
    struct arena *arena = session->arena;

    TRY(db_query(session, &Q_REPORTS_ADD,
                 PARAMS(param_int(arena, link->id), link->code, param_int(arena, link->owner_id),
                        reason, param_time(arena, session->now)),
                 NULL));
    return events_raise_report(session, link, reason);
}

const struct err *reports_add(struct session *session, const struct in6_addr *visitor,
                              const char *code, const char *reason)
{
    struct arena *arena = session->arena;
    struct link link;

    /* On one line, since it is passed on in mail and text messages. */
    reason = text_join(arena, text_split(arena, reason, "\r\n\t"), " ");
    if (!*reason || text_characters(reason) > REASON_MAX || text_has_control(reason))
        return err_in_field(arena, "reason",
                            err_new(arena, ERR_INVALID,
                                    "Say what is wrong, in plain text of at most %d characters.",
                                    REASON_MAX));
    TRY(links_named(session, code, &link));
    TRY(link_check_open(&link, session->now));
    TRY(limits_take(session, &report_limit, limits_client(arena, visitor), NULL));
    TRY(db_begin(session));
    return db_end(session, record(session, &link, reason));
}

const struct err *reports_list(struct session *session, int64_t below, struct reports *out)
{
    struct arena *arena = session->arena;
    struct rows *rows;

    TRY(db_query(session, &Q_REPORTS_LIST,
                 PARAMS(param_int(arena, below), param_int(arena, REPORTS_PER_PAGE + 1)), &rows));
    *out = (struct reports){
        .items = ARENA_NEW(arena, struct report, REPORTS_PER_PAGE),
        .has_more = rows_count(rows) > REPORTS_PER_PAGE,
    };
    while (out->count < REPORTS_PER_PAGE && rows_next(rows))
        out->items[out->count++] = (struct report){
            .link_id = row_int(rows, "link_id"),
            .times = row_int(rows, "times"),
            .reported_at = row_time(rows, "reported_at"),
            .reasons = row_texts(rows, "reasons"),
            .code = row_text(rows, "code"),
            .owner_name = row_text(rows, "owner_name"),
            .owner_is_admin = row_bool(rows, "owner_is_admin"),
        };
    return NULL;
}

const struct err *reports_close(struct session *session, int64_t link_id)
{
    return db_query(session, &Q_REPORTS_CLOSE, PARAMS(param_int(session->arena, link_id)), NULL);
}

const struct err *reports_close_of_owner(struct session *session, int64_t owner_id)
{
    return db_query(session, &Q_REPORTS_CLOSE_OF_OWNER, PARAMS(param_int(session->arena, owner_id)),
                    NULL);
}

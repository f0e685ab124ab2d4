#include "store/citus.h"

#include "base/log.h"
#include "store/db.h"

static const struct err *distribute_next(struct session *session, const char **table)
{
    struct rows *tables;

    TRY(db_lock(session, LOCK_SCHEMA));
    TRY(db_query(session, &Q_CITUS_UNDISTRIBUTED, NO_PARAMS, &tables));
    *table = rows_next(tables) ? row_text(tables, "name") : NULL;
    if (!*table)
        return NULL;
    if (text_equals(*table, "click_batches"))
        TRY(db_query(session, &Q_CITUS_ADD_BATCH_KEY, NO_PARAMS, NULL));
    TRY(db_query(session, &Q_CITUS_DISTRIBUTE, PARAMS(*table), NULL));
    return db_query(session, &Q_CITUS_DROP_LOCAL_ROWS, PARAMS(*table), NULL);
}

const struct err *citus_distribute(struct session *session)
{
    struct rows *state;

    TRY(db_query_row(session, &Q_CITUS_STATE, NO_PARAMS, &state));
    if (!row_bool(state, "is_installed"))
        return err_new(session->arena, ERR_INVALID,
                       "this database has no Citus: have a superuser run CREATE EXTENSION citus in "
                       "it and add the workers, as docs/scaling.md shows");

    for (;;) {
        const char *table = NULL;

        TRY(db_begin(session));
        TRY(db_end(session, distribute_next(session, &table)));
        if (!table)
            return NULL;
        log_line("distributed the table %s", table);
    }
}

#include "store/idempotency.h"

#include "store/db.h"
#include "store/install.h"

const struct err *idempotency_claim(struct session *session, const char *key, size_t position,
                                    struct idempotency *claim, const char **code)
{
    struct rows *row;

    TRY(install_hash(session, key, &claim->hash));
    claim->position = param_int(session->arena, (int64_t)position);
    TRY(db_query_row(session, &Q_IDEMPOTENCY_CLAIM, PARAMS(claim->hash, claim->position), &row));
    *code = row_text(row, "code");
    return NULL;
}

const struct err *idempotency_settle(struct session *session, const struct idempotency *claim,
                                     const char *code)
{
    return db_query(session, &Q_IDEMPOTENCY_SETTLE, PARAMS(claim->hash, claim->position, code),
                    NULL);
}

const struct err *idempotency_prune(struct session *session)
{
    return db_query(session, &Q_IDEMPOTENCY_PRUNE, NO_PARAMS, NULL);
}

#include "store/install.h"

#include <sodium.h>
#include <string.h>

#include "store/db.h"

const struct err *install_hash(struct session *session, const char *text, const char **hash)
{
    uint8_t bytes[crypto_generichash_BYTES_MIN];
    struct install install;

    TRY(install_get(session, &install));
    crypto_generichash(bytes, sizeof bytes, (const uint8_t *)text, strlen(text), install.secret,
                       sizeof install.secret);
    *hash = param_bytes(session->arena, bytes, sizeof bytes);
    return NULL;
}

const struct err *install_last_cron(struct session *session, moment *when)
{
    struct rows *rows;

    TRY(db_query(session, &Q_INSTALL_LAST_CRON, NO_PARAMS, &rows));
    *when = rows_next(rows) ? row_time(rows, "finished_at") : 0;
    return NULL;
}

const struct err *install_note_cron(struct session *session)
{
    return db_query(session, &Q_INSTALL_NOTE_CRON, NO_PARAMS, NULL);
}

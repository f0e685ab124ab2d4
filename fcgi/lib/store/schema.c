#include "store/schema.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "store/db.h"
#include "store/install.h"

#define MIGRATIONS "sql/migrations/"

/* 0 for a file that is no migration. */
static int64_t migration_number(const struct asset *asset)
{
    if (!text_starts_with(asset->path, MIGRATIONS))
        return 0;
    return strtoll(asset->path + strlen(MIGRATIONS), NULL, 10);
}

int64_t schema_version(void)
{
    int64_t version = 0;

    for (const struct asset *asset = assets; asset->path; asset++)
        if (migration_number(asset) > version)
            version = migration_number(asset);
    return version;
}

const struct err *schema_check(struct arena *arena, int64_t found)
{
    int64_t own = schema_version();

    if (found == own)
        return NULL;
    if (found == 0)
        return err_new(arena, ERR_UNAVAILABLE, "the database has no schema yet: run `terse init`");
    return err_new(arena, ERR_UNAVAILABLE,
                   "the database's schema (version %" PRId64 ") is %s than this program's (%" PRId64
                   "): %s",
                   found, found < own ? "older" : "newer", own,
                   found < own ? "run `terse init` to upgrade it"
                               : "upgrade terse here, and restart the web server");
}

static const struct err *read_version(struct session *session, int64_t *found)
{
    struct rows *row;

    *found = 0;
    TRY(db_query_row(session, &Q_INSTALL_EXISTS, NO_PARAMS, &row));
    if (!row_bool(row, "is_unicode"))
        return err_new(session->arena, ERR_INVALID,
                       "the database cannot hold all text: create it with ENCODING 'UTF8'");
    if (!row_bool(row, "is_installed"))
        return NULL;
    TRY(db_query_row(session, &Q_INSTALL_GREETING, NO_PARAMS, &row));
    *found = row_int(row, "schema_version");
    return NULL;
}

static const struct err *migrate(struct session *session, int64_t *found)
{
    struct arena *arena = session->arena;
    struct install fresh;

    TRY(db_lock(session, LOCK_SCHEMA));
    TRY(read_version(session, found));
    if (*found >= schema_version())
        return schema_check(arena, *found);

    for (const struct asset *asset = assets; asset->path; asset++)
        if (migration_number(asset) > *found)
            TRY(db_script(session, asset->path, asset->data));
    randombytes_buf(&fresh, sizeof fresh);
    return db_query(session, &Q_INSTALL_SET_VERSION,
                    PARAMS(param_int(arena, schema_version()),
                           param_bytes(arena, fresh.code_key, sizeof fresh.code_key),
                           param_bytes(arena, fresh.secret, sizeof fresh.secret)),
                    NULL);
}

const struct err *schema_migrate(struct session *session, int64_t *found)
{
    session->takes_any_schema = true;
    const struct err *err = db_begin(session);
    if (!err)
        err = db_end(session, migrate(session, found));
    session->takes_any_schema = false;
    return err;
}

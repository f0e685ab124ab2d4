#include "store/owners.h"

#include <sodium.h>

#include "store/last_key.h"

struct owner owner_from_row(const struct rows *row)
{
    return (struct owner){
        .id = row_int(row, "id"),
        .name = row_text(row, "name"),
        .created_at = row_time(row, "created_at"),
        .admin = row_bool(row, "admin"),
        .self_made = row_bool(row, "self_made"),
        .has_key = !row_is_null(row, "key_hash"),
        .subscribed = row_bool(row, "subscribed"),
    };
}

static const char *hash_param(struct arena *arena, const char *key)
{
    uint8_t hash[KEY_HASH_SIZE];

    owner_hash_key(key, hash);
    return param_bytes(arena, hash, sizeof hash);
}

/* Runs a query whose first parameter is a name, and which gives that owner's row. */
static const struct err *row_by_name(struct session *session, const struct query *query,
                                     struct params params, struct rows **row)
{
    TRY(owner_check_name(session->arena, params.values[0]));
    TRY(db_query(session, query, params, row));
    if (!rows_next(*row))
        return err_new(session->arena, ERR_NOT_FOUND,
                       "There is no owner named \"%s\". `terse key list` shows them, and "
                       "`terse key add` makes one.",
                       params.values[0]);
    return NULL;
}

static const struct err *by_name(struct session *session, const struct query *query,
                                 struct params params, struct owner *out)
{
    struct rows *row;

    TRY(row_by_name(session, query, params, &row));
    *out = owner_from_row(row);
    return NULL;
}

static const struct err *by_key(struct session *session, const char *key,
                                const uint8_t hash[static KEY_HASH_SIZE], struct owner *out)
{
    struct last_key *last = session->store->last_key;
    int64_t asked_at = clock_microticks();
    struct rows *rows = NULL;

    if (last_key_owner(last, session->arena, hash, session->arrived_at, out))
        return NULL;
    if (owner_key_is_well_formed(key))
        TRY(db_query(session, &Q_OWNERS_BY_KEY,
                     PARAMS(param_bytes(session->arena, hash, KEY_HASH_SIZE)), &rows));
    if (!rows || !rows_next(rows))
        return err_new(session->arena, ERR_UNAUTHORIZED,
                       "This key is not known. Check that it is whole, or ask for a new one.");
    *out = owner_from_row(rows);
    last_key_note(last, hash, asked_at, out);
    return NULL;
}

const struct err *owners_by_key(struct session *session, const char *key, struct owner *out)
{
    struct last_key *last = session->store->last_key;
    uint8_t hash[KEY_HASH_SIZE];

    owner_hash_key(key, hash);

    bool has_turn = session->may_wait && last_key_take_turn(last, hash);
    const struct err *err = by_key(session, key, hash, out);
    if (has_turn)
        last_key_end_turn(last, hash);
    return err;
}

const struct err *owners_by_name(struct session *session, const char *name, struct owner *out)
{
    return by_name(session, &Q_OWNERS_BY_NAME, PARAMS(name), out);
}

const struct err *owners_ensure(struct session *session, const char *name, struct owner *out)
{
    const struct err *err = owners_by_name(session, name, out);

    if (!err_is(err, ERR_NOT_FOUND))
        return err;
    err = by_name(session, &Q_OWNERS_ADD, PARAMS(name, NULL, "false", "false"), out);
    return err_is(err, ERR_NOT_FOUND) ? owners_by_name(session, name, out) : err;
}

static const struct err *add(struct session *session, const char *name, bool admin, bool self_made,
                             struct owner *out, const char **key)
{
    *key = owner_new_key(session->arena);

    const struct err *err = by_name(
        session, &Q_OWNERS_ADD,
        PARAMS(name, hash_param(session->arena, *key), param_bool(admin), param_bool(self_made)),
        out);
    if (err_is(err, ERR_NOT_FOUND))
        return err_new(session->arena, ERR_CONFLICT,
                       "\"%s\" already has a key. `terse key rotate` replaces it.", name);
    return err;
}

const struct err *owners_add(struct session *session, const char *name, bool admin,
                             const char **key)
{
    struct owner owner;

    return add(session, name, admin, false, &owner, key);
}

const struct err *owners_add_self_made(struct session *session, struct owner *out, const char **key)
{
    uint8_t random[8];

    randombytes_buf(random, sizeof random);
    return add(
        session,
        arena_printf(session->arena, "guest-%s", text_hex(session->arena, random, sizeof random)),
        false, true, out, key);
}

const struct err *owners_rotate(struct session *session, const char *name, struct owner *out,
                                const char **key, bool *had_token)
{
    struct rows *row;

    *key = owner_new_key(session->arena);
    TRY(row_by_name(session, &Q_OWNERS_SET_KEY, PARAMS(name, hash_param(session->arena, *key)),
                    &row));
    *out = owner_from_row(row);
    *had_token = row_bool(row, "had_token");
    return NULL;
}

const struct err *owners_revoke(struct session *session, const char *name, struct owner *out)
{
    return by_name(session, &Q_OWNERS_SET_KEY, PARAMS(name, NULL), out);
}

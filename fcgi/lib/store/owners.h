/* Owners in the database. A key is returned once; only its hash is kept. */
#pragma once

#include "core/owner.h"
#include "store/db.h"

/* ERR_UNAUTHORIZED for a wrong key, ERR_NOT_FOUND for a wrong name. */
const struct err *owners_by_key(struct session *session, const char *key, struct owner *out);
const struct err *owners_by_name(struct session *session, const char *name, struct owner *out);

/* The owner of that name, made without a key if there is none. */
const struct err *owners_ensure(struct session *session, const char *name, struct owner *out);

/* Makes an owner with a key, or gives a key to one that has none. Else ERR_CONFLICT. */
const struct err *owners_add(struct session *session, const char *name, bool admin,
                             const char **key);
const struct err *owners_add_self_made(struct session *session, struct owner *out,
                                       const char **key);

/* Both end the owner's YOURLS token too. Revoking also turns their subscriptions off. */
const struct err *owners_rotate(struct session *session, const char *name, struct owner *out,
                                const char **key, bool *had_token);
const struct err *owners_revoke(struct session *session, const char *name, struct owner *out);

/* Reads a row of `SELECT owners.*`. */
struct owner owner_from_row(const struct rows *row);

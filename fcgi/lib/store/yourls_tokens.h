/* Signature tokens adopted from YOURLS: at most one an owner, good while the owner has a key. */
#pragma once

#include "core/owner.h"
#include "store/session.h"

/* Replaces the owner's token. ERR_CONFLICT if it is someone else's. */
const struct err *yourls_adopt_token(struct session *session, int64_t owner_id, const char *token);

/* The owner who signed, or ERR_UNAUTHORIZED. Without a timestamp the signature is the token itself.
 * Tokens can be short, so wrong ones are limited, by client and in all: ERR_LIMITED. */
const struct err *yourls_signer(struct session *session, const struct in6_addr *client,
                                const char *signature, const char *timestamp, struct owner *out);

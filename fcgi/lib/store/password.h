/* Links' passwords. Hashing takes 19 MB, so a host does one at a time. */
#pragma once

#include "store/session.h"

const struct err *password_hash(struct session *session, const char *password, const char **hash);

/* ERR_FORBIDDEN if it is wrong. */
const struct err *password_verify(struct session *session, const char *password, const char *hash);

/* Daily and weekly digests of an owner's clicks. */
#pragma once

#include "store/session.h"

/* Raises, once, the digest of each subscriber's last whole day or week (Monday to Sunday) in
 * their time zone. A period without clicks has none. Roll up first. */
const struct err *digests_raise_due(struct session *session);

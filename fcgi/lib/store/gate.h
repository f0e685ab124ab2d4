/* Letting a visitor through to a guarded link. Both need the database, and bring the link up to
 * date from it. */
#pragma once

#include "core/link.h"
#include "store/session.h"

/* ERR_FORBIDDEN for a wrong password, ERR_LIMITED after too many. */
const struct err *gate_check_password(struct session *session, struct link *link,
                                      const char *password, const struct in6_addr *client);

/* Uses up one of the link's clicks, or fails as link_check_open does. ERR_FORBIDDEN if it has
 * meanwhile been given a password. */
const struct err *gate_use_click(struct session *session, struct link *link);

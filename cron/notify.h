/* Sending alerts and CDN purges. */
#pragma once

#include "store/session.h"

/* Raises the events that time has brought, sends what is due for about a minute at most, and
 * prunes. Roll up first. A receiver that fails is no error here: its owner sees that. */
const struct err *notify_run_due(struct session *session);

/* Does all that and the rollup, over and over, until SIGTERM or SIGINT. Failures are logged. */
const struct err *notify_follow(struct session *session);

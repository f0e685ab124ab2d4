/* Sending alerts and CDN purges. */
#pragma once

#include "store/session.h"

/* Raises the events that time has brought, and sends what is due, for under a minute. A receiver
 * that fails is no error here: its owner sees that. */
const struct err *notify_run_due(struct session *session);

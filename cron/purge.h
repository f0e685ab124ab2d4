/* Tells the CDN what to forget. */
#pragma once

#include "store/session.h"

/* Sends the purges that are due at one of purges_targets. Its failure is logged and tried again
 * later; only the database's is an error. Any number of hosts may run it at once. */
const struct err *purge_send_due(struct session *session, const char *target);

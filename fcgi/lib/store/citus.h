/* Sharding. The queries are the same with and without it; only this step knows of Citus. */
#pragma once

#include "store/session.h"

/* Distributes links and statistics by fold, on an empty or a filled database. Writes to a table
 * wait while it is copied. Safe to interrupt and to repeat. */
const struct err *citus_distribute(struct session *session);

/* Reads that a streaming replica may answer. */
#pragma once

#include "store/db.h"

/* False if there is no replica, if it is dead, or if it has not replayed what this host last saw of
 * the primary: then ask the primary. A row made in the last moment may be missing. */
bool replica_query(struct session *session, const struct query *query, struct params params,
                   struct rows **rows);

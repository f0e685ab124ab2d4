/* The numbered migrations of sql/migrations/. */
#pragma once

#include "store/session.h"

/* The version that this program needs: the highest migration's number. */
int64_t schema_version(void);

/* NULL if `found` is that version, else what to run. 0 is no schema at all. */
const struct err *schema_check(struct arena *arena, int64_t found);

/* Creates or upgrades the schema in one transaction, and tells which version it found. */
const struct err *schema_migrate(struct session *session, int64_t *found);

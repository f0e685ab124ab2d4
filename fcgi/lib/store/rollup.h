/* Folds shipped clicks into the statistics tables, a batch to a transaction. */
#pragma once

#include "store/session.h"

const struct err *rollup_run(struct session *session, int64_t *clicks);

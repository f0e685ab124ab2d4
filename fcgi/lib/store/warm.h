/* Fills this host's cache, so that links which nobody has opened lately outlast an outage too. */
#pragma once

#include "store/session.h"

struct warming {
    int64_t links;
    bool has_cache, is_full;
};

/* With `only_new`, a cache that has been warmed is just given the links made since. */
const struct err *warm_run(struct session *session, bool only_new, struct warming *out);

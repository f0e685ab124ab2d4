/* An owner's most clicked links. */
#pragma once

#include "core/link.h"
#include "store/session.h"

/* At most `most` links that have clicks, the busiest first. */
const struct err *top_links_of_owner(struct session *session, int64_t owner_id, size_t most,
                                     struct links *out);

/* Events in words, for the channels that people read. */
#pragma once

#include "store/deliveries.h"

/* One line of ASCII that holds nothing an owner or a visitor typed, but for a link's code. */
const char *wording_subject(struct arena *arena, const struct delivery *delivery);

/* A paragraph for each event that fits into `most` bytes, and a count of the others. */
const char *wording_text(struct arena *arena, const struct delivery *delivery, size_t most);

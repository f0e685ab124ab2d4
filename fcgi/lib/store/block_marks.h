/* A redirect reads only its link's `blocked` mark. This brings the marks into line with the
 * blocklist. */
#pragma once

#include "store/session.h"

#define EVERY_DOMAIN ""

struct marked {
    int64_t stopped, restored;
};

/* Corrects the links that point to the domain or below it, in short transactions, and adds their
 * numbers to `marked`. Safe to interrupt, to repeat, and to run while the list changes. */
const struct err *block_marks_correct(struct session *session, const char *domain,
                                      struct marked *marked);

/* Which lines of the CDN's logs are counted. A log is known by what it holds, not by its name, so
 * it may be renamed, copied, piped, or fed again after it has grown.
 *
 * Each line has a digest that covers it and all the lines before it: two visits may well be logged
 * in the same words, and only their place tells them apart. A log is cut into stretches of a fixed
 * length, and each stretch has one small receipt. */
#pragma once

#include "store/session.h"

/* Receipts depend on it: with another length, logs would be counted again. */
enum {
    STRETCH_LINES = 50000
};

struct log_digest {
    uint8_t bytes[16];
};

/* The digest before a log's first line. It is secret, because lines hold visitors' addresses. */
const struct err *log_digest_start(struct session *session, struct log_digest *out);
struct log_digest log_digest_next(struct log_digest before, const char *line);

/* Takes the digests of a stretch's lines, at least one, and tells how many of the first are counted
 * already. The caller counts the others in the same transaction. */
const struct err *log_receipts_take(struct session *session, const struct log_digest *digests,
                                    size_t length, size_t *counted);

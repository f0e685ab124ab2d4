/* One redirect, and its record in the spool. */
#pragma once

#include "base/clock.h"
#include "core/agent.h"

struct click {
    moment at; /* kept to the second */
    int64_t link_id, owner_id;
    const char *fold;
    struct agent agent;
    char country[3];      /* an ISO code, or "" */
    const char *referrer; /* a host, or "" */
};

enum {
    CLICK_RECORD_MIN = 30,
    CLICK_RECORD_MAX = 1024
};

size_t click_encode(const struct click *click, uint8_t record[static CLICK_RECORD_MAX]);

/* The length of the record that starts at `bytes`, or 0 if no whole, sound one does. The click's
 * strings point into the bytes. */
size_t click_decode(const uint8_t *bytes, size_t length, struct click *out);

/* Reads a record again that click_decode has passed. */
struct click click_of_record(const uint8_t *record);

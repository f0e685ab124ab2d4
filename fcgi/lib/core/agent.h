/* What a request's headers say of the visitor. This runs on every redirect. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Device and browser numbers are stored in the spool: add new ones at the end. */
struct agent {
    bool is_bot; /* a crawler, link preview, mail scanner or script; also no User-Agent at all */
    uint8_t device, browser;
};

/* Takes NULL. */
struct agent agent_classify(const char *user_agent);

/* "desktop", "mobile", "tablet"; "Chrome", "Firefox"... An unknown number is "other". */
const char *agent_device_name(uint8_t device);
const char *agent_browser_name(uint8_t browser);

/* Whether the value of a Sec-Purpose header, or of an older one like it, says that nobody has
 * clicked yet. Takes NULL. */
bool agent_is_prefetch(const char *purpose);

enum {
    REFERRER_MAX = 253
};

/* Writes the host of a Referer header (NULL is none) in lower case, and returns its length: 0 when
 * there is no plausible host. It holds only a-z 0-9 . - _ or a bracketed IPv6 address. */
size_t agent_referrer_host(const char *referer, char host[static REFERRER_MAX + 1]);

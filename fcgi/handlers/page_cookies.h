/* What a browser keeps for us. */
#pragma once

#include "handlers/call.h"

enum cookie {
    COOKIE_KEY,
    COOKIE_KEY_IS_NEW, /* until the key has been shown */
    COOKIE_ZONE,       /* terse.js sets it too */
};

const char *page_cookie(const struct call *call, enum cookie cookie);

/* NULL removes it. The value must need no quoting. */
void page_set_cookie(struct call *call, enum cookie cookie, const char *value);

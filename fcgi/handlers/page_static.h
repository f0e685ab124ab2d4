/* Files for the browser, at /-/static/HASH/NAME. A path changes with its content, so it can be
 * cached for ever. */
#pragma once

#include "handlers/call.h"

/* Of a file of www/static/. */
const char *page_static_path(const struct call *call, const char *name);

/* Of the operator's `stylesheet`. NULL if none is set. */
const char *page_static_own_style_path(const struct call *call);

const struct err *page_static_file(struct call *call);
const struct err *page_favicon(struct call *call);
const struct err *page_robots(struct call *call);

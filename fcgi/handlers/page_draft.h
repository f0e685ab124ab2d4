/* A link's fields in a form (parts/link_options.html), in and out. */
#pragma once

#include "core/draft.h"
#include "handlers/call.h"

/* Sets `typed` for a form that edits the link. Each field has a twin, was_FIELD, that the form
 * sends back as it is. */
const struct err *page_draft_show(struct call *call, const struct link *link, const char *zone,
                                  json_object *data);

/* A field that equals its twin is left out: it keeps the seconds that the form could not show, and
 * whatever someone else has made of it meanwhile. Times are read in the person's zone. */
const struct err *page_draft_read(struct call *call, const struct form *form, struct draft *out);

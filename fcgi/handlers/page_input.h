/* What a page was asked with. */
#pragma once

#include "core/link.h"
#include "handlers/call.h"

/* The query string, then a post's body. */
const struct err *page_input(struct call *call, struct form *out);

/* A field without the space around it; "" if it is absent. */
const char *page_field(const struct call *call, const struct form *form, const char *name);

/* The link that the field `code` names, if the caller may manage it. A code travels as a field
 * because in a path its dots and slashes would be taken for the path's own. */
const struct err *page_managed_link(struct call *call, const struct form *form, struct link *out);

/* page_input and page_managed_link, for a page that is about one link. */
const struct err *page_link_input(struct call *call, struct form *form, struct link *link);

/* The person's time zone, unchecked: the field `tz`, else the browser's cookie, else UTC. */
const char *page_zone_name(const struct call *call, const struct form *form);

/* The same, checked. A wrong `tz` is an error in that field, and a right one is remembered. */
const struct err *page_zone(struct call *call, const struct form *form, const char **zone);

/* Refuses a form whose hidden field (parts/honeypot.html) a robot has filled in. */
const struct err *page_check_honeypot(const struct call *call, const struct form *form);

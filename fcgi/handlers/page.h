/* HTML pages: what the rest of the handlers need of them. */
#pragma once

#include "core/link.h"
#include "handlers/call.h"

/* A page's data, which lives with the call. `section` is the entry of the navigation to mark
 * ("links", "alerts"...), or NULL. */
json_object *page_data(struct call *call, const char *title, const char *section);

/* Renders www/templates/NAME.html in the site's frame, with the pages' security headers. Besides
 * the data, which stays the caller's, a template sees `base` (the base path), `site` and `me`. */
const struct err *page_render(struct call *call, int status, const char *name, json_object *data);

/* 303 to a path below the base path. */
const struct err *page_redirect(struct call *call, const char *path);

/* The page for an error, into a fresh reply. It cannot fail and asks no database. The 404 of an
 * unknown code must cost little more than a redirect. call->config is NULL if that is broken. */
void page_error(struct call *call, const struct err *err);

/* The key in the sign-in cookie, or NULL. */
const char *page_cookie_key(const struct call *call);

/* ERR_FORBIDDEN for a POST that another site made the browser send. */
const struct err *page_check_origin(const struct call *call);

/* What stands before a guarded link: the password prompt, or a button. It posts (field `password`)
 * to the address it was asked at, which answers 303 to the destination. `err` is NULL, or why the
 * last try failed; it then gives the status. */
const struct err *page_gate(struct call *call, const struct link *link, const struct err *err);

/* GET /{code}+ */
const struct err *page_preview(struct call *call);

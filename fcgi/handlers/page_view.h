/* Values as the templates show them. */
#pragma once

#include "core/link.h"
#include "handlers/call.h"

/* "12,345" */
const char *page_count(struct arena *arena, int64_t number);

/* PATH?code=CODE, for page_redirect. */
const char *page_link_path(struct arena *arena, const char *path, const char *code);

/* For parts/time.html. A zero moment sets nothing. */
void page_view_time(struct arena *arena, json_object *view, const char *key, moment when);

/* What anyone who holds the short link knows already. */
void page_view_short_link(const struct call *call, const struct link *link, json_object *view);

/* The same and all the rest, for someone who may manage it. */
void page_view_link(const struct call *call, const struct link *link, json_object *view);
void page_view_links(const struct call *call, struct links links, json_object *list);

/* Sets `qr`, which is markup. */
const struct err *page_view_qr(const struct call *call, const struct link *link, json_object *view);

/* Sets done.WHAT from the `done` field that a redirect after a change carries. */
void page_view_done(const struct form *form, json_object *data);

/* Shows a form again: `typed.FIELD` holds what was sent, and `errors.FIELD` (else `errors.form`)
 * says why it was refused. A fault of ours is returned instead. */
const struct err *page_refuse(struct call *call, const char *name, json_object *data,
                              const struct form *form, const struct err *err);

/* The parts of that, for a page that needs only one. */
void page_view_typed(const struct form *form, json_object *data);
void page_view_refusal(struct call *call, const struct err *err, json_object *data);

/* The error's message without its field's name in the API, which a page has no need of. */
const char *page_message(struct arena *arena, const struct err *err);

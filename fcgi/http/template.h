/* Fills www/templates/NAME.html from JSON values, in a small part of Mustache:
 *
 *   {{a}} {{a.b}} {{.}}   a value, escaped for text and for quoted attributes
 *   {{{a}}}               a value as it is: only for markup that we made
 *   {{#a}} ... {{/a}}     once for each element of a list, or once for any other true value
 *   {{^a}} ... {{/a}}     if it is absent, null, false, 0, "" or an empty list
 *   {{> name}}            www/templates/parts/name.html
 *   {{! comment }}
 */
#pragma once

#include "base/buf.h"
#include "base/json.h"

/* A name is looked for in the value, then in the scopes around it. */
struct template_scope {
    json_object *value;
    const struct template_scope *outer;
};

/* Fails only for a missing or malformed template. */
const struct err *template_render(struct buf *out, const char *name,
                                  const struct template_scope *scope);

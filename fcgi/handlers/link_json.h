/* Links and statistics in the API's names, in and out. */
#pragma once

#include "core/draft.h"
#include "handlers/call.h"
#include "store/stats.h"

/* The caller owns the results. */
json_object *link_to_json(const struct call *call, const struct link *link);
json_object *stats_to_json(const struct stats *stats);

/* Both refuse unknown fields and wrong types. Tags come as a list, or separated by commas. */
const struct err *draft_from_json(struct arena *arena, json_object *object, struct draft *out);
const struct err *draft_from_form(struct arena *arena, const struct form *form, struct draft *out);

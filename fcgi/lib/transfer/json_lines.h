/* The lines of terse's complete format that are not links: owners, blocked domains and clicks. */
#pragma once

#include "core/tally.h"
#include "transfer/entry.h"

/* Fills an entry whose type is set. */
const struct err *json_lines_read(struct arena *arena, json_object *line, struct entry *entry);

/* Sets the line's "quarters". Equal counts give equal text, in whatever order they were added. */
void json_lines_set_quarters(json_object *line, const struct tally *tally);

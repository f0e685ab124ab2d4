/* The streams that commands read. */
#pragma once

#include <stdio.h>

#include "base/err.h"

/* Has the stream closed with the arena. NULL stays NULL. */
FILE *stream_keep(struct arena *arena, FILE *stream);

/* Opens a FILE operand, where "-" is standard input. It lives with the arena. */
const struct err *stream_open(struct arena *arena, const char *operand, FILE **out);

/* What messages call that operand. */
const char *stream_name(const char *operand);

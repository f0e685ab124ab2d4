/* International host names in the ASCII form that browsers give them, which libidn2 alone is at
 * once too strict and too lenient for. */
#pragma once

#include "base/arena.h"

/* The name must be UTF-8. Returns NULL, or the cause of a refusal. The result may still hold ASCII
 * characters that no host can. */
const char *idn_to_ascii(struct arena *arena, const char *name, const char **ascii);

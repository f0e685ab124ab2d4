/* The country of an address, from `country_database`. */
#pragma once

#include "base/config.h"

/* NULL if none is set, or if it cannot be read, which is logged. */
struct countries *country_open(struct arena *arena, const char *path);

/* Writes the ISO code, or "". */
void country_of(const struct countries *countries, const struct in6_addr *address,
                char code[static 3]);

/* An install's first config file. */
#pragma once

#include "plan.h"

struct first_config {
    const char *database, *base_url;
    const char *state_dir; /* or NULL */
};

/* Writes it beside its final place, readable by its owner and the plan's user alone. The caller
 * renames or removes it. */
const struct err *config_file_draft(struct arena *arena, const struct plan *plan,
                                    const struct first_config *values, const char **draft_path);

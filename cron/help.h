/* --help, made from the command tables. */
#pragma once

#include <stdio.h>

#include "command.h"

/* Lists the commands of a group such as "key", or all of them if `group` is NULL or none. */
void help_overview(FILE *out, struct arena *arena, const char *group);
void help_command(FILE *out, struct arena *arena, const struct command *command);
bool help_is_group(struct arena *arena, const char *word);

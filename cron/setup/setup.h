/* `terse setup`: from nothing to an install that a web server can start. Run again, it keeps the
 * config file and the keys, and brings the rest up to date. */
#pragma once

#include "../command.h"

extern const struct command_option setup_options[];

const struct err *setup_run(const struct invocation *invocation);

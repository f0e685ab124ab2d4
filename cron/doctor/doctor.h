/* `terse doctor`: checks an install from the config file to the web server. */
#pragma once

#include "../command.h"

const struct err *doctor_run(const struct invocation *invocation);

/* Lines on standard error, which a web server keeps in its error log and cron mails. */
#pragma once

#include "base/arena.h"

void log_line(const char *format, ...) PRINTF_LIKE(1, 2);

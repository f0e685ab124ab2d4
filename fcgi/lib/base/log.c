#include "base/log.h"

#include <stdio.h>

#include "base/text.h"

void log_line(const char *format, ...)
{
    char line[1024];
    va_list args;

    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    /* Text from outside must not forge a second line or drive the terminal. */
    for (char *c = line; *c; c++)
        if (char_is_control(*c))
            *c = ' ';
    fprintf(stderr, "terse: %s\n", line);
}

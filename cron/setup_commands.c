#include "command.h"

const struct command setup_commands[] = {
    { 0 },
};

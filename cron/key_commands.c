#include "command.h"

const struct command key_commands[] = {
    { 0 },
};

#include "command.h"

const struct command block_commands[] = {
    { 0 },
};

#include "command.h"

const struct command edge_commands[] = {
    { 0 },
};

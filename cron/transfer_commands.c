#include "command.h"

const struct command transfer_commands[] = {
    { 0 },
};

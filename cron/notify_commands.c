#include "command.h"

const struct command notify_commands[] = {
    { 0 },
};

/* A subcommand of `terse`. Results go to standard output; progress and errors to standard error. */
#pragma once

#include "base/text.h"
#include "store/session.h"

struct command_option {
    const char *name;  /* without the dashes */
    const char *value; /* what the help calls its value; NULL for a flag */
    const char *help;
};

/* What a command is run with. */
struct invocation {
    struct arena *arena;
    const struct command *command;
    struct texts operands;
    const char **option_values;
    const char *config_path;     /* --config, else TERSE_CONFIG, else NULL */
    const struct config *config; /* both NULL with COMMAND_NO_CONFIG */
    struct session *session;
};

enum command_flag {
    COMMAND_NO_CONFIG = 1, /* it finds or makes its own */
    COMMAND_WARMS = 2,     /* it may create state_dir */
};

/* An error is printed and gives exit status 1, or 2 for ERR_USAGE. */
struct command {
    const char *name;     /* "cron", "key add" */
    const char *operands; /* "NAME"; "[NAME]" is optional and "NAME..." repeats; NULL is none */
    const char *summary;  /* one line, for --help and the man page */
    const struct err *(*run)(const struct invocation *invocation);
    const struct command_option *options; /* NULL, or ending in a zeroed row */
    unsigned flags;
};

/* Each table ends in a zeroed row; command_tables ends in NULL. */
extern const struct command setup_commands[], key_commands[], link_commands[], block_commands[],
    transfer_commands[], job_commands[], edge_commands[], notify_commands[];
extern const struct command *const command_tables[];

/* An option's value; "" for a flag that is set; NULL if it was not given. */
const char *command_option(const struct invocation *invocation, const char *name);

/* "1 link", "2 links" */
const char *command_counted(struct arena *arena, int64_t count, const char *thing);

/* For main.c and help.c. */
extern const struct command_option common_options[];

/* The command that the first one or two of the words name, or NULL. */
const struct command *command_find(struct arena *arena, int argc, char **argv, int *words);

/* Reads the options and operands of invocation->command, which begin at argv[1]. */
const struct err *command_parse(struct invocation *invocation, int argc, char **argv);

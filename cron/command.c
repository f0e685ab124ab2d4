#include "command.h"

#include <getopt.h>
#include <inttypes.h>
#include <string.h>

const struct command *const command_tables[] = {
    setup_commands, key_commands,    link_commands, block_commands, transfer_commands,
    job_commands,   notify_commands, edge_commands, NULL,
};

const struct command_option common_options[] = {
    { "config", "FILE", "the config file; else TERSE_CONFIG, ~/.config/terse/ or /etc/terse/" },
    { "help", NULL, "show this help" },
    { 0 },
};

static size_t count_options(const struct command_option *options)
{
    size_t count = 0;

    while (options && options[count].name)
        count++;
    return count;
}

/* The command's own options come first, then the common ones. NULL after the last. */
static const struct command_option *option_at(const struct command *command, size_t number)
{
    size_t own = count_options(command->options);

    if (number < own)
        return &command->options[number];
    return number - own < count_options(common_options) ? &common_options[number - own] : NULL;
}

const char *command_option(const struct invocation *invocation, const char *name)
{
    const struct command_option *option;

    for (size_t i = 0; (option = option_at(invocation->command, i)); i++)
        if (strcmp(option->name, name) == 0)
            return invocation->option_values[i];
    return NULL;
}

const struct command *command_find(struct arena *arena, int argc, char **argv, int *words)
{
    for (*words = argc < 2 ? argc : 2; *words > 0; --*words) {
        const char *name =
            text_join(arena, (struct texts){ (const char **)argv, (size_t)*words }, " ");

        for (const struct command *const *table = command_tables; *table; table++)
            for (const struct command *command = *table; command->name; command++)
                if (strcmp(command->name, name) == 0)
                    return command;
    }
    return NULL;
}

static const struct err *check_operands(const struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    const char *usage = invocation->command->operands ? invocation->command->operands : "";
    struct texts wanted = text_split(arena, usage, " ");
    size_t given = invocation->operands.count;

    if (given < wanted.count && *wanted.items[given] != '[')
        return err_new(arena, ERR_USAGE, "%s is missing", wanted.items[given]);
    if (given > wanted.count && !strstr(usage, "..."))
        return err_new(arena, ERR_USAGE, "\"%s\" is one argument too many",
                       invocation->operands.items[wanted.count]);
    return NULL;
}

const struct err *command_parse(struct invocation *invocation, int argc, char **argv)
{
    struct arena *arena = invocation->arena;
    size_t count = count_options(invocation->command->options) + count_options(common_options);
    struct option *options = ARENA_NEW(arena, struct option, count + 1);
    int number = 0;

    invocation->option_values = ARENA_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const struct command_option *option = option_at(invocation->command, i);

        options[i].name = option->name;
        options[i].has_arg = option->value ? required_argument : no_argument;
        options[i].flag = &number;
        options[i].val = (int)i;
    }
    for (int found; (found = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (found == '?' || found == ':')
            return err_new(arena, ERR_USAGE, "%s %s", argv[optind - 1],
                           found == ':' ? "needs a value" : "is not an option of this command");
        invocation->option_values[found == 'h' ? count - 1 : (size_t)number] = optarg ? optarg : "";
    }
    invocation->operands = (struct texts){ (const char **)argv + optind, (size_t)(argc - optind) };
    return command_option(invocation, "help") ? NULL : check_operands(invocation);
}

const char *command_counted(struct arena *arena, int64_t count, const char *thing)
{
    return arena_printf(arena, "%" PRId64 " %s%s", count, thing, count == 1 ? "" : "s");
}

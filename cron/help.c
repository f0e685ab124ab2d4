#include "help.h"

static void print_row(FILE *out, struct arena *arena, const char *prefix, const char *name,
                      const char *arguments, const char *help)
{
    fprintf(out, "  %-26s %s\n",
            arena_printf(arena, "%s%s %s", prefix, name, arguments ? arguments : ""), help);
}

/* With `out` NULL it only counts them. */
static size_t print_commands(FILE *out, struct arena *arena, const char *prefix)
{
    size_t count = 0;

    for (const struct command *const *table = command_tables; *table; table++)
        for (const struct command *command = *table; command->name; command++)
            if (text_starts_with(command->name, prefix) && ++count && out)
                print_row(out, arena, "", command->name, command->operands, command->summary);
    return count;
}

static void print_options(FILE *out, struct arena *arena, const struct command_option *options)
{
    for (; options && options->name; options++)
        print_row(out, arena, "--", options->name, options->value, options->help);
}

bool help_is_group(struct arena *arena, const char *word)
{
    return word && print_commands(NULL, arena, arena_printf(arena, "%s ", word)) > 0;
}

void help_overview(FILE *out, struct arena *arena, const char *group)
{
    fputs("Usage: terse COMMAND [OPTION...]\n\nCommands:\n", out);
    print_commands(out, arena,
                   help_is_group(arena, group) ? arena_printf(arena, "%s ", group) : "");
    fputs("\nOptions:\n", out);
    print_options(out, arena, common_options);
    print_row(out, arena, "--", "version", NULL, "show the version");
    fputs("\n`terse COMMAND --help` shows a command's options.\n", out);
}

void help_command(FILE *out, struct arena *arena, const struct command *command)
{
    fprintf(out, "Usage: terse %s %s%s[OPTION...]\n\n%s\n\nOptions:\n", command->name,
            command->operands ? command->operands : "", command->operands ? " " : "",
            command->summary);
    print_options(out, arena, command->options);
    print_options(out, arena, common_options);
}

/* terse: the command line and the cron job. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "help.h"

#define CONFIG_JOINED "--config="

enum {
    EXIT_USAGE = 2
};

static const struct err *run(struct invocation *invocation, struct store **store)
{
    const struct command *command = invocation->command;
    struct arena *arena = invocation->arena;

    if (command->flags & COMMAND_NO_CONFIG)
        return command->run(invocation);

    struct config *config = ARENA_NEW(arena, struct config, 1);
    struct session *session = ARENA_NEW(arena, struct session, 1);

    TRY(config_load(arena, config_locate(arena, invocation->config_path), config));
    *store =
        store_open(arena, config, command->flags & COMMAND_WARMS ? STORE_WARMER : STORE_COMMAND);
    *session = session_open(*store, arena, 0);
    invocation->config = config;
    invocation->session = session;

    const struct err *err = command->run(invocation);
    session_close(session);
    return err;
}

static int without_command(struct arena *arena, int argc, char **argv)
{
    const char *last = argc > 0 ? argv[argc - 1] : NULL;

    if (argc == 1 && strcmp(last, "--version") == 0) {
        puts("terse " TERSE_VERSION);
        return EXIT_SUCCESS;
    }
    if ((text_equals(last, "--help") || text_equals(last, "-h") || text_equals(last, "help")) &&
        (argc == 1 || help_is_group(arena, argv[0]))) {
        help_overview(stdout, arena, argv[0]);
        return EXIT_SUCCESS;
    }
    if (help_is_group(arena, argv[0]))
        log_line("`%s` must be followed by one of its commands", argv[0]);
    else if (argc > 0)
        log_line("there is no command `%s`", argv[0]);
    help_overview(stderr, arena, argv[0]);
    return EXIT_USAGE;
}

static int with_arguments(struct arena *arena, int argc, char **argv, struct store **store)
{
    struct invocation invocation = { .arena = arena, .config_path = getenv("TERSE_CONFIG") };
    int words;

    /* The one option that people also put before the command. */
    if (argc > 2 && strcmp(argv[0], "--config") == 0) {
        invocation.config_path = argv[1];
        argc -= 2;
        argv += 2;
    } else if (argc > 1 && text_starts_with(argv[0], CONFIG_JOINED)) {
        invocation.config_path = argv[0] + strlen(CONFIG_JOINED);
        argc--;
        argv++;
    }
    /* `help key add` is `key add --help`. */
    if (argc > 1 && strcmp(argv[0], "help") == 0) {
        memmove((void *)argv, (void *)(argv + 1), (size_t)(argc - 1) * sizeof *argv);
        argv[argc - 1] = "--help";
    }
    invocation.command = command_find(arena, argc, argv, &words);
    if (!invocation.command)
        return without_command(arena, argc, argv);

    const struct err *err = command_parse(&invocation, argc - words + 1, argv + words - 1);
    if (!err && command_option(&invocation, "help")) {
        help_command(stdout, arena, invocation.command);
        return EXIT_SUCCESS;
    }
    if (!err && command_option(&invocation, "config"))
        invocation.config_path = command_option(&invocation, "config");
    if (!err)
        err = run(&invocation, store);
    if (!err)
        return EXIT_SUCCESS;
    log_line("%s", err->message);
    if (err->kind != ERR_USAGE)
        return EXIT_FAILURE;
    help_command(stderr, arena, invocation.command);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    struct arena arena = { 0 };
    struct store *store = NULL;

    signal(SIGXFSZ, SIG_IGN);

    int status = with_arguments(&arena, argc - 1, argv + 1, &store);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS) {
        log_line("cannot write the output: %m");
        status = EXIT_FAILURE;
    }
    if (store && store_is_connecting(store))
        _exit(status);
    arena_free(&arena);
    return status;
}

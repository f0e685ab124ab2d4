#include "sendmail.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

/* Its output could hold addresses, and would turn a silent cron run into mail. */
static int spawn(char *const arguments[], int input, pid_t *child)
{
    posix_spawn_file_actions_t actions;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    int fault = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

const struct err *sendmail_start(struct arena *arena, const char *program, const char *from,
                                 const char *to, const char *message, pid_t *child)
{
    const char *arguments[] = { program, "-i", "-f", from, "--", to, NULL };
    size_t length = strlen(message);

    /* Unlike a pipe, a file takes the whole message at once. */
    int input = memfd_create("message", MFD_CLOEXEC);
    if (input < 0)
        return err_system(arena, "store", "the message");

    const struct err *err = NULL;
    if (pwrite(input, message, length, 0) != (ssize_t)length) {
        err = err_system(arena, "store", "the message");
    } else {
        errno = spawn((char *const *)arguments, input, child);
        if (errno) {
            *child = 0;
            err = err_new(arena, ERR_INTERNAL,
                          "Cannot run sendmail: %m. The operator must set sendmail or smtp_url");
        }
    }
    close(input);
    return err;
}

bool sendmail_finish(struct arena *arena, pid_t child, bool give_up, struct outcome *outcome)
{
    int status = -1;

    if (give_up)
        kill(child, SIGKILL);
    if (waitpid(child, &status, give_up ? 0 : WNOHANG) == 0)
        return false;

    int code = WEXITSTATUS(status);
    if (!WIFEXITED(status))
        *outcome = (struct outcome){ VERDICT_FAILED, "sendmail did not finish", 0 };
    else if (code == EX_OK)
        *outcome = (struct outcome){ .verdict = VERDICT_DELIVERED };
    else
        *outcome = (struct outcome){
            .verdict = code == EX_NOUSER || code == EX_NOHOST ? VERDICT_REFUSED : VERDICT_FAILED,
            .error = arena_printf(arena, "sendmail ended with status %d", code),
        };
    return true;
}

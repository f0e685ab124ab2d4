#include "doctor.h"

#include <stdio.h>
#include <unistd.h>

#include "exam.h"

void exam_pass(const char *subject, const char *format, ...)
{
    va_list args;

    printf("ok    %s: ", subject);
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    putchar('\n');
}

static void report(const char *grade, const char *subject, const char *finding, const char *remedy)
{
    printf("%-5s %s: %s\n      To mend it: %s\n", grade, subject, finding, remedy);
}

void exam_warn(const char *subject, const char *finding, const char *remedy)
{
    report("warn", subject, finding, remedy);
}

void exam_fail(struct exam *exam, const char *subject, const char *finding, const char *remedy)
{
    exam->faults++;
    report("FAIL", subject, finding, remedy);
}

static void (*const checks[])(struct exam *) = {
    /* The request comes before state_dir, which terse.fcgi makes as it starts. */
    check_config_file, check_database, check_cron, check_site, check_state_dir, check_spool,
};

static void examine(struct exam *exam)
{
    struct store *store = store_open(exam->arena, exam->config, STORE_COMMAND);
    struct session session = session_open(store, exam->arena, 0);

    exam->session = &session;
    for (size_t i = 0; i < COUNT(checks); i++) {
        session.deadline = clock_ticks() + EXAM_PATIENCE_MS;
        session.is_probe = true;
        checks[i](exam);
        fflush(stdout);
    }
    session_close(&session);
    exam->session = NULL;
}

const struct err *doctor_run(const struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    const char *path = config_locate(arena, invocation->config_path);
    struct config *config = ARENA_NEW(arena, struct config, 1);
    struct exam exam = { .arena = arena, .config = config };
    const struct err *err = config_load(arena, path, config);

    if (!err)
        examine(&exam);
    else if (access(path, R_OK) == 0)
        exam_fail(&exam, "config", err->message,
                  "correct the file; terse.conf(5) lists the keys. Until then visitors get 503.");
    else
        exam_fail(&exam, "config", err->message,
                  "run `terse setup`, or name the file with --config, as a user who may read it.");

    if (exam.faults > 0)
        return err_new(arena, ERR_INVALID, "found %s",
                       command_counted(arena, exam.faults, "fault"));
    return NULL;
}

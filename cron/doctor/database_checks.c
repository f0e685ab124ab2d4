#include <inttypes.h>
#include <string.h>

#include "../setup/stanzas.h"
#include "base/timestamp.h"
#include "exam.h"
#include "store/db.h"
#include "store/install.h"
#include "store/schema.h"

#define CLOCK_TOLERANCE (2 * SECOND)
/* Some shared hosts allow no shorter interval than a quarter of an hour. */
#define CRON_TOLERANCE (20 * MINUTE)

/* The database read its clock at some time between `asked` and now. */
static void check_clock(struct exam *exam, moment asked, moment theirs)
{
    moment answered = clock_now();
    moment skew = theirs < asked ? asked - theirs : theirs - answered;

    if (skew <= CLOCK_TOLERANCE)
        exam_pass("clock", "agrees with the database's");
    else
        exam_fail(exam, "clock",
                  arena_printf(exam->arena, "this host is %" PRId64 " s %s the database",
                               skew / SECOND, theirs < asked ? "ahead of" : "behind"),
                  "have both set their clocks by NTP. Until then links start and expire at the "
                  "wrong time.");
}

void check_database(struct exam *exam)
{
    moment asked = clock_now();
    struct rows *server;
    const struct err *err = db_query_row(exam->session, &Q_DOCTOR_SERVER, NO_PARAMS, &server);

    if (err && strstr(err->message, "schema")) {
        exam_fail(exam, "schema", err->message,
                  "run `terse init` with the newest terse that any host of this install has.");
        return;
    }
    if (err) {
        exam_fail(
            exam, "database", err->message,
            arena_printf(exam->arena,
                         "start PostgreSQL, or correct `database` in %s. psql takes the same "
                         "string. PostgreSQL may admit only the user that terse.fcgi runs as.",
                         exam->config->path));
        return;
    }

    exam->has_database = !row_bool(server, "read_only");
    if (exam->has_database)
        exam_pass("database", "PostgreSQL %s", row_text(server, "version"));
    else
        exam_fail(exam, "database", "it is read-only",
                  "name the primary in `database`; a standby belongs in `replica`.");
    exam_pass("schema", "version %" PRId64, schema_version());
    check_clock(exam, asked, row_time(server, "now"));
}

static const char *cron_remedy(const struct exam *exam)
{
    struct plan plan = { .config_path = plan_absolute(exam->arena, exam->config->path) };

    /* It sets terse_path even where it finds no terse.fcgi. */
    (void)plan_find_programs(exam->arena, &plan);
    return arena_printf(exam->arena,
                        "put this in the crontab of the user that terse.fcgi runs as: %s",
                        stanza_crontab_line(exam->arena, &plan));
}

void check_cron(struct exam *exam)
{
    struct install install;
    moment last = 0;

    if (!exam->has_database)
        return;
    const struct err *err = install_get(exam->session, &install);
    if (!err)
        err = install_last_cron(exam->session, &last);
    if (err) {
        exam_fail(exam, "cron", err->message, "see to the database, and try again.");
        return;
    }

    const char *finding = last ? arena_printf(exam->arena, "last ran at %s",
                                              timestamp_format(exam->arena, last - last % SECOND))
                               : "has not run yet";
    if (clock_now() - (last ? last : install.created_at) > CRON_TOLERANCE)
        exam_fail(exam, "cron", finding, cron_remedy(exam));
    else if (last)
        exam_pass("cron", "%s", finding);
    else
        exam_warn("cron", finding, cron_remedy(exam));
}

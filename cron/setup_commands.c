#include <inttypes.h>

#include "base/log.h"
#include "command.h"
#include "doctor/doctor.h"
#include "setup/setup.h"
#include "store/citus.h"
#include "store/schema.h"

static const struct err *init(const struct invocation *invocation)
{
    int64_t found;

    TRY(schema_migrate(invocation->session, &found));
    if (command_option(invocation, "citus"))
        TRY(citus_distribute(invocation->session));

    if (found == 0)
        log_line("created the schema, version %" PRId64, schema_version());
    else if (found < schema_version())
        log_line("upgraded the schema from version %" PRId64 " to %" PRId64, found,
                 schema_version());
    else
        log_line("the schema is up to date");
    return NULL;
}

static const struct command_option init_options[] = {
    { "citus", NULL, "also spread the large tables over a Citus cluster's workers" },
    { 0 },
};

const struct command setup_commands[] = {
    { "setup", NULL, "Write the config file, and make the schema and the first admin key",
      setup_run, setup_options, COMMAND_NO_CONFIG },
    { "init", NULL, "Create or upgrade the schema; safe to repeat", init, init_options, 0 },
    { "doctor", NULL, "Check the install, and say how to mend each fault", doctor_run, NULL,
      COMMAND_NO_CONFIG },
    { 0 },
};

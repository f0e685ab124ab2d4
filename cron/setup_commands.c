#include <inttypes.h>

#include "base/log.h"
#include "command.h"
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
    { "init", NULL, "create or upgrade the schema; safe to repeat", init, init_options, 0 },
    { 0 },
};

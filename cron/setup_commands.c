#include <inttypes.h>

#include "base/log.h"
#include "command.h"
#include "store/schema.h"

static const struct err *init(const struct invocation *invocation)
{
    int64_t found;

    TRY(schema_migrate(invocation->session, &found));

    if (found == 0)
        log_line("created the schema, version %" PRId64, schema_version());
    else if (found < schema_version())
        log_line("upgraded the schema from version %" PRId64 " to %" PRId64, found,
                 schema_version());
    else
        log_line("the schema is up to date");
    return NULL;
}

const struct command setup_commands[] = {
    { "init", NULL, "create or upgrade the schema; safe to repeat", init, NULL, 0 },
    { 0 },
};

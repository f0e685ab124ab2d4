#include "command.h"
#include "notify.h"
#include "store/rollup.h"

static const struct err *notify(const struct invocation *invocation)
{
    int64_t clicks = 0;

    if (command_option(invocation, "follow"))
        return notify_follow(invocation->session);
    TRY(rollup_run(invocation->session, &clicks));
    return notify_run_due(invocation->session);
}

static const struct command_option options[] = {
    { "follow", NULL, "keep running, and send each as it comes" },
    { 0 },
};

const struct command notify_commands[] = {
    { "notify", NULL, "Send the alerts and CDN purges that are due", notify, options, 0 },
    { 0 },
};

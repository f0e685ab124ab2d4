/* The work that cron drives. Every job may be killed, or run twice at once. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "command.h"
#include "notify.h"
#include "store/blocks.h"
#include "store/changes.h"
#include "store/expire.h"
#include "store/idempotency.h"
#include "store/install.h"
#include "store/limits.h"
#include "store/losses.h"
#include "store/purges.h"
#include "store/rollup.h"
#include "store/ship.h"
#include "store/state.h"
#include "store/warm.h"

enum {
    WRITERS_PATIENCE = 2000
};

static const struct err *ship_job(struct session *session)
{
    return ship_spool(session, WRITERS_PATIENCE);
}

static const struct err *rollup_job(struct session *session)
{
    int64_t clicks;

    return rollup_run(session, &clicks);
}

static const struct err *expire_job(struct session *session)
{
    int64_t count;

    return expire_run(session, &count);
}

static const struct err *warm_job(struct session *session)
{
    struct warming warming;

    return warm_run(session, true, &warming);
}

static const struct err *(*const jobs[])(struct session *) = {
    ship_job,     rollup_job,     blocks_settle, losses_report,     expire_job,
    warm_job,     changes_prune,  limits_prune,  idempotency_prune, ship_prune_receipts,
    purges_prune, notify_run_due,
};

/* A job that fails does not keep the others from running, unless the database is away. */
static const struct err *cron(const struct invocation *invocation)
{
    struct session *session = invocation->session;
    struct arena mark = *session->arena;
    size_t failures = 0;

    for (size_t i = 0; i < COUNT(jobs); i++, arena_rewind(session->arena, mark)) {
        session->now = clock_now();

        const struct err *err = jobs[i](session);
        session_close(session);
        if (err_is(err, ERR_UNAVAILABLE))
            return err;
        if (err && ++failures)
            log_line("%s", err->message);
    }
    if (failures > 0)
        return err_new(session->arena, ERR_INTERNAL, "%zu of cron's jobs failed", failures);
    return install_note_cron(session);
}

static const struct err *rollup(const struct invocation *invocation)
{
    int64_t clicks;

    TRY(ship_job(invocation->session));
    TRY(rollup_run(invocation->session, &clicks));
    printf("clicks rolled up: %" PRId64 "\n", clicks);
    return NULL;
}

static const struct err *expire(const struct invocation *invocation)
{
    int64_t count;

    TRY(expire_run(invocation->session, &count));
    printf("links removed: %" PRId64 "\n", count);
    return NULL;
}

static const struct err *warm(const struct invocation *invocation)
{
    const struct state *state = invocation->session->store->state;
    struct warming warming;

    TRY(warm_run(invocation->session, false, &warming));
    if (!warming.has_cache)
        return err_new(invocation->arena, ERR_INTERNAL,
                       "cannot keep a cache in %s. Open the site once, and run this as the web "
                       "server's user or as root; `terse doctor` says more.",
                       state->dir);
    printf("links cached: %" PRId64 "\n", warming.links);
    if (warming.is_full)
        log_line(
            "the cache is full, so the other links would not outlast an outage; raise cache_size");
    return NULL;
}

const struct command job_commands[] = {
    { "cron", NULL, "Do everything that is due; run it every minute", cron, NULL, 0 },
    { "rollup", NULL, "Fold new clicks into the statistics", rollup, NULL, 0 },
    { "expire", NULL, "Remove the links that expired long ago", expire, NULL, 0 },
    { "warm", NULL, "Fill this host's cache", warm, NULL, COMMAND_WARMS },
    { 0 },
};

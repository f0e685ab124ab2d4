#include "notify.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"
#include "base/thread.h"
#include "purge.h"
#include "sender.h"
#include "store/deliveries.h"
#include "store/digests.h"
#include "store/events.h"
#include "store/losses.h"
#include "store/purges.h"
#include "store/rollup.h"

/* In milliseconds. */
enum {
    SEND_BUDGET = 40000,
    SEND_INTERVAL = 250,
    PURGE_INTERVAL = 500,
    UPKEEP_INTERVAL = 5000,
    PRUNE_INTERVAL = 10 * 60 * 1000,
    STOP_POLL = 50,
    STOP_PATIENCE = 4000
};

/* Work on a thread and a connection of its own, so that no job waits for another. */
struct job {
    const char *name;
    const struct err *(*run)(struct session *session);
    const char *purge_target; /* in place of `run` */
    int64_t interval;

    struct store *store;
    pthread_t thread;
    struct arena arena;
    const struct err *outcome; /* of the latest run, in `arena` */
};

struct jobs {
    struct job *items;
    size_t count, started;
};

static atomic_bool is_stopping;

static void *run_once(void *context)
{
    struct job *job = context;

    arena_free(&job->arena);
    struct session session = session_open(job->store, &job->arena, 0);
    session.is_probe = true;
    job->outcome = job->run ? job->run(&session) : purge_send_due(&session, job->purge_target);
    session_close(&session);
    return NULL;
}

/* An outage is logged when it begins and when it ends. */
static void *repeat(void *context)
{
    struct job *job = context;

    while (!is_stopping) {
        bool was_failing = job->outcome;

        run_once(job);
        if (job->outcome && !was_failing)
            log_line("%s failed, and will be tried again: %s", job->name, job->outcome->message);
        if (!job->outcome && was_failing)
            log_line("%s works again", job->name);
        for (int64_t slept = 0; slept < job->interval && !is_stopping; slept += STOP_POLL)
            clock_sleep(STOP_POLL);
    }
    return NULL;
}

/* A job for each target, with room for more. */
static struct jobs purge_jobs(struct session *session, size_t room)
{
    const struct texts targets = purges_targets(session->arena, session->config);
    struct jobs jobs = { .items = ARENA_NEW(session->arena, struct job, targets.count + room) };

    for (size_t i = 0; i < targets.count; i++)
        jobs.items[jobs.count++] = (struct job){ .name = "purging the CDN",
                                                 .purge_target = targets.items[i],
                                                 .interval = PURGE_INTERVAL };
    return jobs;
}

static const struct err *start(struct session *session, struct jobs *jobs, void *(*body)(void *))
{
    signal(SIGPIPE, SIG_IGN); /* a TLS library may write to a closed connection */
    for (; jobs->started < jobs->count; jobs->started++) {
        struct job *job = &jobs->items[jobs->started];

        job->store = session->store;
        errno = pthread_create(&job->thread, NULL, body, job);
        if (errno)
            return err_system(session->arena, "start a thread for", job->name);
    }
    return NULL;
}

static const struct err *raise_due(struct session *session)
{
    TRY(losses_report(session));
    TRY(events_raise_endings(session));
    return digests_raise_due(session);
}

static const struct err *run_alerts(struct session *session)
{
    /* What is queued goes out even if no more can be raised. */
    const struct err *unraised = raise_due(session);

    TRY(sender_run(session, clock_ticks() + SEND_BUDGET, &is_stopping));
    return unraised ? unraised : deliveries_prune(session);
}

const struct err *notify_run_due(struct session *session)
{
    struct jobs purges = purge_jobs(session, 0);
    const struct err *err = start(session, &purges, run_once);

    if (!err)
        err = run_alerts(session);
    session_close(session); /* the purges may be waiting for a connection */
    for (size_t i = 0; i < purges.started; i++) {
        struct job *job = &purges.items[i];

        pthread_join(job->thread, NULL);
        if (!err && job->outcome)
            err = err_new(session->arena, job->outcome->kind, "%s", job->outcome->message);
        arena_free(&job->arena);
    }
    return err;
}

static const struct err *send_alerts(struct session *session)
{
    return sender_run(session, INT64_MAX, &is_stopping);
}

static const struct err *keep_up(struct session *session)
{
    static int64_t prune_at;
    int64_t clicks = 0;

    TRY(rollup_run(session, &clicks));
    TRY(raise_due(session));
    if (clock_ticks() < prune_at)
        return NULL;
    prune_at = clock_ticks() + PRUNE_INTERVAL;
    return deliveries_prune(session);
}

static void stop(int signal_number)
{
    (void)signal_number;
    is_stopping = true;
}

const struct err *notify_follow(struct session *session)
{
    const struct sigaction action = { .sa_handler = stop, .sa_flags = SA_RESTART };
    struct jobs jobs = purge_jobs(session, 2);

    jobs.items[jobs.count++] =
        (struct job){ .name = "sending alerts", .run = send_alerts, .interval = SEND_INTERVAL };
    jobs.items[jobs.count++] =
        (struct job){ .name = "looking for events", .run = keep_up, .interval = UPKEEP_INTERVAL };
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    session_close(session);

    const struct err *err = start(session, &jobs, repeat);
    while (!is_stopping && !err)
        clock_sleep(STOP_POLL);
    is_stopping = true;

    /* A job may be waiting for a silent server. Any job can be cut off at any point. */
    const int64_t deadline = clock_ticks() + STOP_PATIENCE;
    for (size_t i = 0; i < jobs.started; i++) {
        if (!thread_join(jobs.items[i].thread, deadline))
            _exit(err ? EXIT_FAILURE : EXIT_SUCCESS);
        arena_free(&jobs.items[i].arena);
    }
    return err;
}

/* One thread accepts, and answers all that needs no database. The rest goes down one of four
 * lanes, so that slow work cannot hold up redirects, nor one kind of it another. */
#include "server/serve.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/log.h"
#include "handlers/dispatch.h"
#include "http/fastcgi.h"
#include "server/app.h"
#include "server/keeper.h"
#include "server/lane.h"
#include "store/create.h"
#include "store/lookup.h"

enum {
    STOP_PATIENCE = 2600,   /* just over a request's; mod_fcgid kills after 4 s */
    ASLEEP_AFTER = 3000,    /* longer than any round of the keeper */
    SPARED_CONNECTIONS = 2, /* for misses and the keeper */
    MAP_FROM = 128 * 1024,
};

struct exchange {
    struct fastcgi_request wire;
    struct arena arena;
    struct call call;
};

static void serve_misses(void **exchanges, size_t count);
static void serve_inserts(void **exchanges, size_t count);
static void serve_waiting(void **exchanges, size_t count);

static struct app app;
static struct keeper keeper;
static struct fastcgi_listener listener;
static struct lane misses = {
    .capacity = 1024, .most_threads = 1, .batch = LANE_BATCH_MAX, .serve = serve_misses
};
static struct lane inserts = {
    .capacity = 1024, .most_threads = 1, .batch = LANE_BATCH_MAX, .serve = serve_inserts
};
static struct lane general = { .capacity = 512, .batch = 1, .serve = serve_waiting };
static struct lane slow = { .capacity = 64, .most_threads = 1, .batch = 1, .serve = serve_waiting };
static volatile sig_atomic_t is_stopping;

static void finish(struct exchange *exchange, const struct err *err)
{
    dispatch_finish(&exchange->call, err);
    fastcgi_finish(&listener, &exchange->wire);
    arena_free(&exchange->arena);
    free(exchange);
}

static void send_down(struct lane *lane, struct exchange *exchange)
{
    static const struct err busy = { ERR_UNAVAILABLE, "too many requests are waiting", NULL, 1 };

    fastcgi_hand_over(&listener, &exchange->wire);
    if (!lane_offer(lane, exchange))
        finish(exchange, &busy);
}

/* Answers without waiting if that can be done. */
static void try_at_once(struct exchange *exchange)
{
    struct session *session = &exchange->call.session;
    bool has_missed = session->wanted_fold;

    session->may_wait = false;
    const struct err *err = dispatch_run(&exchange->call);
    session->fetched = NULL;
    if (!err_is(err, ERR_DEFERRED))
        finish(exchange, err);
    else
        send_down(session->wanted_fold && !has_missed ? &misses : &general, exchange);
}

static const struct err *run_waiting(struct call *call)
{
    static const struct err late = { ERR_UNAVAILABLE, "a request waited too long", NULL, 0 };

    call->session.may_wait = true;
    return clock_ticks() < call->session.deadline ? dispatch_run(call) : &late;
}

static void insert_alone(struct exchange *exchange)
{
    exchange->call.session.shares_inserts = false;
    exchange->call.session.wanted_link = NULL;
    if (!lane_offer(&general, exchange))
        finish(exchange, run_waiting(&exchange->call));
}

static void serve_waiting(void **exchanges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct exchange *exchange = exchanges[i];

        fastcgi_set_timeouts(&exchange->wire);
        const struct err *err = run_waiting(&exchange->call);
        session_close(&exchange->call.session);
        if (!err_is(err, ERR_DEFERRED))
            finish(exchange, err);
        else if (!lane_offer(&inserts, exchange))
            insert_alone(exchange);
    }
}

/* All the links that came during the last INSERT share the next one, and its flush to disk. */
static void serve_inserts(void **exchanges, size_t count)
{
    struct arena arena = { 0 };
    struct exchange *first = exchanges[0];
    struct session session = session_open(app.store, &arena, first->call.session.deadline);
    struct links links = { ARENA_NEW(&arena, struct link, count), count };

    for (size_t i = 0; i < count; i++)
        links.items[i] = *((struct exchange *)exchanges[i])->call.session.wanted_link;

    const struct err *err = create_together(&session, links);
    session_close(&session);
    for (size_t i = 0; i < count; i++) {
        struct exchange *exchange = exchanges[i];

        exchange->call.session.wanted_link = &links.items[i];
        if (links.items[i].created_at)
            finish(exchange, dispatch_run(&exchange->call));
        else if (err_is(err, ERR_UNAVAILABLE)) /* it may have been made all the same */
            finish(exchange, err);
        else
            insert_alone(exchange);
    }
    arena_free(&arena);
}

/* All the misses that came during the last query share the next one. */
static void serve_misses(void **exchanges, size_t count)
{
    struct arena arena = { 0 };
    struct exchange *first = exchanges[0];
    struct session session = session_open(app.store, &arena, first->call.session.deadline);
    struct texts folds = { 0 };
    struct links fetched = { 0 };

    for (size_t i = 0; i < count; i++) {
        struct session *waiting = &((struct exchange *)exchanges[i])->call.session;
        struct links family;

        if (lookup_is_known(&session, waiting->wanted_fold, &family))
            continue;
        waiting->fetched = &fetched;
        if (!texts_contain(folds, waiting->wanted_fold))
            texts_add(&arena, &folds, waiting->wanted_fold);
    }

    const struct err *err = folds.count > 0 ? lookup_fetch(&session, folds, &fetched) : NULL;
    session_close(&session);
    for (size_t i = 0; i < count; i++) {
        struct exchange *exchange = exchanges[i];

        if (err && exchange->call.session.fetched)
            finish(exchange, err);
        else
            try_at_once(exchange);
    }
    arena_free(&arena);
}

static void load(char *const *variables)
{
    app_load(&app, variables);
    if (!app.store)
        return;

    int64_t workers = app.config.database_connections - SPARED_CONNECTIONS;
    general.most_threads = workers > 1 ? (size_t)workers : 1;
    app.store->spares_silent_database = true;
    lane_open(&misses);
    lane_open(&inserts);
    lane_open(&general);
    lane_open(&slow);
    app_freshen(&app, true);
    keeper.kept_at = clock_ticks();
    if (!keeper_start(&keeper, app.store)) {
        log_line("cannot start a thread; raise the account's limit on processes, or use plain CGI");
        _exit(EXIT_FAILURE);
    }
}

static void serve(struct exchange *exchange)
{
    struct call *call = &exchange->call;

    if (!app.store)
        load(exchange->wire.library.envp);

    dispatch_begin(call, &exchange->arena, app.store, &exchange->wire.channel,
                   exchange->wire.library.envp);
    /* The whole process was stopped for a while, and its cache may have fallen behind. */
    if (app.store && call->session.arrived_at / 1000 - keeper.kept_at > ASLEEP_AFTER) {
        app_freshen(&app, false);
        keeper.kept_at = clock_ticks();
    }

    call->session.shares_inserts = call->route && call->route->flags & ROUTE_SHARED;
    /* A body may come slowly, and even a refused one must be read. */
    if (!app.store ||
        ((!call->route || call->route->flags & ROUTE_QUICK) && !request_has_body(&call->request)))
        try_at_once(exchange);
    else
        send_down(call->route && call->route->flags & ROUTE_SLOW ? &slow : &general, exchange);
}

static void on_stop_signal(int number)
{
    (void)number;
    is_stopping = true;
}

static void prepare_process(void)
{
    struct sigaction stop = { .sa_handler = on_stop_signal, .sa_flags = SA_RESTART };
    struct rlimit files;

    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGUSR1, &stop, NULL);
    /* Each waiting request holds a descriptor. */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    /* Each further heap reserves 64 MB of address space. Large blocks should go back at once. */
    mallopt(M_ARENA_MAX, 2);
    mallopt(M_MMAP_THRESHOLD, MAP_FROM);
    mallopt(M_TRIM_THRESHOLD, 8 * MAP_FROM);
}

static _Noreturn void stop(void)
{
    int64_t deadline = clock_ticks() + STOP_PATIENCE;

    /* Whatever is cut off is safe: clicks are in the spool, and a transaction rolls back. */
    if (app.store && !(lane_close(&misses, deadline) && lane_close(&general, deadline) &&
                       lane_close(&inserts, deadline) && lane_close(&slow, deadline) &&
                       keeper_stop(&keeper, deadline)))
        _exit(EXIT_SUCCESS);
    app_exit(&app);
}

void serve_fastcgi(void)
{
    prepare_process();
    fastcgi_listen(&listener, STDIN_FILENO);
    if (getenv("TERSE_CONFIG"))
        load(environ);
    while (!is_stopping) {
        struct exchange *exchange = malloc(sizeof *exchange);

        if (!exchange)
            abort();
        exchange->arena = (struct arena){ 0 };
        if (fastcgi_accept(&listener, &exchange->wire))
            serve(exchange);
        else
            free(exchange);
    }
    stop();
}

#include "server/app.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "handlers/metrics.h"
#include "store/board.h"
#include "store/follow.h"

enum {
    RETRY_AFTER = 1000,
    FRESHEN_PATIENCE = 500
};

void app_load(struct app *app, char *const *variables)
{
    if (app->store || (app->tried_at && clock_ticks() - app->tried_at < RETRY_AFTER))
        return;
    app->tried_at = clock_ticks();

    const struct request request = { .variables = variables };
    const char *named = request_variable(&request, "TERSE_CONFIG");
    const char *path = config_locate(&app->arena, named ? named : getenv("TERSE_CONFIG"));
    const struct err *err = config_load(&app->arena, path, &app->config);

    if (!err) {
        app->store = store_open(&app->arena, &app->config, STORE_WEB);
        metrics_adopt(app->store->board);
        return;
    }
    uint64_t fault = text_hash(err->message, strlen(err->message));
    if (fault != app->last_fault)
        log_line("%s", err->message);
    app->last_fault = fault;
    arena_free(&app->arena);
}

void app_freshen(struct app *app, bool is_starting)
{
    struct arena arena = { 0 };
    struct session session = session_open(app->store, &arena, clock_ticks() + FRESHEN_PATIENCE);

    /* A restart is when a database gets swapped or restored, however fresh the cache was. */
    if (is_starting && app->store->board->database_state == DATABASE_UP)
        follow_if_due(&session, 0);
    follow_if_stale(&session);
    session_close(&session);
    arena_free(&arena);
}

void app_exit(struct app *app)
{
    if (app->store && store_is_connecting(app->store))
        _exit(EXIT_SUCCESS);
    arena_free(&app->arena);
    exit(EXIT_SUCCESS);
}

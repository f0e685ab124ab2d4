/* The config and the store of a web process. */
#pragma once

#include "store/store.h"

struct app {
    struct arena arena;
    struct config config;
    struct store *store; /* NULL until the config has been read */
    int64_t tried_at;
    uint64_t last_fault;
};

/* Reads the config unless it has been read. A broken one is logged once and tried again every
 * second: a web server gives up on a program that exits. TERSE_CONFIG may be among the request's
 * variables, which is how mod_fcgid passes SetEnv. */
void app_load(struct app *app, char *const *variables);

/* Catches up with the change log, in half a second at most: when a long-lived process starts, and
 * if nobody on the host has for a second. */
void app_freshen(struct app *app, bool is_starting);

/* Frees everything and ends the process. */
_Noreturn void app_exit(struct app *app);

/* The shipped example files, filled in for one install. */
#pragma once

#include "base/config.h"
#include "plan.h"

struct example {
    const char *asset;
    const char *place; /* where the operator saves it */
};

struct server {
    const char *name;
    bool is_shared_host;               /* its one example is the .htaccess */
    const struct example *examples[4]; /* NULL ends them */
    const char *start;                 /* the commands that put them in force, or NULL */
};

/* ERR_USAGE, listing the names. */
const struct err *stanza_server(struct arena *arena, const char *name, const struct server **out);

const char *stanza_fill(struct arena *arena, const char *asset, const struct plan *plan,
                        const struct config *config);

/* The terse.fcgi of a web folder: a script that starts the installed one. suexec would refuse a
 * symbolic link, and a copy would miss the next upgrade. It names the config file itself, since
 * suexec drops a SetEnv, and a subfolder inherits that of another install above it. */
const char *stanza_starter(struct arena *arena, const struct plan *plan);

/* The shell's words for running a command on this install. */
const char *stanza_command(struct arena *arena, const struct plan *plan, const char *command);
const char *stanza_crontab_line(struct arena *arena, const struct plan *plan);

/* What `terse setup` has been told, or has worked out, about the install. */
#pragma once

#include <sys/types.h>

#include "base/err.h"

/* Paths are absolute. */
struct plan {
    const char *config_path;
    const char *terse_path, *backend_path;
    const char *state_dir;  /* NULL leaves the default */
    const char *web_folder; /* where .htaccess belongs, or NULL */
    const struct server *server;

    const char *user; /* whom root sets up for, or NULL for the caller itself */
    const char *group;
    uid_t uid;
    gid_t gid;
};

/* Follows no symbolic link unless a ".." leaves no other way: a link may be what an upgrade moves.
 */
const char *plan_absolute(struct arena *arena, const char *path);

/* Sets terse_path and backend_path, from where this program was started. */
const struct err *plan_find_programs(struct arena *arena, struct plan *plan);

const struct err *plan_set_user(struct arena *arena, struct plan *plan, const char *name);

/* Makes the plan's user the effective one, and back. Without one they do nothing. */
const struct err *plan_become_user(struct arena *arena, const struct plan *plan);
const struct err *plan_become_root(struct arena *arena, const struct plan *plan);

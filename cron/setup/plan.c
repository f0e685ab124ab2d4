#include "plan.h"

#include <grp.h>
#include <libgen.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/config.h"
#include "base/text.h"

static const char *resolved(struct arena *arena, const char *path)
{
    char *real = realpath(path, NULL);

    arena_defer(arena, free, real);
    return real ? real : path;
}

const char *plan_absolute(struct arena *arena, const char *path)
{
    char *here = get_current_dir_name();
    struct texts kept = { 0 };

    arena_defer(arena, free, here);
    /* A shell leaves the tilde in --web-folder=~/public_html as it is. */
    path = config_expand_home(arena, path);
    if (*path != '/' && here)
        path = arena_printf(arena, "%s/%s", here, path);

    struct texts parts = text_split(arena, path, "/");
    for (size_t i = 0; i < parts.count; i++)
        if (!text_equals(parts.items[i], "."))
            texts_add(arena, &kept, parts.items[i]);
    path = arena_printf(arena, "/%s", text_join(arena, kept, "/"));
    return texts_contain(kept, "..") ? resolved(arena, path) : path;
}

/* An install has it in libexec beside bin; a build has both programs in one folder. */
static const char *backend_of(struct arena *arena, const char *terse)
{
    const char *folder = dirname(arena_strdup(arena, terse));
    const char *places[] = {
        arena_printf(arena, "%s/libexec/terse.fcgi", dirname(arena_strdup(arena, folder))),
        arena_printf(arena, "%s/terse.fcgi", folder),
    };

    for (size_t i = 0; i < COUNT(places); i++)
        if (access(places[i], X_OK) == 0)
            return plan_absolute(arena, places[i]);
    return NULL;
}

const struct err *plan_find_programs(struct arena *arena, struct plan *plan)
{
    const char *launcher = getenv("TERSE_LAUNCHER");
    const char *started_as =
        (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)

    plan->terse_path = plan_absolute(arena, launcher ? launcher : started_as);
    plan->backend_path = backend_of(arena, plan->terse_path);
    if (!plan->backend_path)
        plan->backend_path = backend_of(arena, resolved(arena, plan->terse_path));
    if (!plan->backend_path && plan->web_folder)
        plan->backend_path = backend_of(arena, arena_printf(arena, "%s/terse", plan->web_folder));
    if (!plan->backend_path)
        return err_new(
            arena, ERR_INVALID,
            "There is no terse.fcgi beside %s, nor in ../libexec. Install both programs.",
            plan->terse_path);
    return NULL;
}

const struct err *plan_set_user(struct arena *arena, struct plan *plan, const char *name)
{
    const struct passwd *account = getpwnam(name);

    if (!account)
        return err_new(arena, ERR_USAGE, "There is no user %s. Name the web server's with --user.",
                       name);
    if (account->pw_uid == geteuid())
        return NULL;
    if (geteuid() != 0)
        return err_new(arena, ERR_USAGE, "Only root can set up for another user.");
    plan->user = name;
    plan->uid = account->pw_uid;
    plan->gid = account->pw_gid;

    const struct group *group = getgrgid(plan->gid);
    plan->group = group ? arena_strdup(arena, group->gr_name) : name;
    return NULL;
}

const struct err *plan_become_user(struct arena *arena, const struct plan *plan)
{
    if (plan->user && (initgroups(plan->user, plan->gid) != 0 || setegid(plan->gid) != 0 ||
                       seteuid(plan->uid) != 0))
        return err_system(arena, "act as", plan->user);
    return NULL;
}

const struct err *plan_become_root(struct arena *arena, const struct plan *plan)
{
    if (plan->user && (seteuid(0) != 0 || setegid(getgid()) != 0))
        return err_system(arena, "act as", "root");
    return NULL;
}

#include "setup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config_file.h"
#include "files.h"
#include "stanzas.h"
#include "store/db.h"
#include "store/owners.h"
#include "store/schema.h"

#define SYSTEM_CONFIG "/etc/terse/terse.conf"

const struct command_option setup_options[] = {
    { "database", "STRING", "a libpq connection string; asked for if not given" },
    { "base-url", "URL", "the address that short links begin with; asked for if not given" },
    { "web-folder", "DIR", "on a shared host, the folder served at that address: fill it" },
    { "server", "NAME",
      "fcgid (a user's default), cgi, lighttpd (root's default), apache or nginx" },
    { "user", "NAME", "as root, the user that the web server runs as; www-data by default" },
    { "state-dir", "DIR", "where the cache and the click spool go" },
    { 0 },
};

static const char *path_option(const struct invocation *invocation, const char *name)
{
    const char *path = command_option(invocation, name);

    return path ? plan_absolute(invocation->arena, path) : NULL;
}

/* The paths go into several servers' config files, which have no common way to escape these. */
static const struct err *check_paths(struct arena *arena, const struct plan *plan)
{
    const char *paths[] = { plan->config_path, plan->terse_path, plan->backend_path };

    for (size_t i = 0; i < COUNT(paths); i++)
        if (text_has_control(paths[i]) || strpbrk(paths[i], "\"\\"))
            return err_new(arena, ERR_INVALID, "Choose a path without quotes or backslashes: %s",
                           paths[i]);
    /* lighttpd and systemd would take what follows a space for another word. */
    if (!plan->server->is_shared_host &&
        (strchr(plan->backend_path, ' ') || strchr(plan->config_path, ' ')))
        return err_new(arena, ERR_INVALID, "For %s, choose paths without spaces for %s and %s.",
                       plan->server->name, plan->backend_path, plan->config_path);
    if (!plan->web_folder)
        return NULL;
    if (!plan->server->is_shared_host)
        return err_new(arena, ERR_USAGE, "--web-folder goes with --server fcgid or cgi.");

    const char *served = arena_printf(arena, "%s/", plan->web_folder);
    if (text_starts_with(plan->config_path, served) ||
        (plan->state_dir && text_starts_with(arena_printf(arena, "%s/", plan->state_dir), served)))
        return err_new(arena, ERR_INVALID,
                       "The config file and state_dir must lie outside %s, or anyone could "
                       "download them.",
                       plan->web_folder);
    return NULL;
}

/* Root sets up the machine's own install, for the web server's user; anyone else, their own. */
static const struct err *make_plan(const struct invocation *invocation, struct plan *plan)
{
    struct arena *arena = invocation->arena;
    const char *named = invocation->config_path;
    const char *user = command_option(invocation, "user");
    const char *server = command_option(invocation, "server");
    bool is_root = geteuid() == 0;

    plan->config_path = plan_absolute(arena, named     ? named
                                             : is_root ? SYSTEM_CONFIG
                                                       : config_user_path(arena));
    plan->state_dir = path_option(invocation, "state-dir");
    plan->web_folder = path_option(invocation, "web-folder");
    if (!user && is_root && text_starts_with(plan->config_path, "/etc/"))
        user = "www-data";
    if (user)
        TRY(plan_set_user(arena, plan, user));
    if (plan->user && !plan->state_dir) {
        const char *name = strrchr(plan->config_path, '/') + 1;
        int length = (int)strcspn(name, ".");

        plan->state_dir = text_equals(name, "terse.conf")
                              ? "/var/lib/terse"
                              : arena_printf(arena, "/var/lib/terse-%.*s", length, name);
    }

    if (!server)
        server = is_root && !plan->web_folder ? "lighttpd" : "fcgid";
    TRY(stanza_server(arena, server, &plan->server));
    TRY(plan_find_programs(arena, plan));
    return check_paths(arena, plan);
}

static const struct err *answer(const struct invocation *invocation, const char *option,
                                const char *question, const char **out)
{
    char *line = NULL;
    size_t size;

    if ((*out = command_option(invocation, option)))
        return NULL;
    fprintf(stderr, "%s\n> ", question);
    if (getline(&line, &size, stdin) > 0)
        *out = text_trim(invocation->arena, line);
    free(line);
    if (text_is_empty(*out))
        return err_new(invocation->arena, ERR_USAGE, "Answer the question, or give --%s.", option);
    return NULL;
}

static const struct err *draft_config(const struct invocation *invocation, const struct plan *plan,
                                      const char **draft_path)
{
    struct first_config values = { .state_dir = plan->state_dir };

    TRY(answer(invocation, "database",
               "The PostgreSQL database, such as: host=localhost dbname=terse user=terse "
               "password=secret",
               &values.database));
    TRY(answer(invocation, "base-url",
               "The address that short links begin with, such as https://sho.rt or "
               "https://example.com/go",
               &values.base_url));
    return config_file_draft(invocation->arena, plan, &values, draft_path);
}

/* Options may repeat what an existing file says, but never silently lose to it. */
static const struct err *check_agreement(const struct invocation *invocation,
                                         const struct config *config)
{
    struct arena *arena = invocation->arena;
    const struct {
        const char *option, *given, *kept;
    } values[] = {
        { "database", command_option(invocation, "database"), config->database },
        { "base-url", command_option(invocation, "base-url"), config->base_url },
        { "state-dir", path_option(invocation, "state-dir"), config->state_dir },
    };

    for (size_t i = 0; i < COUNT(values); i++)
        if (values[i].given && !text_equals(values[i].given, values[i].kept) &&
            !text_equals(values[i].given, arena_printf(arena, "%s/", values[i].kept)))
            return err_new(arena, ERR_CONFLICT,
                           "%s exists, with another %s. Edit it, or name a new file with --config.",
                           config->path, values[i].option);
    return NULL;
}

/* Gives a key only if no admin has one. */
static const struct err *fill_database(struct session *session, const char **key)
{
    int64_t found;
    int64_t admins;

    TRY(schema_migrate(session, &found));
    TRY(db_count(session, &Q_SETUP_ADMINS, NO_PARAMS, &admins));
    return admins > 0 ? NULL : owners_add(session, "admin", true, key);
}

/* As the user that terse.fcgi will be, whom the database may know by that name alone. */
static const struct err *prepare_database(struct arena *arena, const struct plan *plan,
                                          const char *path, struct config *config, const char **key)
{
    TRY(plan_become_user(arena, plan));
    const struct err *err = config_load(arena, path, config);
    if (!err) {
        struct session session = session_open(store_open(arena, config, STORE_COMMAND), arena, 0);

        err = fill_database(&session, key);
        session_close(&session);
    }
    TRY(plan_become_root(arena, plan));
    return err;
}

static void print_file(const char *place, const char *content)
{
    printf("\nSave as %s:\n\n----------\n%s----------\n", place, content);
}

/* An .htaccess that someone has written or changed is left alone. */
static const struct err *fill_web_folder(struct arena *arena, const struct plan *plan,
                                         const char *rules)
{
    const char *program = arena_printf(arena, "%s/terse.fcgi", plan->web_folder);
    const char *htaccess = arena_printf(arena, "%s/.htaccess", plan->web_folder);
    const char *present = files_read_start(arena, htaccess);

    TRY(files_make_folder(arena, plan->web_folder, 0755));
    if (!files_are_same(program, plan->backend_path))
        TRY(files_replace(arena, program, stanza_starter(arena, plan), 0755));
    if (present && !text_equals(present, rules)) {
        printf(
            "\n%s exists and was left alone. It needs these rules:\n\n----------\n%s----------\n",
            htaccess, rules);
        return NULL;
    }
    TRY(files_replace(arena, htaccess, rules, 0644));
    printf("Wrote terse.fcgi and .htaccess in %s.\n", plan->web_folder);
    return NULL;
}

static const struct err *describe_server(struct arena *arena, const struct plan *plan,
                                         const struct config *config)
{
    const struct server *server = plan->server;

    if (plan->web_folder) {
        TRY(plan_become_user(arena, plan));
        return fill_web_folder(arena, plan,
                               stanza_fill(arena, server->examples[0]->asset, plan, config));
    }
    if (server->is_shared_host) {
        printf("\nTwo files go in the folder that is served at %s/.\n"
               "Run this again with --web-folder DIR to have them written.\n",
               config->base_url);
        print_file("terse.fcgi, with mode 755", stanza_starter(arena, plan));
    }
    for (const struct example *const *example = server->examples; *example; example++)
        print_file((*example)->place, stanza_fill(arena, (*example)->asset, plan, config));
    if (server->start)
        printf("\nThen: %s\n", server->start);
    if (server->start && text_starts_with(config->base_url, "https:"))
        printf("That serves plain HTTP. For https, add your certificate or put a TLS proxy in "
               "front.\n");
    return NULL;
}

static const struct err *create(const struct invocation *invocation, const struct plan *plan,
                                struct config *config, const char **key)
{
    struct arena *arena = invocation->arena;
    const char *draft;

    TRY(draft_config(invocation, plan, &draft));
    const struct err *err = prepare_database(arena, plan, draft, config, key);
    if (!err && rename(draft, plan->config_path) != 0)
        err = err_system(arena, "write", plan->config_path);
    if (err)
        unlink(draft);
    else
        printf("Wrote %s.\n", plan->config_path);
    return err;
}

static const struct err *update(const struct invocation *invocation, const struct plan *plan,
                                struct config *config, const char **key)
{
    TRY(config_load(invocation->arena, plan->config_path, config));
    TRY(check_agreement(invocation, config));
    TRY(prepare_database(invocation->arena, plan, plan->config_path, config, key));
    printf("Kept %s.\n", plan->config_path);
    return NULL;
}

const struct err *setup_run(const struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    struct plan plan = { 0 };
    /* The store, which closes with the arena, points to it. */
    struct config *config = ARENA_NEW(arena, struct config, 1);
    const char *key = NULL;

    TRY(make_plan(invocation, &plan));
    TRY((access(plan.config_path, F_OK) == 0 ? update : create)(invocation, &plan, config, &key));
    printf("The database is ready.\n");
    if (key)
        printf("\nThe admin key, shown only this once:\n\n    %s\n\n", key);
    if (plan.user && text_equals(plan.state_dir, config->state_dir))
        TRY(files_make_private_folder(arena, config->state_dir, plan.uid, plan.gid));

    TRY(describe_server(arena, &plan, config));
    printf("\nAdd this line with `crontab %s-e`:\n\n    %s\n",
           plan.user ? arena_printf(arena, "-u %s ", plan.user) : "",
           stanza_crontab_line(arena, &plan));
    printf("\nLast, check it all:\n\n    %s%s\n",
           plan.user ? arena_printf(arena, "sudo -u %s ", plan.user) : "",
           stanza_command(arena, &plan, "doctor"));
    return NULL;
}

#include "stanzas.h"

#include <ctype.h>
#include <string.h>

#include "base/asset.h"
#include "base/buf.h"

/* The end of each .htaccess example, which the starter makes needless. */
#define SET_ENV_ADVICE                                                                             \
    "\n# Only if the config file is not ~/.config/terse/terse.conf. Keep it outside the document " \
    "root.\n#SetEnv TERSE_CONFIG /home/alice/.config/terse/second.conf\n"

static const struct example socket_unit = { "docs/examples/terse.socket",
                                            "/etc/systemd/system/terse.socket" };
static const struct example service_unit = { "docs/examples/terse.service",
                                             "/etc/systemd/system/terse.service" };
static const struct example lighttpd = { "lighttpd.conf.example", "/etc/lighttpd/lighttpd.conf" };
static const struct example apache = { "docs/examples/apache-proxy-fcgi.conf",
                                       "/etc/apache2/sites-available/terse.conf" };
static const struct example nginx = { "docs/examples/nginx.conf", "/etc/nginx/conf.d/terse.conf" };
static const struct example fcgid = { "docs/examples/htaccess-fcgid", ".htaccess" };
static const struct example cgi = { "docs/examples/htaccess-cgi", ".htaccess" };

static const struct server servers[] = {
    { "fcgid", true, { &fcgid }, NULL },
    { "cgi", true, { &cgi }, NULL },
    { "lighttpd", false, { &lighttpd }, "systemctl enable lighttpd && systemctl restart lighttpd" },
    { "apache",
      false,
      { &socket_unit, &service_unit, &apache },
      "systemctl enable --now terse.socket && a2enmod proxy_fcgi && a2ensite terse && "
      "systemctl restart apache2" },
    { "nginx",
      false,
      { &socket_unit, &service_unit, &nginx },
      "systemctl enable --now terse.socket && systemctl restart nginx" },
};

const struct err *stanza_server(struct arena *arena, const char *name, const struct server **out)
{
    struct texts names = { 0 };

    for (size_t i = 0; i < COUNT(servers); i++) {
        *out = &servers[i];
        if (text_equals(name, servers[i].name))
            return NULL;
        texts_add(arena, &names, servers[i].name);
    }
    return err_new(arena, ERR_USAGE, "--server must be one of %s.", text_join(arena, names, ", "));
}

struct swap {
    const char *from, *to;
};

/* In one pass, so that what is put in is never taken for something to replace. */
static const char *swapped(struct arena *arena, const char *text, const struct swap *swaps,
                           size_t count)
{
    struct buf out = { .arena = arena };

    while (*text) {
        size_t i = 0;

        while (i < count && !(swaps[i].to && text_starts_with(text, swaps[i].from)))
            i++;
        if (i == count) {
            buf_add_char(&out, *text++);
        } else {
            buf_add_text(&out, swaps[i].to);
            text += strlen(swaps[i].from);
        }
    }
    return buf_text(&out);
}

static const char *shell_word(struct arena *arena, const char *text)
{
    for (const char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("/._-", *c))
            return arena_printf(arena, "'%s'",
                                swapped(arena, text, &(struct swap){ "'", "'\\''" }, 1));
    return text;
}

const char *stanza_fill(struct arena *arena, const char *asset, const struct plan *plan,
                        const struct config *config)
{
    const char *authority = strstr(config->base_origin, "://") + strlen("://");
    const char *host_end =
        *authority == '[' ? strchr(authority, ']') + 1 : strchrnul(authority, ':');
    /* With https the example stays on port 80, for a TLS proxy or the operator's own additions. */
    const char *port =
        *host_end && text_starts_with(config->base_origin, "http:") ? host_end + 1 : "80";
    const char *folder = config->base_path;
    const struct swap swaps[] = {
        { "/usr/local/libexec/terse.fcgi", plan->backend_path },
        { "/etc/terse/terse.conf", plan->config_path },
        { SET_ENV_ADVICE, "" },
        { "groupname = \"www-data\"",
          plan->user ? arena_printf(arena, "groupname = \"%s\"", plan->group) : NULL },
        { "www-data", plan->user },
        { "sho.rt", arena_strndup(arena, authority, (size_t)(host_end - authority)) },
        { "server.port = 80", arena_printf(arena, "server.port = %s", port) },
        { "*:80", arena_printf(arena, "*:%s", port) },
        { "listen 80", arena_printf(arena, "listen %s", port) },
        { "var.folder = \"\"", arena_printf(arena, "var.folder = \"%s\"", folder) },
        { "<Location \"/\">", *folder ? arena_printf(arena, "<Location \"%s\">", folder) : NULL },
        { "location / ", arena_printf(arena, "location %s/ ", folder) },
    };

    return swapped(arena, asset_find(asset)->data, swaps, COUNT(swaps));
}

const char *stanza_starter(struct arena *arena, const struct plan *plan)
{
    return arena_printf(arena, "#!/bin/sh\nexport TERSE_CONFIG=%s\nexec %s\n",
                        shell_word(arena, plan->config_path),
                        shell_word(arena, plan->backend_path));
}

const char *stanza_command(struct arena *arena, const struct plan *plan, const char *command)
{
    const char *words = arena_printf(arena, "%s %s", shell_word(arena, plan->terse_path), command);

    if (text_equals(plan->config_path, config_user_path(arena)))
        return words;
    return arena_printf(arena, "%s --config %s", words, shell_word(arena, plan->config_path));
}

const char *stanza_crontab_line(struct arena *arena, const struct plan *plan)
{
    /* cron ends a command at a bare percent sign. */
    return arena_printf(
        arena, "* * * * * %s",
        swapped(arena, stanza_command(arena, plan, "cron"), &(struct swap){ "%", "\\%" }, 1));
}

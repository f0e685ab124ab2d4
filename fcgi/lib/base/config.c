#include "base/config.h"

#include <confuse.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/setting.h"

#define KEY(name, kind, ...)                                              \
    {                                                                     \
#name, SETTING_##kind, offsetof(struct config, name), __VA_ARGS__ \
    }

enum {
    KIB = 1024,
    FILE_MAX = 64 * KIB
};

/* Name, kind, default, and for numbers the least and the most. */
const struct setting settings[] = {
    KEY(database, TEXT, NULL, 0, 0),
    KEY(database_connections, NUMBER, "6", 2, 100),
    KEY(replica, TEXT, NULL, 0, 0),
    KEY(base_url, URL, NULL, 0, 0),
    KEY(state_dir, PATH, NULL, 0, 0),
    KEY(cache_size, SIZE, "256M", 64 * KIB, INT64_C(1) << 42),
    KEY(spool_size, SIZE, "1G", KIB, INT64_C(1) << 42),
    KEY(public, BOOL, "false", 0, 0),
    KEY(create_limit, NUMBER, "100", 0, 1000000000),
    KEY(keep_expired_days, NUMBER, "30", 0, 36500),
    KEY(trusted_proxies, RANGES, NULL, 0, 0),
    KEY(country_database, PATH, NULL, 0, 0),
    KEY(country_header, HEADER, "CF-IPCountry", 0, 0),
    KEY(site_name, TEXT, "terse", 0, 0),
    KEY(stylesheet, PATH, NULL, 0, 0),
    KEY(edge_max_age, NUMBER, "0", 0, 31536000),
    KEY(edge_purge, URLS, NULL, 0, 0),
    KEY(cloudflare_api, URL, "https://api.cloudflare.com/client/v4", 0, 0),
    KEY(cloudflare_zone, TEXT, NULL, 0, 0),
    KEY(cloudflare_token, TEXT, NULL, 0, 0),
    KEY(notify_allow, RANGES, NULL, 0, 0),
    KEY(mail_from, TEXT, NULL, 0, 0),
    KEY(sendmail, PATH, "/usr/sbin/sendmail", 0, 0),
    KEY(smtp_url, TEXT, NULL, 0, 0),
    KEY(smtp_user, TEXT, NULL, 0, 0),
    KEY(smtp_password, TEXT, NULL, 0, 0),
    KEY(twilio_api, URL, "https://api.twilio.com", 0, 0),
    KEY(twilio_account, TEXT, NULL, 0, 0),
    KEY(twilio_token, TEXT, NULL, 0, 0),
    KEY(twilio_from, TEXT, NULL, 0, 0),
    { 0 },
};

/* libconfuse's error callback has no argument of ours. */
static _Thread_local char complaint[256];

static void PRINTF_LIKE(2, 0) note_complaint(cfg_t *parser, const char *format, va_list args)
{
    (void)parser;
    vsnprintf(complaint, sizeof complaint, format, args);
}

static void free_parser(void *parser)
{
    cfg_free(parser);
}

static const struct err *parse(struct arena *arena, const char *text, struct config *config)
{
    cfg_opt_t options[COUNT(settings)] = { 0 };

    for (size_t i = 0; settings[i].name; i++)
        options[i] = setting_is_list(&settings[i])
                         ? (cfg_opt_t)CFG_STR_LIST(settings[i].name, NULL, CFGF_NONE)
                         : (cfg_opt_t)CFG_STR(settings[i].name, settings[i].fallback, CFGF_NONE);

    cfg_t *parser = cfg_init(options, CFGF_NONE);
    arena_defer(arena, free_parser, parser);
    cfg_set_error_function(parser, note_complaint);
    strcpy(complaint, "this cannot be read");
    if (cfg_parse_buf(parser, text) != CFG_SUCCESS)
        return err_new(arena, ERR_INVALID,
                       "%s. Write key = \"value\" or key = {\"a\", \"b\"}, with a known key, "
                       "straight quotes, and plain spaces rather than no-break spaces.",
                       complaint);

    for (const struct setting *setting = settings; setting->name; setting++) {
        struct texts values = { 0 };

        for (unsigned i = 0; i < cfg_size(parser, setting->name); i++) {
            const char *value = cfg_getnstr(parser, setting->name, i);

            if (value)
                texts_add(arena, &values, arena_strdup(arena, value));
        }
        TRY(setting_read(arena, setting, values, config));
    }
    return NULL;
}

/* The line after the longest beginning of the file that is sound. libconfuse's own count is wrong
 * after comments, and knows nothing of our checks. */
static size_t faulty_line(const char *text, const struct config *config)
{
    size_t line = 1;
    size_t faulty = 1;

    for (const char *end = text; (end = strchr(end, '\n')); end++, line++) {
        struct arena scratch = { 0 };
        struct config ignored = { .path = config->path };

        if (!parse(&scratch, arena_strndup(&scratch, text, (size_t)(end - text) + 1), &ignored))
            faulty = line + 1;
        arena_free(&scratch);
    }
    return faulty;
}

static const struct err *read_file(struct arena *arena, const char *path, const char **text)
{
    FILE *file = fopen(path, "re");

    if (!file)
        return err_new(arena, ERR_INVALID,
                       "cannot read the config file %s: %m. Run `terse setup` to make one, or name "
                       "it in TERSE_CONFIG.",
                       path);
    char *bytes = arena_grow(arena, NULL, 0, FILE_MAX + 1);
    size_t length = fread(bytes, 1, FILE_MAX, file);
    bool is_whole = feof(file);
    fclose(file);
    if (!is_whole || !text_is_utf8(bytes, length))
        return err_new(arena, ERR_INVALID, "%s is not a file of UTF-8 text under 64 KiB", path);
    bytes[length] = '\0';
    for (char *end = bytes; (end = strchr(end, '\r')); end++)
        if (end[1] != '\n')
            *end = '\n';
    *text = bytes + text_mark_length(bytes);
    return NULL;
}

static const char *config_home(struct arena *arena)
{
    const struct passwd *user = getpwuid(geteuid());

    return arena_strdup(arena, user ? user->pw_dir : "/nonexistent");
}

const char *config_expand_home(struct arena *arena, const char *path)
{
    if (!text_starts_with(path, "~/"))
        return path;
    return arena_printf(arena, "%s%s", config_home(arena), path + 1);
}

const char *config_user_path(struct arena *arena)
{
    return arena_printf(arena, "%s/.config/terse/terse.conf", config_home(arena));
}

const char *config_locate(struct arena *arena, const char *named)
{
    if (!text_is_empty(named))
        return named;
    const char *own = config_user_path(arena);
    return access(own, F_OK) == 0 ? own : "/etc/terse/terse.conf";
}

static const char *default_state_dir(struct arena *arena, const char *path)
{
    const char *name = basename(path);
    size_t length = strlen(name) - (text_ends_with(name, ".conf") ? strlen(".conf") : 0);

    return arena_printf(arena, "%s/.local/state/terse/%.*s", config_home(arena), (int)length, name);
}

const struct err *config_load(struct arena *arena, const char *path, struct config *out)
{
    const char *text = "";

    *out = (struct config){ .path = arena_strdup(arena, path) };
    TRY(read_file(arena, path, &text));

    const struct err *err = parse(arena, text, out);
    if (err)
        return err_new(arena, ERR_INVALID, "%s, line %zu: %s", path, faulty_line(text, out),
                       err->message);
    if (!out->database || !out->base_url)
        return err_new(arena, ERR_INVALID, "%s must set %s", path,
                       out->database ? "base_url" : "database");
    if (!out->cloudflare_zone != !out->cloudflare_token)
        return err_new(arena, ERR_INVALID, "%s must set both cloudflare_zone and cloudflare_token",
                       path);

    out->base_path = strchrnul(strstr(out->base_url, "//") + 2, '/');
    out->base_origin =
        arena_strndup(arena, out->base_url, (size_t)(out->base_path - out->base_url));
    if (!out->state_dir)
        out->state_dir = default_state_dir(arena, path);
    return NULL;
}

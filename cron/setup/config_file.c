#include "config_file.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/setting.h"
#include "base/text.h"
#include "files.h"

/* Names a wrong answer itself, rather than its line in a file that the operator never sees. */
static const struct err *check_value(struct arena *arena, const char *key, const char *value)
{
    const struct setting *setting = settings;

    if (text_has_control(value) || !text_is_utf8(value, strlen(value)))
        return err_new(arena, ERR_INVALID, "The %s must be one line of plain text.", key);
    while (!text_equals(setting->name, key))
        setting++;
    return setting_read(arena, setting, (struct texts){ &value, 1 },
                        &(struct config){ .path = "" });
}

/* Unescaped, ${NAME} in a password would be read as a variable. */
static const struct err *add_key(struct buf *out, const char *key, const char *value)
{
    TRY(check_value(out->arena, key, value));
    buf_printf(out, "%s = \"", key);
    for (; *value; value++) {
        if (strchr("\"\\$", *value))
            buf_add_char(out, '\\');
        buf_add_char(out, *value);
    }
    buf_add_text(out, "\"\n");
    return NULL;
}

const struct err *config_file_draft(struct arena *arena, const struct plan *plan,
                                    const struct first_config *values, const char **draft_path)
{
    struct buf text = { .arena = arena };

    buf_add_text(&text, "# terse.conf(5) lists the keys. Keep this file private.\n");
    TRY(add_key(&text, "database", values->database));
    TRY(add_key(&text, "base_url", values->base_url));
    if (values->state_dir)
        TRY(add_key(&text, "state_dir", values->state_dir));
    buf_add_text(&text, "\n# Whether anyone may create links, without a key.\npublic = false\n");

    *draft_path = arena_printf(arena, "%s.new", plan->config_path);
    TRY(files_make_folder(arena, dirname(arena_strdup(arena, plan->config_path)),
                          plan->user ? 0755 : 0700));
    TRY(files_replace(arena, *draft_path, buf_text(&text), 0600));
    /* The web server's user may read it, and not change it. */
    if (plan->user && (chown(*draft_path, 0, plan->gid) != 0 || chmod(*draft_path, 0640) != 0))
        return err_system(arena, "share", *draft_path);
    return NULL;
}

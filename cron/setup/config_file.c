#include "config_file.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/text.h"
#include "files.h"

/* Unescaped, ${NAME} in a password would be read as a variable. */
static const struct err *add_key(struct buf *out, const char *key, const char *value)
{
    if (text_has_control(value))
        return err_new(out->arena, ERR_INVALID, "The %s must be one line of plain text.", key);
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

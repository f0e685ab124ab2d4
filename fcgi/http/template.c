#include "http/template.h"

#include <string.h>

#include "base/asset.h"

enum {
    NAME_SIZE = 48
};

struct tag {
    char kind; /* one of { # ^ / > ! or NUL for an escaped value */
    char name[NAME_SIZE];
};

struct renderer {
    struct buf *out;
    const char *template_name;
    const char *at;
};

static const struct err *malformed(const struct renderer *renderer, const char *fault)
{
    return err_new(renderer->out->arena, ERR_INTERNAL, "template %s: %s", renderer->template_name,
                   fault);
}

static void add_escaped(struct buf *out, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&#39;" };

    for (;;) {
        size_t plain = strcspn(text, special);

        buf_add(out, text, plain);
        if (!text[plain])
            return;
        buf_add_text(out, entities[strchr(special, text[plain]) - special]);
        text += plain + 1;
    }
}

static json_object *look_up(const struct template_scope *scope, struct tag tag)
{
    char *path = tag.name;
    json_object *value = NULL;

    if (strcmp(path, ".") == 0)
        return scope->value;
    const char *first = strsep(&path, ".");
    while (scope && !json_object_object_get_ex(scope->value, first, &value))
        scope = scope->outer;
    while (path)
        value = json_object_object_get(value, strsep(&path, "."));
    return value;
}

/* How often a section over this value is shown. */
static size_t repetitions(json_object *value)
{
    if (json_object_is_type(value, json_type_array))
        return json_object_array_length(value);
    return json_object_is_type(value, json_type_object) || json_object_get_boolean(value);
}

/* Reads the tag that the renderer stands at. */
static const struct err *read_tag(struct renderer *renderer, struct tag *tag)
{
    const char *name = renderer->at + strlen("{{");

    *tag = (struct tag){ 0 };
    if (*name && strchr("{#^/>!", *name))
        tag->kind = *name++;
    name += strspn(name, " ");

    const char *closer = tag->kind == '{' ? "}}}" : "}}";
    const char *end = strstr(name, closer);
    if (!end)
        return malformed(renderer, "a tag is not closed");
    renderer->at = end + strlen(closer);
    if (tag->kind == '!')
        return NULL;
    if (end - name >= NAME_SIZE)
        return malformed(renderer, "a name is too long");
    memcpy(tag->name, name, (size_t)(end - name));
    return NULL;
}

/* NOLINTBEGIN(misc-no-recursion): only as deep as our own templates nest. */

static const struct err *render_block(struct renderer *renderer, const char *section,
                                      const struct template_scope *scope);

static const struct err *render_section(struct renderer *renderer, const struct tag *tag,
                                        const struct template_scope *scope)
{
    json_object *value = scope ? look_up(scope, *tag) : NULL;
    size_t count = repetitions(value);
    const char *start = renderer->at;

    if (tag->kind == '^' || count == 0)
        return render_block(renderer, tag->name, tag->kind == '^' && count == 0 ? scope : NULL);
    for (size_t i = 0; i < count; i++) {
        struct template_scope inner = { value, scope };

        if (json_object_is_type(value, json_type_array))
            inner.value = json_object_array_get_idx(value, i);
        renderer->at = start;
        TRY(render_block(renderer, tag->name, &inner));
    }
    return NULL;
}

static const struct err *render_tag(struct renderer *renderer, const struct tag *tag,
                                    const struct template_scope *scope)
{
    struct buf *out = renderer->out;

    if (tag->kind == '#' || tag->kind == '^')
        return render_section(renderer, tag, scope);
    if (!scope || tag->kind == '!')
        return NULL;
    if (tag->kind == '>')
        return template_render(out, arena_printf(out->arena, "parts/%s", tag->name), scope);

    const char *text = json_object_get_string(look_up(scope, *tag));
    if (text && tag->kind == '{')
        buf_add_text(out, text);
    else if (text)
        add_escaped(out, text);
    return NULL;
}

/* Goes to the end of the section, or of the template if that is NULL. With no scope it only reads
 * past the text. */
static const struct err *render_block(struct renderer *renderer, const char *section,
                                      const struct template_scope *scope)
{
    for (;;) {
        const char *next = strstr(renderer->at, "{{");
        struct tag tag;

        if (scope)
            buf_add(renderer->out, renderer->at,
                    next ? (size_t)(next - renderer->at) : strlen(renderer->at));
        if (!next)
            return section ? malformed(renderer, "a section is not closed") : NULL;
        renderer->at = next;
        TRY(read_tag(renderer, &tag));
        if (tag.kind == '/')
            return text_equals(section, tag.name) ? NULL : malformed(renderer, "a stray end tag");
        TRY(render_tag(renderer, &tag, scope));
    }
}

const struct err *template_render(struct buf *out, const char *name,
                                  const struct template_scope *scope)
{
    const struct asset *file = asset_find(arena_printf(out->arena, "www/templates/%s.html", name));
    struct renderer renderer = { out, name, file ? file->data : NULL };

    return file ? render_block(&renderer, NULL, scope) : malformed(&renderer, "no such file");
}

/* NOLINTEND(misc-no-recursion) */

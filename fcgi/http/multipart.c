#include "http/multipart.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"

enum {
    BOUNDARY_MAX = 200
};

static const struct err *malformed(struct arena *arena, const char *cause)
{
    return err_new(arena, ERR_INVALID, "The multipart body is malformed: %s.", cause);
}

/* The value of `name` in a header such as: form-data; name="a;b"; filename=c. Browsers send a
 * quote inside a value as %22, and a backslash as itself. */
static const char *parameter(struct arena *arena, const char *header, const char *name)
{
    for (const char *at = strchr(header, ';'); at; at = strchr(at, ';')) {
        const char *key = at + 1 + strspn(at + 1, " \t");

        at = key + strcspn(key, "=;");
        if (*at != '=')
            continue;

        bool is_wanted =
            (size_t)(at - key) == strlen(name) && !strncasecmp(key, name, strlen(name));
        bool is_quoted = at[1] == '"';
        const char *value = at + 1 + is_quoted;
        at = value + strcspn(value, is_quoted ? "\"" : "; \t");
        if (is_wanted)
            return arena_strndup(arena, value, (size_t)(at - value));
    }
    return NULL;
}

static const char *find(const struct multipart *parts, const char *text)
{
    return memmem(parts->at, (size_t)(parts->end - parts->at), text, strlen(text));
}

static bool take(struct multipart *parts, const char *text)
{
    size_t length = strlen(text);

    if ((size_t)(parts->end - parts->at) < length || memcmp(parts->at, text, length) != 0)
        return false;
    parts->at += length;
    return true;
}

const struct err *multipart_open(struct arena *arena, const char *content_type, const char *body,
                                 size_t length, struct multipart *out)
{
    const char *boundary = parameter(arena, content_type, "boundary");

    if (text_is_empty(boundary) || strlen(boundary) > BOUNDARY_MAX)
        return malformed(arena, "Content-Type names no usable boundary");
    *out = (struct multipart){
        .arena = arena,
        .delimiter = arena_printf(arena, "\r\n--%s", boundary),
        .at = body,
        .end = body + length,
    };
    if (take(out, out->delimiter + strlen("\r\n")))
        return NULL;

    const char *after_preamble = find(out, out->delimiter);
    if (!after_preamble)
        return malformed(arena, "it does not hold the boundary that Content-Type names");
    out->at = after_preamble + strlen(out->delimiter);
    return NULL;
}

static const struct err *read_headers(struct multipart *parts, struct form_field *field)
{
    static const char disposition[] = "\r\nContent-Disposition:";
    const char *blank_line = find(parts, "\r\n\r\n");

    if (!blank_line)
        return malformed(parts->arena, "it ends before its closing boundary");

    char *headers = arena_strndup(parts->arena, parts->at, (size_t)(blank_line - parts->at));
    if (headers + (blank_line - parts->at) != strchr(headers, '\0'))
        return malformed(parts->arena, "a part's headers hold a NUL");
    parts->at = blank_line + strlen("\r\n\r\n");

    char *header = strcasestr(headers, disposition);
    if (header) {
        header += strlen(disposition);
        header[strcspn(header, "\r")] = '\0';
        field->name = parameter(parts->arena, header, "name");
        field->file_name = parameter(parts->arena, header, "filename");
    }
    return field->name ? NULL : malformed(parts->arena, "a part has no name");
}

const struct err *multipart_next(struct multipart *parts, struct form_field *field)
{
    *field = (struct form_field){ 0 };
    if (take(parts, "--"))
        return NULL;
    TRY(read_headers(parts, field));

    const char *end = find(parts, parts->delimiter);
    if (!end)
        return malformed(parts->arena, "it ends before its closing boundary");

    field->length = (size_t)(end - parts->at);
    field->value = arena_strndup(parts->arena, parts->at, field->length);
    parts->at = end + strlen(parts->delimiter);
    return NULL;
}

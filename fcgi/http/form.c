#include "http/form.h"

#include <string.h>
#include <strings.h>
#include <uriparser/Uri.h>

#include "base/text.h"
#include "http/multipart.h"

enum {
    NAME_MAX_BYTES = 200
};

static bool is_text(const char *text)
{
    return text_is_utf8(text, strlen(text));
}

static const struct err *check_name(struct arena *arena, const char *name)
{
    if (strlen(name) > NAME_MAX_BYTES)
        return err_new(arena, ERR_INVALID,
                       "A field's name is over %d bytes long. If the body is JSON, send "
                       "Content-Type: application/json.",
                       NAME_MAX_BYTES);
    return is_text(name) ? NULL : err_new(arena, ERR_INVALID, "A field's name is not valid UTF-8.");
}

static const struct err *refuse_value(struct arena *arena, const char *name, const char *cause)
{
    return err_in_field(arena, name,
                        err_new(arena, ERR_INVALID, "The field \"%s\" %s.", name, cause));
}

static const struct err *add_field(struct arena *arena, struct form *form, struct form_field field)
{
    TRY(check_name(arena, field.name));
    if (field.file_name) {
        if (!is_text(field.file_name))
            return refuse_value(arena, field.name, "has a file name that is not valid UTF-8");
    } else if (strlen(field.value) < field.length) {
        return refuse_value(arena, field.name, "holds a NUL character");
    } else if (!is_text(field.value)) {
        return refuse_value(arena, field.name, "is not valid UTF-8");
    }

    if (form->count == FORM_FIELDS_MAX)
        return err_new(arena, ERR_INVALID, "A form may have at most %d fields.", FORM_FIELDS_MAX);
    if (!form->fields)
        form->fields = ARENA_NEW(arena, struct form_field, FORM_FIELDS_MAX);
    form->fields[form->count++] = field;
    return NULL;
}

/* Decodes in place. liburiparser reports the length, which shows a %00 that would cut it short. */
static size_t decode(char *text)
{
    return (size_t)(uriUnescapeInPlaceExA(text, URI_TRUE, URI_BR_DONT_TOUCH) - text);
}

/* Split here, because uriDissectQueryMalloc would hide which field held a NUL, and would build
 * the whole list of a huge body before we could count it. */
static const struct err *add_encoded(struct arena *arena, struct form *form, const char *bytes,
                                     size_t length)
{
    if (memchr(bytes, '\0', length))
        return err_new(arena, ERR_INVALID, "The form holds a NUL character.");

    const struct err *refusal = NULL;
    char *rest = arena_strndup(arena, bytes, length);
    for (char *name; (name = strsep(&rest, "&"));) {
        char *value = strchrnul(name, '=');

        if (!*name)
            continue;
        if (*value)
            *value++ = '\0';

        size_t name_length = decode(name);
        if (strlen(name) < name_length)
            return err_new(arena, ERR_INVALID, "A field's name holds a NUL character.");

        /* Reads on past one bad field: a later one may name the format of the reply. */
        const struct err *err =
            add_field(arena, form,
                      (struct form_field){ .name = name, .value = value, .length = decode(value) });
        if (err && refusal)
            break;
        if (err)
            refusal = err;
    }
    return refusal;
}

static const struct err *add_parts(struct form *form, const struct request *request,
                                   const char *content_type)
{
    struct multipart parts;
    struct form_field field;

    TRY(multipart_open(request->arena, content_type, request->body, request->body_length, &parts));
    for (;;) {
        TRY(multipart_next(&parts, &field));
        if (!field.name)
            return NULL;
        TRY(add_field(request->arena, form, field));
    }
}

static bool is_type(const char *content_type, const char *type)
{
    return strcspn(content_type, "; \t") == strlen(type) &&
           strncasecmp(content_type, type, strlen(type)) == 0;
}

bool form_is_posted(const struct request *request)
{
    const char *type = request_variable(request, "CONTENT_TYPE");

    return !type || is_type(type, "application/x-www-form-urlencoded") ||
           is_type(type, "multipart/form-data");
}

const struct err *form_add_query(struct form *form, const struct request *request)
{
    return add_encoded(request->arena, form, request->query, strlen(request->query));
}

const struct err *form_add_body(struct form *form, const struct request *request)
{
    const char *type = request_variable(request, "CONTENT_TYPE");

    if (request->body_length == 0)
        return NULL;
    if (!form_is_posted(request))
        return err_new(request->arena, ERR_INVALID,
                       "This Content-Type is not taken. Send application/x-www-form-urlencoded or "
                       "multipart/form-data, or application/json to /v1/.");
    if (type && is_type(type, "multipart/form-data"))
        return add_parts(form, request, type);
    return add_encoded(request->arena, form, request->body, request->body_length);
}

const struct form_field *form_find(const struct form *form, const char *name)
{
    for (size_t i = form->count; i > 0; i--)
        if (strcmp(form->fields[i - 1].name, name) == 0)
            return &form->fields[i - 1];
    return NULL;
}

const char *form_value(const struct form *form, const char *name)
{
    const struct form_field *field = form_find(form, name);

    return field ? field->value : NULL;
}

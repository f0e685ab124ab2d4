#include "fuzz.h"
#include "http/form.h"

static const struct err *read_form(struct arena *arena, const char *type, const char *bytes,
                                   size_t length, struct form *form)
{
    char *variables[] = { arena_printf(arena, "CONTENT_TYPE=%s", type), NULL };
    struct request request = {
        .arena = arena, .variables = variables, .body = bytes, .body_length = length
    };

    *form = (struct form){ 0 };
    return form_add_body(form, &request);
}

/* Whatever is accepted is sound text, and survives being sent again. */
static void check(struct arena *arena, const char *type, const char *bytes, size_t length)
{
    struct form form;
    struct form again;
    const struct err *err = read_form(arena, type, bytes, length, &form);

    if (err) {
        assert(err->kind == ERR_INVALID && text_is_utf8(err->message, strlen(err->message)));
        return;
    }
    for (const struct form_field *field = form.fields; field && field < form.fields + form.count;
         field++) {
        assert(field->length <= length && field->value[field->length] == '\0');
        if (field->file_name)
            continue;
        assert(text_is_utf8(field->value, field->length));

        const char *encoded =
            arena_printf(arena, "%s=%s", text_percent_encode(arena, field->name, ""),
                         text_percent_encode(arena, field->value, ""));
        err = read_form(arena, "", encoded, strlen(encoded), &again);
        assert(!err && text_equals(form_value(&again, field->name), field->value));
    }
}

void fuzz_one(struct arena *arena, const char *bytes, size_t length)
{
    check(arena, "application/x-www-form-urlencoded", bytes, length);
    check(arena, "multipart/form-data; boundary=B", bytes, length);
    check(arena, arena_printf(arena, "multipart/form-data;%.40s", bytes), bytes, length);
}

#include "store/params.h"

#include "base/timestamp.h"

const char *param_int(struct arena *arena, int64_t number)
{
    enum {
        SIZE = sizeof "-9223372036854775808"
    };
    struct buf text = { arena, arena_alloc(arena, SIZE), 0, SIZE };

    buf_add_int(&text, number);
    return buf_text(&text);
}

const char *param_int_or_null(struct arena *arena, int64_t number)
{
    return number ? param_int(arena, number) : NULL;
}

const char *param_time(struct arena *arena, moment when)
{
    return when ? timestamp_format(arena, when) : NULL;
}

const char *param_bool(bool value)
{
    return value ? "true" : "false";
}

const char *param_bytes(struct arena *arena, const void *bytes, size_t length)
{
    return arena_printf(arena, "\\x%s", text_hex(arena, bytes, length));
}

const char *param_array(struct arena *arena, struct texts items)
{
    struct buf text = { .arena = arena };

    buf_add_char(&text, '{');
    for (size_t i = 0; i < items.count; i++) {
        buf_add_text(&text, i ? "," : "");
        if (!items.items[i]) {
            buf_add_text(&text, "NULL");
            continue;
        }
        buf_add_char(&text, '"');
        for (const char *c = items.items[i]; *c; c++) {
            if (*c == '"' || *c == '\\')
                buf_add_char(&text, '\\');
            buf_add_char(&text, *c);
        }
        buf_add_char(&text, '"');
    }
    buf_add_char(&text, '}');
    return buf_text(&text);
}

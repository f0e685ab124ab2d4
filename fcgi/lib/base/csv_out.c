#include "base/csv_out.h"

#include <csv.h>
#include <string.h>

/* Apostrophes before a formula count as part of it, so that taking one off is always right. */
static bool is_formula(const char *text)
{
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r\n", *text);
}

static void add_cell(struct buf *out, const char *text)
{
    size_t length = strlen(text);
    size_t room = 2 * length + 3;

    if (strspn(text, "0123456789") == length) {
        buf_add(out, text, length);
        return;
    }
    buf_reserve(out, room);
    char *cell = out->data + out->length;
    size_t shift = is_formula(text);

    out->length += shift + csv_write(cell + shift, room - shift, text, length);
    if (shift) {
        cell[0] = '"';
        cell[1] = '\'';
    }
}

void csv_out_row(struct buf *out, struct texts cells)
{
    for (size_t i = 0; i < cells.count; i++) {
        if (i)
            buf_add_char(out, ',');
        if (cells.items[i])
            add_cell(out, cells.items[i]);
    }
    buf_add_text(out, "\r\n");
}

const char *csv_out_original(const char *cell)
{
    return *cell == '\'' && is_formula(cell) ? cell + 1 : cell;
}

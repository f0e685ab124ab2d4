#include "store/rows.h"

#include <libpq-fe.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

struct rows {
    struct arena *arena;
    PGresult *result;
    int row, column_count;
    const char *names[];
};

static void clear(void *result)
{
    PQclear(result);
}

struct rows *rows_adopt(struct arena *arena, PGresult *result)
{
    int count = PQnfields(result);
    struct rows *rows = arena_alloc(arena, sizeof *rows + (size_t)count * sizeof *rows->names);

    arena_defer(arena, clear, result);
    *rows = (struct rows){ arena, result, -1, count };
    for (int i = 0; i < count; i++)
        rows->names[i] = PQfname(result, i);
    return rows;
}

bool rows_next(struct rows *rows)
{
    return ++rows->row < PQntuples(rows->result);
}

size_t rows_count(const struct rows *rows)
{
    return (size_t)PQntuples(rows->result);
}

/* PQfnumber would copy the name and lower its case on every call. */
static int column_number(const struct rows *row, const char *column)
{
    for (int i = 0; i < row->column_count; i++)
        if (*row->names[i] == *column && strcmp(row->names[i], column) == 0)
            return i;
    log_line("a query lacks the column %s", column);
    abort();
}

const uint8_t *row_bytes(const struct rows *row, const char *column, size_t *length)
{
    int number = column_number(row, column);

    *length = (size_t)PQgetlength(row->result, row->row, number);
    if (*length == 0 && PQgetisnull(row->result, row->row, number))
        return NULL;
    return (const uint8_t *)PQgetvalue(row->result, row->row, number);
}

const char *row_text(const struct rows *row, const char *column)
{
    size_t length;

    return (const char *)row_bytes(row, column, &length);
}

bool row_is_null(const struct rows *row, const char *column)
{
    return !row_text(row, column);
}

static int64_t big_endian(const uint8_t *bytes, size_t length)
{
    uint64_t number = length && *bytes & 0x80 ? UINT64_MAX : 0;

    for (size_t i = 0; i < length; i++)
        number = number << 8 | bytes[i];
    return (int64_t)number;
}

int64_t row_int(const struct rows *row, const char *column)
{
    size_t length;
    const uint8_t *bytes = row_bytes(row, column, &length);

    return bytes ? big_endian(bytes, length) : 0;
}

bool row_bool(const struct rows *row, const char *column)
{
    return row_int(row, column) != 0;
}

moment row_time(const struct rows *row, const char *column)
{
    size_t length;
    const uint8_t *bytes = row_bytes(row, column, &length);
    moment when = 0;

    /* Only 'infinity' overflows, and that is as good as no time. */
    return bytes && !__builtin_add_overflow(big_endian(bytes, length), POSTGRES_EPOCH, &when) ? when
                                                                                              : 0;
}

struct texts row_texts(const struct rows *row, const char *column)
{
    /* Five 32-bit words describe a one-dimensional array; each element has its length before it. */
    enum {
        WORD = 4,
        HEADER = 5 * WORD
    };
    struct texts texts = { 0 };
    size_t length;
    const uint8_t *bytes = row_bytes(row, column, &length);

    for (size_t at = HEADER; bytes && at + WORD <= length;) {
        int64_t size = big_endian(bytes + at, WORD);

        at += WORD;
        if (size < 0)
            continue;
        texts_add(row->arena, &texts,
                  arena_strndup(row->arena, (const char *)bytes + at, (size_t)size));
        at += (size_t)size;
    }
    return texts;
}

#include "store/copy.h"

#include <endian.h>
#include <string.h>

enum {
    SEND_AT = 32 * 1024,
    TEXT_OID = 25
};

static void put16(struct copy *copy, uint16_t number)
{
    number = htobe16(number);
    buf_add(&copy->pending, &number, sizeof number);
}

static void put32(struct copy *copy, size_t number)
{
    uint32_t word = htobe32((uint32_t)number);

    buf_add(&copy->pending, &word, sizeof word);
}

static const struct err *send_pending(struct copy *copy)
{
    size_t length = copy->pending.length;

    copy->pending.length = 0;
    return db_copy_send(copy->session, copy->pending.data, length);
}

const struct err *copy_begin(struct copy *copy, struct session *session, const struct query *query)
{
    static const char signature[] = "PGCOPY\n\377\r\n";

    TRY(db_copy_begin(session, query));
    *copy = (struct copy){ .session = session, .pending = { .arena = &copy->arena } };
    buf_add(&copy->pending, signature, sizeof signature);
    put32(copy, 0); /* flags */
    put32(copy, 0); /* the length of the header's extension */
    return NULL;
}

const struct err *copy_end(struct copy *copy, const struct err *outcome)
{
    put16(copy, UINT16_MAX);
    if (!outcome)
        outcome = send_pending(copy);
    arena_free(&copy->arena);
    if (!outcome)
        return db_copy_end(copy->session);
    session_hang_up(copy->session);
    return outcome;
}

const struct err *copy_row(struct copy *copy, uint16_t columns)
{
    if (copy->pending.length >= SEND_AT)
        TRY(send_pending(copy));
    put16(copy, columns);
    return NULL;
}

void copy_null(struct copy *copy)
{
    put32(copy, UINT32_MAX);
}

static void put_value(struct copy *copy, const void *bytes, size_t length)
{
    put32(copy, length);
    buf_add(&copy->pending, bytes, length);
}

void copy_text(struct copy *copy, const char *text)
{
    if (text)
        put_value(copy, text, strlen(text));
    else
        copy_null(copy);
}

void copy_bigint(struct copy *copy, int64_t number)
{
    uint64_t word = htobe64((uint64_t)number);

    put_value(copy, &word, sizeof word);
}

void copy_bool(struct copy *copy, bool value)
{
    put_value(copy, &(char){ value ? 1 : 0 }, 1);
}

void copy_time(struct copy *copy, moment when)
{
    if (when)
        copy_bigint(copy, when - POSTGRES_EPOCH);
    else
        copy_null(copy);
}

void copy_texts(struct copy *copy, struct texts texts)
{
    /* Dimensions, whether it has NULLs, the elements' type, their number, the first index. */
    const size_t header[] = { 1, 0, TEXT_OID, texts.count, 1 };
    size_t length = 4 * (COUNT(header) + texts.count);

    for (size_t i = 0; i < texts.count; i++)
        length += strlen(texts.items[i]);
    put32(copy, length);
    for (size_t i = 0; i < COUNT(header); i++)
        put32(copy, header[i]);
    for (size_t i = 0; i < texts.count; i++)
        copy_text(copy, texts.items[i]);
}

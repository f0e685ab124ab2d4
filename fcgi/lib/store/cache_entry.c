#include "store/cache_entry.h"

#include <string.h>

/* A checksum, then numbers in 7-bit groups and NUL-terminated texts. It is kept small so that a
 * million links fit the default cache_size. */

enum {
    HAS_PASSWORD = 1,
    FORWARD_QUERY = 2,
    BLOCKED = 4,
    DISABLED = 8
};

typedef uint32_t checksum;

static void put_number(struct buf *out, int64_t number)
{
    uint64_t rest = (uint64_t)number;

    for (; rest >= 0x80; rest >>= 7)
        buf_add_char(out, (char)(rest | 0x80));
    buf_add_char(out, (char)rest);
}

static int64_t take_number(const char **at)
{
    uint64_t number = 0;

    for (unsigned shift = 0;; shift += 7) {
        uint8_t group = (uint8_t) * (*at)++;

        number |= (uint64_t)(group & 0x7f) << shift;
        if (group < 0x80)
            return (int64_t)number;
    }
}

static void put_text(struct buf *out, const char *text)
{
    buf_add(out, text, strlen(text) + 1);
}

static const char *take_text(const char **at)
{
    const char *text = *at;

    *at += strlen(text) + 1;
    return *text ? text : NULL;
}

void cache_entry_encode(struct links family, int64_t turn, struct buf *out)
{
    checksum sum = 0;

    out->length = 0;
    buf_add(out, &sum, sizeof sum);
    put_number(out, turn);
    put_number(out, (int64_t)family.count);
    for (size_t i = 0; i < family.count; i++) {
        const struct link *link = &family.items[i];

        put_number(out, link->kind);
        put_number(out, link->has_password * HAS_PASSWORD | link->forward_query * FORWARD_QUERY |
                            link->blocked * BLOCKED | link->disabled * DISABLED);
        put_number(out, link->id);
        put_number(out, link->owner_id);
        put_number(out, link->starts_at);
        put_number(out, link->expires_at);
        put_number(out, link->used_up_at);
        put_number(out, link->max_clicks);
        put_text(out, link->code);
        put_text(out, link->long_url ? link->long_url : "");
    }
    sum = (checksum)text_hash(out->data + sizeof sum, out->length - sizeof sum);
    memcpy(out->data, &sum, sizeof sum);
}

bool cache_entry_decode(struct arena *arena, const char *fold, const void *bytes, size_t length,
                        struct links *family, int64_t *turn)
{
    checksum sum;

    if (length <= sizeof sum)
        return false;
    memcpy(&sum, bytes, sizeof sum);
    length -= sizeof sum;

    const char *at = arena_strndup(arena, (const char *)bytes + sizeof sum, length);
    if (sum != (checksum)text_hash(at, length))
        return false;

    *turn = take_number(&at);
    family->count = (size_t)take_number(&at);
    family->items = ARENA_NEW(arena, struct link, family->count);
    for (size_t i = 0; i < family->count; i++) {
        struct link *link = &family->items[i];

        link->fold = fold;
        link->kind = (enum code_kind)take_number(&at);
        int64_t flags = take_number(&at);
        link->has_password = flags & HAS_PASSWORD;
        link->forward_query = flags & FORWARD_QUERY;
        link->blocked = flags & BLOCKED;
        link->disabled = flags & DISABLED;
        link->id = take_number(&at);
        link->owner_id = take_number(&at);
        link->starts_at = take_number(&at);
        link->expires_at = take_number(&at);
        link->used_up_at = take_number(&at);
        link->max_clicks = take_number(&at);
        link->code = take_text(&at);
        link->long_url = take_text(&at);
    }
    return true;
}

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unistr.h>

#include "base/buf.h"

void texts_add(struct arena *arena, struct texts *list, const char *item)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if ((list->count & (list->count - 1)) == 0) {
        size_t size = list->count * sizeof *list->items;

        list->items = arena_grow(arena, list->items, size, size ? 2 * size : sizeof *list->items);
    }
    list->items[list->count++] = item;
}

bool texts_contain(struct texts list, const char *item)
{
    for (size_t i = 0; i < list.count; i++)
        if (strcmp(list.items[i], item) == 0)
            return true;
    return false;
}

static char *trim(struct arena *arena, const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return arena_strndup(arena, start, (size_t)(end - start));
}

char *text_trim(struct arena *arena, const char *text)
{
    return trim(arena, text, text + strlen(text));
}

struct texts text_split(struct arena *arena, const char *text, const char *separators)
{
    struct texts parts = { 0 };

    while (*text) {
        const char *end = text + strcspn(text, separators);
        const char *part = trim(arena, text, end);

        if (*part)
            texts_add(arena, &parts, part);
        text = *end ? end + 1 : end;
    }
    return parts;
}

char *text_join(struct arena *arena, struct texts list, const char *separator)
{
    struct buf joined = { .arena = arena };

    for (size_t i = 0; i < list.count; i++) {
        buf_add_text(&joined, i ? separator : "");
        buf_add_text(&joined, list.items[i]);
    }
    return buf_text(&joined);
}

char *text_lower(struct arena *arena, const char *text)
{
    const uint8_t *in = (const uint8_t *)text;
    /* A two-byte capital can have a three-byte small letter. */
    uint8_t *lowered = arena_alloc(arena, strlen(text) * 3 / 2 + 1);
    uint8_t *out = lowered;

    while (*in) {
        ucs4_t c;

        if (*in < 0x80) {
            *out++ = (uint8_t)tolower(*in++);
            continue;
        }
        in += u8_strmbtouc(&c, in);
        /* By way of the capital, so that both Greek sigmas meet. */
        out += u8_uctomb(out, uc_tolower(uc_toupper(c)), 4);
    }
    return (char *)lowered;
}

bool text_is_utf8(const char *bytes, size_t length)
{
    return !memchr(bytes, '\0', length) && !u8_check((const uint8_t *)bytes, length);
}

bool text_has_control(const char *text)
{
    for (; *text; text++)
        if (char_is_control(*text))
            return true;
    return false;
}

size_t text_characters(const char *text)
{
    return u8_mbsnlen((const uint8_t *)text, strlen(text));
}

bool text_equals(const char *text, const char *other)
{
    return text && other && strcmp(text, other) == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);

    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_to_int(const char *text, int64_t min, int64_t max, int64_t *number)
{
    char *end;

    if (!isdigit((unsigned char)text[*text == '-']))
        return false;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return !errno && !*end && *number >= min && *number <= max;
}

char *text_percent_encode(struct arena *arena, const char *text, const char *keep)
{
    static const char digits[] = "0123456789ABCDEF";
    char *encoded = arena_alloc(arena, 3 * strlen(text) + 1);

    for (char *out = encoded; *text; text++) {
        unsigned char c = (unsigned char)*text;

        if (isalnum(c) || strchr("-._~", c) || strchr(keep, c)) {
            *out++ = *text;
        } else {
            *out++ = '%';
            *out++ = digits[c >> 4];
            *out++ = digits[c & 15];
        }
    }
    return encoded;
}

char *text_percent_decode(struct arena *arena, const char *bytes, size_t length,
                          size_t *decoded_length)
{
    unsigned char *decoded = arena_alloc(arena, length + 1);
    size_t used = 0;

    for (size_t i = 0; i < length; i++, used++) {
        if (bytes[i] == '%' && length - i > 2 &&
            sodium_hex2bin(decoded + used, 1, bytes + i + 1, 2, NULL, NULL, NULL) == 0)
            i += 2;
        else
            decoded[used] = (unsigned char)bytes[i];
    }
    *decoded_length = used;
    return (char *)decoded;
}

char *text_hex(struct arena *arena, const void *bytes, size_t length)
{
    return sodium_bin2hex(arena_alloc(arena, 2 * length + 1), 2 * length + 1, bytes, length);
}

uint64_t text_hash(const void *bytes, size_t length)
{
    static const unsigned char key[crypto_shorthash_KEYBYTES];
    uint64_t hash;

    crypto_shorthash((unsigned char *)&hash, bytes, length, key);
    return hash;
}

size_t text_mark_length(const char *text)
{
    return text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

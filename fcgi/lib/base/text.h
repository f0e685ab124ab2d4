/* Small things done to strings. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

struct texts {
    const char **items;
    size_t count;
};

/* Only for a list that began zeroed and has grown by this function alone. */
void texts_add(struct arena *arena, struct texts *list, const char *item);
bool texts_contain(struct texts list, const char *item);

/* The trimmed, non-empty parts of text between any of the separators. */
struct texts text_split(struct arena *arena, const char *text, const char *separators);
char *text_join(struct arena *arena, struct texts list, const char *separator);
char *text_trim(struct arena *arena, const char *text);

/* Lower case in any script, a character for a character. The text must be UTF-8. */
char *text_lower(struct arena *arena, const char *text);

/* Well-formed UTF-8 with no NUL: what PostgreSQL takes as text. */
bool text_is_utf8(const char *bytes, size_t length);
bool text_has_control(const char *text);
size_t text_characters(const char *text);

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Of the byte order mark that Windows programs begin a file with, or 0. */
size_t text_mark_length(const char *text);

/* These three take NULL, which equals and starts with nothing. */
static inline bool text_is_empty(const char *text)
{
    return !text || !*text;
}
bool text_equals(const char *text, const char *other);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* Reads a whole text of decimal digits that lies in min..max. */
bool text_to_int(const char *text, int64_t min, int64_t max, int64_t *number);

/* Escapes all but A-Z a-z 0-9 - . _ ~ and the characters in `keep`. */
char *text_percent_encode(struct arena *arena, const char *text, const char *keep);

/* A stray % stays as it is. The result may hold NULs, hence its length. */
char *text_percent_decode(struct arena *arena, const char *bytes, size_t length,
                          size_t *decoded_length);

char *text_hex(struct arena *arena, const void *bytes, size_t length);

/* A fast hash with no secret: for checksums and tables. */
uint64_t text_hash(const void *bytes, size_t length);

static inline bool char_is_control(char c)
{
    return (unsigned char)c < ' ' || c == '\x7f';
}

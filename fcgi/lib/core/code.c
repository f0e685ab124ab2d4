#include "core/code.h"

#include <endian.h>
#include <sodium.h>
#include <string.h>

#include "base/text.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NON_CAPITALS "0123456789abcdefghijklmnopqrstuvwxyz"
#define BASE62 NON_CAPITALS CAPITALS

enum {
    FEISTEL_ROUNDS = 10,
    ALIAS_MIN = 4,
    ALIAS_MAX = 30
};

/* Printed codes depend on every step of this file's first half: none may ever change. */
static uint64_t feistel(const uint8_t *key, unsigned half_bits, uint64_t number)
{
    uint64_t mask = (UINT64_C(1) << half_bits) - 1;
    uint64_t left = number >> half_bits;
    uint64_t right = number & mask;

    for (uint64_t round = 0; round < FEISTEL_ROUNDS; round++) {
        uint64_t input = htole64(round << 56 | right);
        uint64_t hash;

        crypto_shorthash_siphash24((uint8_t *)&hash, (const uint8_t *)&input, sizeof input, key);
        uint64_t mixed = left ^ (le64toh(hash) & mask);
        left = right;
        right = mixed;
    }
    return left << half_bits | right;
}

uint64_t code_permute(const uint8_t key[static CODE_KEY_SIZE], uint64_t size, uint64_t number)
{
    unsigned half_bits = 1;

    while ((size - 1) >> half_bits >> half_bits)
        half_bits++;
    /* The network permutes a power of four. Walking its cycle leads back into the range. */
    do
        number = feistel(key, half_bits, number);
    while (number >= size);
    return number;
}

char *code_generate(struct arena *arena, const uint8_t key[static CODE_KEY_SIZE], int64_t id)
{
    uint64_t rank = code_permute(key, CODE_SPACE, (uint64_t)id);
    char *code = arena_alloc(arena, CODE_GENERATED_LENGTH + 1);
    size_t first_capital = 0;

    /* Codes are ranked by where their first capital stands; `group` counts those that share it. */
    for (uint64_t group = 26 * UINT64_C(56800235584) /* 62^6 */; rank >= group; first_capital++) {
        rank -= group;
        group = group / 62 * 36;
    }
    for (size_t i = 0; i < CODE_GENERATED_LENGTH; i++) {
        const char *digits = i < first_capital   ? NON_CAPITALS
                             : i > first_capital ? BASE62
                                                 : CAPITALS;

        code[i] = digits[rank % strlen(digits)];
        rank /= strlen(digits);
    }
    return code;
}

bool code_looks_generated(const char *code)
{
    return strlen(code) == CODE_GENERATED_LENGTH && strspn(code, BASE62) == CODE_GENERATED_LENGTH &&
           strpbrk(code, CAPITALS);
}

const struct err *code_from_alias(struct arena *arena, const char *alias, const char **code)
{
    size_t length = strlen(alias);

    if (strspn(alias, BASE62 "_-") != length)
        return err_new(arena, ERR_INVALID,
                       "An alias can hold only the letters A to Z, digits, _ and -.");
    if (length < ALIAS_MIN || length > ALIAS_MAX)
        return err_new(arena, ERR_INVALID, "An alias must be %d to %d characters long.", ALIAS_MIN,
                       ALIAS_MAX);
    *code = code_looks_generated(alias) ? text_lower(arena, alias) : alias;
    return NULL;
}

bool code_is_possible(const char *bytes, size_t length)
{
    if (length == 0 || length > CODE_MAX)
        return false;
    for (size_t i = 0; i < length; i++)
        if (char_is_control(bytes[i]))
            return false;
    return text_is_utf8(bytes, length);
}

static bool is_hidden_by_a_route(struct arena *arena, const char *code)
{
    static const char *files[] = { "favicon.ico", "robots.txt", "yourls-api.php" };
    const char *segments = arena_printf(arena, "/%s/", code);

    /* Browsers and web servers rewrite paths with dot segments and empty ones. */
    return text_starts_with(code, "-/") || text_starts_with(code, "v1/") ||
           text_ends_with(code, "+") ||
           texts_contain((struct texts){ files, COUNT(files) }, code) || strstr(segments, "/./") ||
           strstr(segments, "/../") || *code == '/' || strstr(code, "//");
}

const struct err *code_check_imported(struct arena *arena, const char *code)
{
    if (!code_is_possible(code, strlen(code)))
        return err_new(arena, ERR_INVALID,
                       "A code must be 1 to %d bytes of UTF-8, with no control character.",
                       CODE_MAX);
    if (is_hidden_by_a_route(arena, code))
        return err_new(arena, ERR_INVALID,
                       "The code \"%s\" could never be opened: that address is reserved for one of "
                       "terse's own routes, or rewritten by browsers.",
                       code);
    return NULL;
}

size_t code_stem_length(const char *code)
{
    static const char *const wide_marks[] = {
        "…", "”", "’", "»", "。", "，", "、", "！", "？", "）"
    };
    size_t length = strlen(code);

    for (;;) {
        size_t mark = length && strchr("/.,;:!?)]}>'\"* ", code[length - 1]) ? 1 : 0;

        for (size_t i = 0; length && code[length - 1] & 0x80 && i < COUNT(wide_marks); i++) {
            size_t size = strlen(wide_marks[i]);

            if (size <= length && memcmp(code + length - size, wide_marks[i], size) == 0)
                mark = size;
        }
        if (mark == 0 || mark == length)
            return length;
        length -= mark;
    }
}

char *code_fold(struct arena *arena, const char *code)
{
    char *fold = text_lower(arena, code);

    fold[code_stem_length(fold)] = '\0';
    return fold;
}

char *code_short_url(struct arena *arena, const char *base_url, const char *code)
{
    return arena_printf(arena, "%s/%s", base_url, text_percent_encode(arena, code, "/"));
}

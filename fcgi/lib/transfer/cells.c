#include "transfer/cells.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

static const char digits[] = "0123456789";

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

static const char *normalize(struct arena *arena, uninorm_t form, const char *text)
{
    size_t length;

    if (is_ascii(text))
        return text;
    uint8_t *normal = u8_normalize(form, (const uint8_t *)text, strlen(text), NULL, &length);
    if (normal)
        text = arena_strndup(arena, (const char *)normal, length);
    free(normal);
    return text;
}

const char *cells_trim(struct arena *arena, const char *text)
{
    const uint8_t *start = (const uint8_t *)text;
    const uint8_t *end = start + strlen(text);
    const uint8_t *step;
    ucs4_t c;

    while ((step = u8_next(&c, start)) && uc_is_property_white_space(c))
        start = step;
    while ((step = u8_prev(&c, end, start)) && uc_is_property_white_space(c))
        end = step;
    return *end ? arena_strndup(arena, (const char *)start, (size_t)(end - start))
                : (const char *)start;
}

const char *cells_one_line(struct arena *arena, const char *text)
{
    if (text_has_control(text)) {
        char *spaced = arena_strdup(arena, text);

        for (char *c = spaced; *c; c++)
            if (char_is_control(*c))
                *c = '\n';
        text = text_join(arena, text_split(arena, spaced, "\n"), " ");
    }
    return normalize(arena, UNINORM_NFC, text);
}

const char *cells_plain(struct arena *arena, const char *text)
{
    return normalize(arena, UNINORM_NFKC, text);
}

const char *cells_cut(struct arena *arena, const char *text, size_t characters)
{
    const char *end = text;

    if (strlen(text) <= characters)
        return text;
    for (; *end && characters; characters--)
        end += u8_strmblen((const uint8_t *)end);
    return *end ? arena_strndup(arena, text, (size_t)(end - text)) : text;
}

bool cells_is_spoiled(const char *text)
{
    size_t mantissa = strspn(text, "0123456789.,");

    if (*text == '#')
        return cells_is_one_of(text, "#DIV/0! #ERROR! #N/A #NAME? #NULL! #NUM! #REF! #VALUE!");
    return mantissa && text_starts_with(text + mantissa, "E+") &&
           text_to_int(text + mantissa + 2, 0, INT64_MAX, &(int64_t){ 0 });
}

bool cells_is_one_of(const char *text, const char *words)
{
    size_t length = strlen(text);

    while (*words) {
        size_t word_length = strcspn(words, " ");

        if (word_length == length && strncasecmp(text, words, length) == 0)
            return true;
        words += word_length + (words[word_length] == ' ');
    }
    return false;
}

/* Leaves only digits, a point and an exponent, for strtod. */
static char *without_grouping(struct arena *arena, const char *text)
{
    size_t lead = strspn(text, digits);
    char mark = text[lead];
    char *bare = arena_strdup(arena, text);
    char *end = bare + lead;

    text += lead;
    if (lead >= 1 && lead <= 3 && *bare != '0' && mark && strchr(",. '", mark) &&
        !strpbrk(text, "eE"))
        for (; *text == mark && strspn(text + 1, digits) == 3; text += 4)
            end = mempcpy(end, text + 1, 3);
    memcpy(end, text, strlen(text) + 1);
    if (*end == ',')
        *end = '.';
    return bare;
}

const struct err *cells_read_count(struct arena *arena, const char *what, const char *text,
                                   char decimal_mark, int64_t *out)
{
    *out = 0;
    if (!text || text_to_int(text, 0, CELL_COUNT_MAX, out))
        return NULL;

    const char *plain = cells_plain(arena, text);
    size_t lead = strspn(plain, digits);
    if (lead && lead <= 3 && *plain != '0' && plain[lead] == decimal_mark &&
        strcmp(plain + lead + 1, "000") == 0)
        return err_new(arena, ERR_INVALID,
                       "The %s \"%s\" is ambiguous. Write it as %.*s or as %.*s000.", what, text,
                       (int)lead, plain, (int)lead, plain);

    char *end;
    const char *bare = without_grouping(arena, plain);
    double number = strtod(bare, &end);
    if (!lead || *end || strpbrk(bare, "xX") || number > (double)CELL_COUNT_MAX ||
        number != (double)(int64_t)number)
        return err_new(arena, ERR_INVALID,
                       "The %s \"%s\" is not a whole number of up to 15 digits.", what, text);
    *out = (int64_t)number;
    return NULL;
}

bool cells_is_yes(const char *text)
{
    return cells_is_one_of(text, "true t yes y on 1 x");
}

bool cells_is_no(const char *text)
{
    return cells_is_one_of(text, "false f no n off 0");
}

const struct err *cells_read_truth(struct arena *arena, const char *what, const char *text,
                                   bool *out)
{
    *out = text && cells_is_yes(text);
    if (text && !*out && !cells_is_no(text))
        return err_new(arena, ERR_INVALID, "\"%s\" must be true or false, not \"%s\".", what, text);
    return NULL;
}

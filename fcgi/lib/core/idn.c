#include "core/idn.h"

#include <ctype.h>
#include <idn2.h>
#include <string.h>
#include <strings.h>
#include <unictype.h>
#include <unistr.h>

#include "base/buf.h"

#define ACE_PREFIX "xn--"
#define UTF8(text) ((const uint8_t *)(text))

/* Far more than any label that shrinks to DNS's 63 bytes; normalising takes quadratic time. */
enum {
    LABEL_INPUT_MAX = 1000
};

static bool is_ascii(const char *text)
{
    while (*text && isascii(*text))
        text++;
    return !*text;
}

static bool is_encoded(const char *label)
{
    return strncasecmp(label, ACE_PREFIX, strlen(ACE_PREFIX)) == 0;
}

/* Transitional processing turns four characters into others, and so into another host, and it does
 * not check the rules for right-to-left text, which the symbols from U+2135 on become. */
static bool is_safe_in_transition(const char *label)
{
    ucs4_t c;

    for (const uint8_t *at = UTF8(label); (at = u8_next(&c, at));) {
        int direction = uc_bidi_class(c);

        if (direction == UC_BIDI_R || direction == UC_BIDI_AL || direction == UC_BIDI_AN)
            return false;
    }
    return !u8_strpbrk(UTF8(label), UTF8("\u00df\u03c2\u200c\u200d\u2135\u2136\u2137\u2138"));
}

static int convert(struct arena *arena, const char *label, char **ascii)
{
    char *converted;
    int status = idn2_to_ascii_8z(label, &converted, IDN2_NONTRANSITIONAL);

    /* Browsers take symbols and emoji, which libidn2 allows only in its transitional mode. */
    if (status == IDN2_DISALLOWED && is_safe_in_transition(label))
        status = idn2_to_ascii_8z(label, &converted, IDN2_TRANSITIONAL);
    if (status == IDN2_OK) {
        *ascii = arena_strdup(arena, converted);
        idn2_free(converted);
    }
    return status;
}

static size_t replace(char *text, char from, char to)
{
    size_t count = 0;

    for (; (text = strchr(text, from)); count++)
        *text = to;
    return count;
}

/* Browsers allow a hyphen anywhere. Punycode only copies ASCII characters, so another can stand in
 * for the hyphens while libidn2 looks. */
static bool convert_past_hyphens(struct arena *arena, char *label, char **ascii)
{
    size_t hyphens = replace(label, '-', '_');

    return convert(arena, label, ascii) == IDN2_OK && replace(*ascii, '_', '-') == hyphens;
}

static const char *add_label(struct buf *name, char *label)
{
    char *ascii = label;

    if (strlen(label) > LABEL_INPUT_MAX)
        return idn2_strerror(IDN2_TOO_BIG_LABEL);
    /* libidn2's tables still map the capital sharp s to "ss", where browsers give the small one. */
    for (char *at = label; (at = strstr(at, "\u1e9e"));)
        memmove(mempcpy(at, "\u00df", 2), at + 3, strlen(at + 3) + 1);

    /* It would also refuse plain ASCII labels that browsers take, such as r3---x. */
    int status =
        is_ascii(label) && !is_encoded(label) ? IDN2_OK : convert(name->arena, label, &ascii);
    if ((status == IDN2_HYPHEN_STARTEND || status == IDN2_2HYPHEN) && !is_encoded(label) &&
        convert_past_hyphens(name->arena, label, &ascii))
        status = IDN2_OK;
    if (status != IDN2_OK)
        return idn2_strerror(status);
    buf_add_text(name, ascii);
    return NULL;
}

const char *idn_to_ascii(struct arena *arena, const char *name, const char **ascii)
{
    struct buf converted = { .arena = arena };

    *ascii = name;
    if (is_ascii(name))
        return NULL;
    while (*name) {
        size_t length = u8_strcspn(UTF8(name), UTF8(".\u3002\uff0e\uff61"));
        const char *cause = add_label(&converted, arena_strndup(arena, name, length));

        if (cause)
            return cause;
        name += length;
        if (*name) {
            buf_add_char(&converted, '.');
            name += u8_strmblen(UTF8(name));
        }
    }
    *ascii = buf_text(&converted);
    return NULL;
}

#include "transfer/backslashes.h"

#include <string.h>

/* What may follow a backslash, and what the two mean. */
static const char written[] = "nt0\\\n\t\",;";
static const char meant[] = "\n\t\0\\\n\t\",;";

enum {
    FIRST_STAND_IN = 0xF5 /* no byte from here on is in UTF-8 */
};

static bool is_escape(const char *line, const char *after)
{
    /* Only the client writes \n and \t, and only between tabs. */
    if (*after == 'n' || *after == 't')
        return strchr(line, '\t') != NULL;
    /* In proper CSV, \""a and \","a have a quote that MySQL would have escaped too. */
    if (*after == '"') {
        const char *next = after + 1 + (after[1] == ',' || after[1] == ';');

        return *next != '"' || strchr(",;\t\n", next[1]);
    }
    return *after && strchr(written, *after);
}

bool backslashes_are_escapes(struct input *input)
{
    bool has_escape = false;

    input_seek(input, (struct input_place){ 0 });
    while (input_next(input))
        for (const char *at = input->text; (at = strchr(at, '\\')); at += 2) {
            if (at[1] == 'N' && strchr("\",;\t\n", at[2]))
                continue;
            if (!is_escape(input->text, at + 1))
                return false;
            has_escape = true;
        }
    return has_escape;
}

bool backslashes_hide(struct input *input)
{
    const size_t length = input->length;
    char *text = input->text;
    size_t kept = 0;

    for (size_t i = 0; i < length; i++) {
        const char *escape = text[i] == '\\' && text[i + 1] ? strchr(written, text[i + 1]) : NULL;

        if (escape)
            text[++i] = (char)(FIRST_STAND_IN + (escape - written));
        text[kept++] = text[i];
    }
    text[kept] = '\0';
    input->length = kept;
    return kept < length;
}

void backslashes_reveal(char *cell, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)cell[i] >= FIRST_STAND_IN)
            cell[i] = meant[(unsigned char)cell[i] - FIRST_STAND_IN];
}

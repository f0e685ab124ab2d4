#include "transfer/input.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
    CHUNK_SIZE = 32 * 1024
};

struct decoder {
    struct input *input;
    const char *encoding;
    iconv_t iconv;
    int64_t line, line_length;
    bool after_return;
};

static void close_input(void *object)
{
    struct input *input = object;

    fclose(input->file);
    free(input->text);
}

/* Writes the text with every kind of line end as \n. */
static void keep(struct decoder *decoder, char *text, size_t length)
{
    size_t kept = 0;

    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        bool is_second_half = c == '\n' && decoder->after_return;

        decoder->after_return = c == '\r';
        if (is_second_half)
            continue;
        if (++decoder->line_length > decoder->input->longest_line)
            decoder->input->longest_line = decoder->line_length;
        if (c == '\r' || c == '\n') {
            c = '\n';
            decoder->line++;
            decoder->line_length = 0;
        }
        text[kept++] = c;
    }
    decoder->input->size += (int64_t)fwrite(text, 1, kept, decoder->input->file);
}

static const struct err *undecodable(struct arena *arena, const struct decoder *decoder)
{
    return err_new(arena, ERR_INVALID,
                   "Line %" PRId64 " is not %s text. Name the file's encoding with --encoding, "
                   "such as WINDOWS-1252 or UTF-16, or save it as CSV in UTF-8.",
                   decoder->line, decoder->encoding);
}

static const struct err *decode(struct arena *arena, struct decoder *decoder, FILE *from)
{
    char raw[CHUNK_SIZE];
    char decoded[CHUNK_SIZE];
    size_t left = 0;

    for (size_t got; (got = fread(raw + left, 1, sizeof raw - left, from)) > 0;) {
        char *next = raw;
        int fault;

        left += got;
        do {
            char *end = decoded;
            size_t room = sizeof decoded;

            fault = iconv(decoder->iconv, &next, &left, &end, &room) == (size_t)-1 ? errno : 0;
            keep(decoder, decoded, sizeof decoded - room);
        } while (fault == E2BIG);
        if (fault == EILSEQ)
            return undecodable(arena, decoder);
        memmove(raw, next, left);
    }
    if (ferror(from))
        return err_system(arena, "read", "the file");
    if (left)
        return undecodable(arena, decoder);

    /* Some encodings hold a letter back until they know that no accent follows. */
    char *end = decoded;
    iconv(decoder->iconv, NULL, NULL, &end, &(size_t){ sizeof decoded });
    keep(decoder, decoded, (size_t)(end - decoded));
    if (decoder->line_length)
        keep(decoder, (char[]){ '\n' }, 1);
    return NULL;
}

const struct err *input_open(struct arena *arena, FILE *from, const char *encoding,
                             struct input **out)
{
    struct input *input = *out = ARENA_NEW(arena, struct input, 1);
    struct decoder decoder = { .input = input,
                               .encoding = encoding ? encoding : "UTF-8",
                               .line = 1 };

    input->file = tmpfile();
    if (!input->file)
        return err_system(arena, "make", "a temporary file");
    arena_defer(arena, close_input, input);

    decoder.iconv = iconv_open("UTF-8", decoder.encoding);
    if ((intptr_t)decoder.iconv == -1)
        return err_new(arena, ERR_USAGE, "There is no encoding \"%s\". `iconv -l` lists them.",
                       decoder.encoding);
    const struct err *err = decode(arena, &decoder, from);
    iconv_close(decoder.iconv);
    TRY(err);

    if (fflush(input->file) != 0 || ferror(input->file))
        return err_system(arena, "write", "a temporary file");
    input_seek(input, (struct input_place){ 0 });
    return NULL;
}

bool input_next(struct input *input)
{
    ssize_t length = getline(&input->text, &input->capacity, input->file);

    if (length <= 0)
        return false;
    input->length = (size_t)length;
    input->place.offset += length;
    input->place.line++;
    /* On any line, because files get joined. */
    size_t mark_length = text_mark_length(input->text);
    if (mark_length) {
        input->length -= mark_length;
        memmove(input->text, input->text + mark_length, input->length + 1);
    }
    return true;
}

int input_byte(struct input *input)
{
    int c = getc_unlocked(input->file);

    input->place.offset += c != EOF;
    input->place.line += c == '\n';
    return c;
}

int input_peek(struct input *input)
{
    return ungetc(getc_unlocked(input->file), input->file);
}

void input_seek(struct input *input, struct input_place place)
{
    fseeko(input->file, place.offset, SEEK_SET);
    input->place = place;
}

const struct err *input_check(struct arena *arena, const struct input *input)
{
    return input->place.offset == input->size ? NULL
                                              : err_system(arena, "read", "a temporary file");
}

#include "edge_log.h"

#include <inttypes.h>
#include <string.h>

#include "base/log.h"
#include "base/text.h"

#define GZIP_MAGIC "\x1f\x8b"

enum {
    REPORTS_MAX = 10
};

/* Gives the length, which is EDGE_LINE_MAX for one too long. NULs are dropped: a log that was
 * truncated under its writer begins with them. */
static size_t read_text(struct edge_log *log)
{
    size_t length = 0;
    int c;

    while ((c = getc_unlocked(log->file)) != EOF && c != '\n' && c != '\r')
        if (c != '\0' && length < EDGE_LINE_MAX && (length > 0 || (c != ' ' && c != '\t')))
            log->text[length++] = (char)c;
    if (c == '\r' && (c = getc_unlocked(log->file)) != '\n')
        ungetc(c, log->file);
    while (length > 0 && length < EDGE_LINE_MAX && strchr(" \t", log->text[length - 1]))
        length--;
    log->text[length] = '\0';

    size_t mark = ++log->line_number == 1 ? text_mark_length(log->text) : 0;
    if (mark) {
        length -= mark;
        memmove(log->text, log->text + mark, length + 1);
    }
    return length;
}

static bool is_method(const char *text)
{
    return *text && text[strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-")] == '\0';
}

static const struct err *parse(struct edge_log *log, struct arena *arena, size_t length,
                               struct edge_line *out)
{
    if (length == EDGE_LINE_MAX)
        return err_new(arena, ERR_INVALID, "it is over %d bytes long", EDGE_LINE_MAX - 1);
    TRY(edge_line_parse(arena, log->text, out));
    if (out->at <= 0)
        return err_new(arena, ERR_INVALID, "its time is not after 1970");
    /* A visitor may send any method, but is not redirected then. */
    if (out->status == 302 && !is_method(out->method))
        return err_new(arena, ERR_INVALID, "its method is not a word in capitals, such as GET");
    /* Were half a line counted, the log would be a new one once that line is whole. */
    if (feof_unlocked(log->file) && log->understood > 0 &&
        (out->may_be_cut || out->extra_fields < log->extra_fields))
        return err_new(arena, ERR_INVALID, "it is still being written");
    return NULL;
}

static void skip(struct edge_log *log, const char *why)
{
    if (feof_unlocked(log->file) && log->understood > 0)
        return;
    if (++log->skipped <= REPORTS_MAX)
        log_line("%s:%" PRId64 ": skipped: %s", log->name, log->line_number, why);
}

const struct err *edge_log_next(struct edge_log *log, struct arena *arena, struct edge_line *out)
{
    const struct arena mark = *arena;

    while (!feof_unlocked(log->file)) {
        size_t length = read_text(log);

        if (ferror_unlocked(log->file))
            return err_system(arena, "read", log->name);
        if (log->line_number == 1 && text_starts_with(log->text, GZIP_MAGIC))
            return err_new(arena, ERR_INVALID,
                           "%s is compressed. Feed it with: zcat FILE | terse ingest -", log->name);
        if (log->line_number == 1 &&
            (text_equals(log->text, "[") || text_starts_with(log->text, "[{")))
            return err_new(arena, ERR_INVALID,
                           "%s is one JSON array. Feed it with: jq -c '.[]' FILE | terse ingest -",
                           log->name);
        if (length == 0)
            continue;

        const struct err *fault = parse(log, arena, length, out);

        if (!fault) {
            log->understood++;
            log->extra_fields = out->extra_fields;
            return NULL;
        }
        skip(log, fault->message);
        arena_rewind(arena, mark);
    }
    log->has_ended = true;
    if (log->understood == 0 && log->skipped > 0)
        return err_new(arena, ERR_INVALID,
                       "No line of %s could be read as varnishncsa's combined format or as "
                       "Cloudflare's JSON lines.",
                       log->name);
    return NULL;
}

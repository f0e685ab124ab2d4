#include "edge_line.h"

#include <string.h>

#include "base/json.h"
#include "base/timestamp.h"
#include "core/agent.h"

#define BLANKS " \t"

static const struct err not_a_log = {
    .kind = ERR_INVALID,
    .message = "it is neither in the combined format nor a JSON object",
};

static enum edge_mark mark_of(const char *cache_control)
{
    return strstr(cache_control, "s-maxage=") ? MARK_CACHEABLE : MARK_NOT_CACHEABLE;
}

/* Cuts the field in quotes at the cursor, and steps over it. Escapes stay as they are: none can be
 * part of a short URL or of a referrer's host. */
static char *take_quoted(char **cursor)
{
    char *field = *cursor + strspn(*cursor, BLANKS);

    if (*field++ != '"')
        return NULL;
    for (char *at = field; (at = strpbrk(at, "\\\"")) && (*at == '"' || at[1]); at += 2) {
        if (*at == '"') {
            *at = '\0';
            *cursor = at + 1;
            return field;
        }
    }
    return NULL;
}

static char *take_word(char **cursor)
{
    *cursor += strspn(*cursor, BLANKS);

    char *word = *cursor;

    *cursor += strcspn(word, BLANKS);
    if (**cursor)
        *(*cursor)++ = '\0';
    return word;
}

/* 02/Jan/2027:18:40:00 +0100 */
static bool parse_combined_time(const char *text, moment *out)
{
    struct tm time = { 0 };
    const char *end = strptime(text, "%d/%b/%Y:%H:%M:%S %z", &time);
    const long offset = time.tm_gmtoff;
    const int day = time.tm_mday;

    *out = (timegm(&time) - offset) * SECOND;
    return end && *end == '\0' && time.tm_mday == day;
}

/* varnishncsa writes the Host header into the target: GET http://sho.rt/abcd HTTP/1.1 */
static void read_request(struct arena *arena, char *request, struct edge_line *out)
{
    out->method = take_word(&request);
    out->target = take_word(&request);
    if (text_starts_with(out->target, "http://") || text_starts_with(out->target, "https://")) {
        const char *host = strstr(out->target, "://") + 3;

        out->target = strchrnul(host, '/');
        out->host = arena_strndup(arena, host, (size_t)(out->target - host));
    }
}

/* The labelled fields of docs/examples/varnishncsa.format. Others are passed over. */
static bool read_extra_fields(char *cursor, struct edge_line *out)
{
    for (; *(cursor += strspn(cursor, BLANKS)); out->extra_fields++) {
        out->may_be_cut = *cursor != '"';
        const char *field = out->may_be_cut ? take_word(&cursor) : take_quoted(&cursor);

        if (!field)
            return false;
        if (text_starts_with(field, "cache-control="))
            out->mark = mark_of(field);
        else if (text_starts_with(field, "purpose="))
            out->is_prefetch = agent_is_prefetch(field);
    }
    return true;
}

static const struct err *parse_combined(struct arena *arena, char *cursor, struct edge_line *out)
{
    out->address = take_word(&cursor);

    /* The visitor chooses the user name before the time, but a quote in it is escaped. */
    char *time_end = strstr(cursor, "] \"");
    char *time = time_end ? memrchr(cursor, '[', (size_t)(time_end - cursor)) : NULL;

    if (!time)
        return &not_a_log;
    *time_end = '\0';
    if (!parse_combined_time(time + 1, &out->at))
        return err_new(arena, ERR_INVALID, "its time is not like [02/Jan/2027:18:40:00 +0000]");

    cursor = time_end + 1;
    char *request = take_quoted(&cursor);

    if (!request || !text_to_int(take_word(&cursor), 0, 999, &out->status))
        return &not_a_log;
    read_request(arena, request, out);
    take_word(&cursor); /* the size */

    out->referer = take_quoted(&cursor);
    out->user_agent = take_quoted(&cursor);
    if (!out->referer || !out->user_agent)
        return err_new(arena, ERR_INVALID, "it lacks the Referer and User-Agent in quotes");
    if (text_equals(out->user_agent, "-"))
        out->user_agent = NULL;
    return read_extra_fields(cursor, out) ? NULL : &not_a_log;
}

static const char *member(json_object *object, const char *name)
{
    json_object *value = json_object_object_get(object, name);

    return value ? json_object_get_string(value) : NULL;
}

/* RFC 3339, or a number of seconds or of any finer unit: they lie thousands of years apart. */
static bool parse_cloudflare_time(const char *text, moment *out)
{
    int64_t number;

    if (!text_to_int(text, 0, INT64_MAX, &number))
        return timestamp_parse(text, out) == TIMESTAMP_EXACT;
    while (number >= INT64_C(100000000000))
        number /= 1000;
    *out = number * SECOND;
    return true;
}

static enum edge_mark cloudflare_mark(json_object *line)
{
    static const char *from_cache[] = { "hit", "stale", "updating", "revalidated" };
    const char *header = member(json_object_object_get(line, "ResponseHeaders"), "cache-control");
    const char *status = member(line, "CacheCacheStatus");

    if (status && texts_contain((struct texts){ from_cache, COUNT(from_cache) }, status))
        return MARK_CACHEABLE;
    return header ? mark_of(header) : MARK_UNKNOWN;
}

static const struct err *parse_cloudflare(struct arena *arena, const char *text,
                                          struct edge_line *out)
{
    static const char *const required[] = {
        "EdgeStartTimestamp", "EdgeResponseStatus",     "ClientRequestMethod",
        "ClientRequestURI",   "ClientRequestUserAgent",
    };
    static const char *const purposes[] = { "sec-purpose", "purpose", "x-purpose", "x-moz" };
    json_object *line;

    TRY(json_parse_object(arena, text, strlen(text), &line));
    for (size_t i = 0; i < COUNT(required); i++)
        if (!member(line, required[i]))
            return err_new(arena, ERR_INVALID, "it has no %s; add that field to the log job",
                           required[i]);

    const char *source = member(line, "ClientRequestSource");

    *out = (struct edge_line){
        .method = member(line, "ClientRequestMethod"),
        .host = member(line, "ClientRequestHost"),
        .target = member(line, "ClientRequestURI"),
        .address = member(line, "ClientIP"),
        .country = member(line, "ClientCountry"),
        .referer = member(line, "ClientRequestReferer"),
        .user_agent = member(line, "ClientRequestUserAgent"),
        .mark = cloudflare_mark(line),
        .is_internal = source && !text_equals(source, "eyeball"),
    };
    for (size_t i = 0; i < COUNT(purposes); i++)
        out->is_prefetch |=
            agent_is_prefetch(member(json_object_object_get(line, "RequestHeaders"), purposes[i]));
    if (!text_to_int(member(line, "EdgeResponseStatus"), 0, 999, &out->status))
        return err_new(arena, ERR_INVALID, "its EdgeResponseStatus is not a whole number like 302");
    if (!parse_cloudflare_time(member(line, "EdgeStartTimestamp"), &out->at))
        return err_new(arena, ERR_INVALID,
                       "its EdgeStartTimestamp is neither a Unix time nor RFC 3339 with an offset");
    return NULL;
}

const struct err *edge_line_parse(struct arena *arena, const char *text, struct edge_line *out)
{
    *out = (struct edge_line){ 0 };
    return *text == '{' ? parse_cloudflare(arena, text, out)
                        : parse_combined(arena, arena_strdup(arena, text), out);
}

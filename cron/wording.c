#include "wording.h"

#include <inttypes.h>
#include <string.h>

#include "base/json.h"

enum {
    FIELD_MAX = 300, /* bytes */
    SUBJECT_URL_MAX = 200,
    CLOSING_ROOM = 40 /* for the count of the others */
};

static json_object *member(json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

static const char *text_of(json_object *object, const char *key)
{
    return json_object_get_string(member(object, key));
}

static json_object *event_data(struct arena *arena, const char *line)
{
    json_object *event;

    return json_parse_object(arena, line, strcspn(line, "\n"), &event) ? NULL
                                                                       : member(event, "data");
}

/* Cuts between characters, and shows that it did. */
static const char *clip(struct arena *arena, const char *text, size_t most)
{
    if (strlen(text) <= most)
        return text;
    size_t length = most - strlen("...");
    while (length > 0 && !text_is_utf8(text, length))
        length--;
    return arena_printf(arena, "%.*s...", (int)length, text);
}

/* Leaves out an absent value, and keeps one that is there on its line. */
static void add_line(struct buf *out, const char *label, const char *value)
{
    if (text_is_empty(value))
        return;
    buf_add_text(out, label);
    for (const char *c = clip(out->arena, value, FIELD_MAX); *c; c++)
        buf_add(out, char_is_control(*c) ? " " : c, 1);
    buf_add_char(out, '\n');
}

static void add_time(struct buf *out, const char *label, const char *timestamp)
{
    if (timestamp)
        buf_printf(out, "%s%.10s %.5s UTC\n", label, timestamp, timestamp + strlen("2027-01-02T"));
}

static void describe_link(struct buf *out, enum event_kind kind, json_object *link)
{
    buf_printf(out, "%s\n", text_of(link, "shortUrl"));
    add_line(out, "Title: ", text_of(link, "title"));
    add_line(out, "Reason: ", text_of(link, "reason"));
    add_line(out, "Clicks reached: ", text_of(link, "milestone"));
    add_line(out, "Click limit: ", text_of(link, "maxClicks"));
    add_time(out, kind == EVENT_EXPIRED ? "Expired: " : "Expires: ", text_of(link, "expiresAt"));
    /* A destination that may be harmful is not put where a tap would open it. */
    if (event_table[kind].priority != PRIORITY_URGENT)
        add_line(out, "Leads to: ", text_of(link, "longUrl"));
}

static void add_ranking(struct buf *out, const char *heading, json_object *items, const char *key)
{
    for (size_t i = 0; i < json_object_array_length(items); i++) {
        json_object *item = json_object_array_get_idx(items, i);
        const char *title = text_of(item, "title");

        buf_printf(out, "%s%s  ", i == 0 ? heading : "", text_of(item, "clicks"));
        add_line(out, "",
                 title ? arena_printf(out->arena, "%s  %s", text_of(item, key), title)
                       : text_of(item, key));
    }
}

static void describe_digest(struct buf *out, json_object *digest)
{
    const char *from = text_of(digest, "from"), *to = text_of(digest, "to");

    buf_printf(out, "Clicks %s (%s): %s\n",
               text_equals(from, to) ? arena_printf(out->arena, "on %s", from)
                                     : arena_printf(out->arena, "from %s to %s", from, to),
               text_of(digest, "timeZone"), text_of(digest, "clicks"));
    add_ranking(out, "\nTop links\n", member(digest, "links"), "shortUrl");
    add_ranking(out, "\nTop countries\n", member(digest, "countries"), "name");
    add_ranking(out, "\nTop referrers\n", member(digest, "referrers"), "name");
}

static const char *describe(struct arena *arena, enum event_kind kind, json_object *data)
{
    struct buf out = { .arena = arena };

    if (member(data, "shortUrl"))
        describe_link(&out, kind, data);
    else if (member(data, "links"))
        describe_digest(&out, data);
    else if (kind == EVENT_IMPORTED)
        buf_printf(&out, "Links added by an import: %s\n", text_of(data, "count"));
    else if (kind == EVENT_CLICKS_LOST)
        buf_printf(&out,
                   "The host %s could not record at least %s of its clicks. Redirects still work. "
                   "Run `terse doctor` there: its disk or its click spool may be full.\n",
                   text_of(data, "host"), text_of(data, "count"));
    else
        buf_add_text(&out, "This is the test that you asked for. Your alerts arrive here.\n");
    return buf_text(&out);
}

const char *wording_subject(struct arena *arena, const struct delivery *delivery)
{
    const char *label = event_table[delivery->kind].label;

    if (delivery->event_count > 1)
        return arena_printf(arena, "%s (%" PRId64 " events)", label, delivery->event_count);

    const char *url = text_of(event_data(arena, delivery->body), "shortUrl");
    if (!url || strlen(url) > SUBJECT_URL_MAX)
        return label;
    return arena_printf(arena, "%s: %s", label, text_percent_encode(arena, url, ":/%[]"));
}

const char *wording_text(struct arena *arena, const struct delivery *delivery, size_t most)
{
    struct texts lines = text_split(arena, delivery->body, "\n");
    struct buf out = { .arena = arena };
    size_t room = most - CLOSING_ROOM, told = 0;

    for (; told < lines.count; told++) {
        const char *paragraph =
            describe(arena, delivery->kind, event_data(arena, lines.items[told]));

        if (told == 0)
            buf_add_text(&out, clip(arena, paragraph, room));
        else if (out.length + 1 + strlen(paragraph) <= room)
            buf_printf(&out, "\n%s", paragraph);
        else
            break;
    }
    if ((int64_t)told < delivery->event_count)
        buf_printf(&out, "\nAnd %" PRId64 " more.\n", delivery->event_count - (int64_t)told);
    return buf_text(&out);
}

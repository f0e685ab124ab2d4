#include "core/draft.h"

#include <string.h>

#include "base/timestamp.h"
#include "core/destination.h"

/* Enough for the longest domain and the dot before it, and short enough to index. */
enum {
    HOST_KEPT = 254
};

#define MAX_CLICKS_MAX INT64_C(1000000000000)

const struct err *draft_set_destination(struct arena *arena, const struct config *config,
                                        const char *input, struct link *link)
{
    struct destination destination;

    TRY(destination_parse(arena, input, strlen(input), &destination));
    if (destination_is_short_link(arena, &destination, config->base_url))
        return err_new(
            arena, ERR_INVALID,
            "That is already a short link of this service. Give the address it leads to.");

    size_t length = strlen(destination.host);
    link->long_url = destination.location;
    link->host = destination.host + (length > HOST_KEPT ? length - HOST_KEPT : 0);
    return NULL;
}

const struct err *draft_set_title(struct arena *arena, const char *title, struct link *link)
{
    title = text_trim(arena, title);
    if (text_has_control(title))
        return err_new(arena, ERR_INVALID, "A title must be one line, with no control character.");
    if (text_characters(title) > TITLE_MAX)
        return err_new(arena, ERR_INVALID, "A title can be at most %d characters long.", TITLE_MAX);
    link->title = *title ? title : NULL;
    return NULL;
}

const struct err *draft_set_tags(struct arena *arena, struct texts tags, struct link *link)
{
    link->tags = (struct texts){ 0 };
    for (size_t i = 0; i < tags.count; i++) {
        const char *tag = text_trim(arena, tags.items[i]);

        if (text_has_control(tag) || strchr(tag, ',') || text_characters(tag) > TAG_MAX)
            return err_new(arena, ERR_INVALID,
                           "A tag must be one line of at most %d characters, with no comma.",
                           TAG_MAX);
        if (*tag && !texts_contain(link->tags, tag))
            texts_add(arena, &link->tags, tag);
        if (link->tags.count > TAGS_MAX)
            return err_new(arena, ERR_INVALID, "A link can have at most %d tags.", TAGS_MAX);
    }
    return NULL;
}

static const struct err *set_destination(struct arena *arena, const struct config *config,
                                         const char *input, struct link *link)
{
    if (text_is_empty(input))
        return err_new(arena, ERR_INVALID, "Give the address to shorten (longUrl).");
    if (text_equals(input, link->long_url))
        return NULL;
    TRY(draft_set_destination(arena, config, input, link));
    if (config->public &&
        destination_is_private(&(struct destination){ link->long_url, link->host }))
        return err_new(arena, ERR_INVALID,
                       "This service does not link to loopback or private addresses.");
    return NULL;
}

static const struct err *set_alias(struct arena *arena, const char *alias, struct link *link)
{
    if (link->code)
        return err_new(arena, ERR_INVALID, "A link's code cannot be changed. Make a new link.");
    link->kind = CODE_ALIAS;
    return code_from_alias(arena, alias, &link->code);
}

/* `curl -d` sends a plus sign as it is, which a form reads as a space. */
static bool lost_its_plus(const char *time)
{
    const char *clock = strchr(time, 'T');

    return clock && strchr(clock, ' ');
}

/* A bare date means `time_of_day` on it. */
static const struct err *read_time(struct arena *arena, const char *name, const char *text,
                                   moment time_of_day, moment *when)
{
    *when = 0;
    if (!*text)
        return NULL;
    switch (timestamp_parse(text_trim(arena, text), when)) {
    case TIMESTAMP_DATE:
        *when += time_of_day;
        break;
    case TIMESTAMP_EXACT:
        break;
    case TIMESTAMP_LOCAL:
        return err_new(arena, ERR_INVALID, "%s has no time zone. Add an offset: Z, or +02:00.",
                       name);
    default:
        return err_new(arena, ERR_INVALID,
                       "%s must be a time such as 2035-03-01T12:00:00Z, or a date such as "
                       "2035-03-01.%s",
                       name, lost_its_plus(text) ? " In a form, write the offset's + as %2B." : "");
    }
    if (*when <= 0)
        return err_new(arena, ERR_INVALID, "%s is too far in the past.", name);
    return NULL;
}

static const struct err *set_expiry(struct arena *arena, moment now, const char *text,
                                    struct link *link)
{
    moment when;

    TRY(read_time(arena, "The expiry (expiresAt)", text, DAY - SECOND, &when));
    if (when && when <= now && when != link->expires_at)
        return err_new(arena, ERR_INVALID, "The expiry (expiresAt) is in the past.");
    link->expires_at = when;
    return NULL;
}

static const struct err *set_max_clicks(struct arena *arena, const char *text, struct link *link)
{
    link->max_clicks = 0;
    if (*text && !text_to_int(text_trim(arena, text), 1, MAX_CLICKS_MAX, &link->max_clicks))
        return err_new(arena, ERR_INVALID,
                       "The click limit (maxClicks) must be a whole number from 1 to a trillion.");
    return NULL;
}

static const struct err *set_password(struct arena *arena, const char *password, struct link *link)
{
    if (text_characters(password) > PASSWORD_MAX || text_has_control(password))
        return err_new(arena, ERR_INVALID, "A password must be one line of at most %d characters.",
                       PASSWORD_MAX);
    link->has_password = *password != '\0';
    link->password_hash = NULL;
    return NULL;
}

static const struct err *set_forward_query(struct arena *arena, const char *text, struct link *link)
{
    static const char *yes[] = { "true", "on", "1" };
    static const char *no[] = { "false", "off", "0", "" };

    link->forward_query = texts_contain((struct texts){ yes, COUNT(yes) }, text);
    if (!link->forward_query && !texts_contain((struct texts){ no, COUNT(no) }, text))
        return err_new(arena, ERR_INVALID, "forwardQuery must be true or false.");
    return NULL;
}

const struct err *draft_apply(struct arena *arena, const struct config *config, moment now,
                              const struct draft *draft, struct link *link)
{
    if (draft->long_url || !link->long_url)
        TRY(err_in_field(arena, "longUrl", set_destination(arena, config, draft->long_url, link)));
    if (!text_is_empty(draft->alias))
        TRY(err_in_field(arena, "customAlias", set_alias(arena, draft->alias, link)));
    if (draft->title)
        TRY(err_in_field(arena, "title", draft_set_title(arena, draft->title, link)));
    if (draft->tags)
        TRY(err_in_field(arena, "tags", draft_set_tags(arena, *draft->tags, link)));
    if (draft->starts_at)
        TRY(err_in_field(
            arena, "startsAt",
            read_time(arena, "The start (startsAt)", draft->starts_at, 0, &link->starts_at)));
    if (draft->expires_at)
        TRY(err_in_field(arena, "expiresAt", set_expiry(arena, now, draft->expires_at, link)));
    if (draft->max_clicks)
        TRY(err_in_field(arena, "maxClicks", set_max_clicks(arena, draft->max_clicks, link)));
    if (draft->password)
        TRY(err_in_field(arena, "password", set_password(arena, draft->password, link)));
    if (draft->forward_query)
        TRY(err_in_field(arena, "forwardQuery",
                         set_forward_query(arena, draft->forward_query, link)));
    if (link->expires_at && link->starts_at >= link->expires_at)
        return err_in_field(
            arena, "startsAt",
            err_new(arena, ERR_INVALID, "The start (startsAt) must come before the expiry."));
    return NULL;
}

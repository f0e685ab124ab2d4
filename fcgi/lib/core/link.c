#include "core/link.h"

#include <string.h>

const struct err link_unknown = { ERR_NOT_FOUND, "There is no link at this address.", NULL, 0 };

enum link_state link_state(const struct link *link, moment now)
{
    if (!link->long_url)
        return LINK_DELETED;
    if (link->blocked || link->disabled)
        return LINK_BLOCKED;
    if (link->expires_at && now >= link->expires_at)
        return LINK_EXPIRED;
    if (link->used_up_at)
        return LINK_USED_UP;
    return now < link->starts_at ? LINK_SCHEDULED : LINK_ACTIVE;
}

const struct err *link_check_open(const struct link *link, moment now)
{
    static const struct err gone[] = {
        [LINK_EXPIRED] = { ERR_GONE, "This link has expired.", NULL, 0 },
        [LINK_USED_UP] = { ERR_GONE, "This link has been opened as often as it may be.", NULL, 0 },
        [LINK_BLOCKED] = { ERR_GONE, "This link has been blocked.", NULL, 0 },
        [LINK_DELETED] = { ERR_GONE, "This link has been removed.", NULL, 0 },
    };
    enum link_state state = link_state(link, now);

    if (state == LINK_ACTIVE)
        return NULL;
    return state == LINK_SCHEDULED ? &link_unknown : &gone[state];
}

bool link_is_guarded(const struct link *link)
{
    return link->has_password || link->max_clicks;
}

bool link_is_cacheable(const struct link *link)
{
    return !link_is_guarded(link);
}

bool link_may_be_managed(const struct link *link, const struct owner *owner)
{
    return owner->admin || owner->id == link->owner_id;
}

const struct link *link_named(struct arena *arena, struct links family, const char *code)
{
    for (size_t i = 0; i < family.count; i++)
        if (strcmp(family.items[i].code, code) == 0)
            return &family.items[i];

    const char *letters = text_lower(arena, code);
    const struct link *found = NULL;
    size_t spellings = 0;

    for (size_t i = 0; i < family.count; i++) {
        const struct link *link = &family.items[i];

        if (strcmp(text_lower(arena, link->code), letters) != 0)
            continue;
        if (link->kind == CODE_ALIAS)
            return link;
        found = link;
        spellings++;
    }
    return spellings == 1 && found->kind == CODE_IMPORTED ? found : NULL;
}

const struct link *link_meant(struct arena *arena, struct links family, const char *text)
{
    const struct link *link = link_named(arena, family, text);

    if (link || family.count == 0)
        return link;

    char *shorter = arena_strdup(arena, text);
    size_t stem = code_stem_length(text);

    for (size_t length = strlen(text); !link && length > stem; length--) {
        shorter[length - 1] = '\0';
        if (text_is_utf8(shorter, length - 1))
            link = link_named(arena, family, shorter);
    }
    return link;
}

json_object *link_describe(struct arena *arena, const char *base_url, const struct link *link)
{
    json_object *json = json_object_new_object();

    json_set_text(json, "code", link->code);
    json_set_text(json, "shortUrl", code_short_url(arena, base_url, link->code));
    json_set_text(json, "longUrl", link->long_url);
    json_set_text(json, "title", link->title);
    json_set_texts(json, "tags", link->tags);
    json_set_time(json, "createdAt", link->created_at / SECOND * SECOND);
    json_set_time(json, "startsAt", link->starts_at);
    json_set_time(json, "expiresAt", link->expires_at);
    json_set(json, "maxClicks", link->max_clicks ? json_object_new_int64(link->max_clicks) : NULL);
    json_set_bool(json, "hasPassword", link->has_password);
    json_set_bool(json, "forwardQuery", link->forward_query);
    return json;
}

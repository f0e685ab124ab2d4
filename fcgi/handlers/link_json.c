#include "handlers/link_json.h"

#include <string.h>

enum {
    COMMAS_MAX = 5 * TAGS_MAX /* leaves room for repeated and empty tags */
};

#define FIELD(name, member, type, wanted)                  \
    {                                                      \
        name, offsetof(struct draft, member), type, wanted \
    }

/* All but `tags`, which is a list. */
static const struct field {
    const char *name;
    size_t offset;
    json_type type;
    const char *wanted;
} fields[] = {
    FIELD("longUrl", long_url, json_type_string, "a string"),
    FIELD("customAlias", alias, json_type_string, "a string"),
    FIELD("title", title, json_type_string, "a string"),
    FIELD("startsAt", starts_at, json_type_string, "a string"),
    FIELD("expiresAt", expires_at, json_type_string, "a string"),
    FIELD("maxClicks", max_clicks, json_type_int, "a whole number"),
    FIELD("password", password, json_type_string, "a string"),
    FIELD("forwardQuery", forward_query, json_type_boolean, "true or false"),
};

json_object *link_to_json(const struct call *call, const struct link *link)
{
    json_object *json = link_describe(call->arena, call->config->base_url, link);

    json_set_int(json, "clicks", link->clicks);
    return json;
}

static void set_counts(json_object *json, const char *key, const char *label,
                       struct stats_counts counts)
{
    json_object *array = json_set_array(json, key);

    for (size_t i = 0; i < counts.count; i++) {
        json_object *count = json_add_object(array);

        json_set_text(count, label, counts.items[i].name);
        json_set_int(count, "clicks", counts.items[i].clicks);
    }
}

json_object *stats_to_json(const struct stats *stats)
{
    json_object *json = json_object_new_object();

    json_set_int(json, "total", stats->total);
    json_set_int(json, "bots", stats->bots);
    set_counts(json, "days", "date", stats->days);
    set_counts(json, "countries", "name", stats->countries);
    set_counts(json, "devices", "name", stats->devices);
    set_counts(json, "browsers", "name", stats->browsers);
    set_counts(json, "referrers", "name", stats->referrers);
    return json;
}

static const struct err *find_field(struct arena *arena, const char *name, const struct field **out)
{
    struct texts known = { 0 };

    for (*out = fields; *out < fields + COUNT(fields); ++*out)
        if (strcmp((*out)->name, name) == 0)
            return NULL;
    for (size_t i = 0; i < COUNT(fields); i++)
        texts_add(arena, &known, fields[i].name);
    return err_new(arena, ERR_INVALID,
                   "\"%s\" is not a field of a link. The fields are %s and tags.",
                   strlen(name) <= 100 ? name : "(a long name)", text_join(arena, known, ", "));
}

static const char **member(struct draft *draft, const struct field *field)
{
    return (const char **)((char *)draft + field->offset);
}

static const struct err *wrong_type(struct arena *arena, const char *name, const char *wanted)
{
    return err_in_field(arena, name, err_new(arena, ERR_INVALID, "%s must be %s.", name, wanted));
}

/* Splitting takes many times the text's memory, so a text that cannot be right is not split. */
static const struct err *add_tags(struct arena *arena, const char *text, struct texts *tags)
{
    size_t commas = 0;

    for (const char *at = text; (at = strchr(at, ',')); at++)
        if (++commas > COMMAS_MAX)
            return err_in_field(
                arena, "tags",
                err_new(arena, ERR_INVALID, "A link can have at most %d tags.", TAGS_MAX));

    struct texts more = text_split(arena, text, ",");
    for (size_t i = 0; i < more.count; i++)
        texts_add(arena, tags, more.items[i]);
    return NULL;
}

static const struct err *read_tags(struct arena *arena, json_object *value, struct texts *tags)
{
    if (json_object_is_type(value, json_type_string))
        return add_tags(arena, json_object_get_string(value), tags);
    if (!value)
        return NULL;
    if (!json_object_is_type(value, json_type_array))
        return wrong_type(arena, "tags", "a list of strings");
    for (size_t i = 0; i < json_object_array_length(value); i++) {
        json_object *tag = json_object_array_get_idx(value, i);

        if (!json_object_is_type(tag, json_type_string))
            return wrong_type(arena, "tags", "a list of strings");
        texts_add(arena, tags, json_object_get_string(tag));
    }
    return NULL;
}

const struct err *draft_from_json(struct arena *arena, json_object *object, struct draft *out)
{
    *out = (struct draft){ 0 };
    if (!json_object_is_type(object, json_type_object))
        return err_new(arena, ERR_INVALID, "A link must be a JSON object.");

    struct json_object_iter pair;
    json_object_object_foreachC(object, pair)
    {
        const char *text = pair.val ? json_object_get_string(pair.val) : "";
        const struct field *field;

        if (strcmp(pair.key, "tags") == 0) {
            struct texts *tags = ARENA_NEW(arena, struct texts, 1);

            TRY(read_tags(arena, pair.val, tags));
            out->tags = tags;
            continue;
        }
        TRY(find_field(arena, pair.key, &field));
        if (*text && !json_object_is_type(pair.val, field->type))
            return wrong_type(arena, field->name, field->wanted);
        *member(out, field) = text;
    }
    return NULL;
}

const struct err *draft_from_form(struct arena *arena, const struct form *form, struct draft *out)
{
    struct texts *tags = ARENA_NEW(arena, struct texts, 1);

    *out = (struct draft){ 0 };
    for (size_t i = 0; i < form->count; i++) {
        const struct form_field *posted = &form->fields[i];
        const struct field *field;

        if (posted->file_name)
            return err_new(arena, ERR_INVALID, "A link's fields are text, not files.");
        if (strcmp(posted->name, "tags") == 0) {
            TRY(add_tags(arena, posted->value, tags));
            out->tags = tags;
            continue;
        }

        const struct err *unknown = find_field(arena, posted->name, &field);
        if (unknown && out->long_url && strchr(out->long_url, '?'))
            return err_new(
                arena, ERR_INVALID,
                "%s If it is part of longUrl, encode that, as curl's --data-urlencode does.",
                unknown->message);
        TRY(unknown);
        *member(out, field) = posted->value;
    }
    return NULL;
}

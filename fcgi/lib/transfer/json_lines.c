#include "transfer/json_lines.h"

#include <string.h>

#include "base/timestamp.h"
#include "core/agent.h"
#include "core/host.h"

/* So that no sum of them overflows. */
#define QUARTER_CLICKS_MAX INT64_C(1000000000000)

static const struct facet_key {
    const char *key;
    enum facet facet;
    bool has_values;
} facet_keys[] = {
    { "people", FACET_PEOPLE, false },    { "bots", FACET_BOTS, false },
    { "countries", FACET_COUNTRY, true }, { "devices", FACET_DEVICE, true },
    { "browsers", FACET_BROWSER, true },  { "referrers", FACET_REFERRER, true },
};

static const struct err *wrong(struct arena *arena, const char *key, const char *wanted)
{
    return err_new(arena, ERR_INVALID, "\"%s\" must be %s.", key, wanted);
}

static bool is_plain(const char *text, size_t length)
{
    return length && text_is_utf8(text, length) && !text_has_control(text);
}

/* An absent or null text is NULL. */
static const struct err *read_text(struct arena *arena, json_object *object, const char *key,
                                   const char **out)
{
    json_object *value = json_object_object_get(object, key);

    *out = json_object_get_string(value);
    if (value && !is_plain(*out, (size_t)json_object_get_string_len(value)))
        return wrong(arena, key, "one line of text");
    return NULL;
}

static const struct err *read_flag(struct arena *arena, json_object *object, const char *key,
                                   bool *out)
{
    json_object *value = json_object_object_get(object, key);

    *out = json_object_get_boolean(value);
    return !value || json_object_is_type(value, json_type_boolean)
               ? NULL
               : wrong(arena, key, "true or false");
}

static const struct err *read_time(struct arena *arena, json_object *object, const char *key,
                                   enum timestamp_shape shape, moment *out)
{
    const char *text = json_object_get_string(json_object_object_get(object, key));

    if (!text || timestamp_parse(text, out) != shape || *out <= 0)
        return wrong(arena, key, shape == TIMESTAMP_DATE ? "a date" : "a time with an offset");
    return NULL;
}

static const struct err *read_owner(struct arena *arena, json_object *line, struct entry *entry)
{
    struct owner *owner = &entry->account.fields;
    const char *hash;

    TRY(read_text(arena, line, "name", &entry->name));
    if (!entry->name)
        return wrong(arena, "name", "given");
    TRY(read_flag(arena, line, "admin", &owner->admin));
    TRY(read_flag(arena, line, "selfMade", &owner->self_made));
    TRY(read_time(arena, line, "createdAt", TIMESTAMP_EXACT, &owner->created_at));
    TRY(read_text(arena, line, "yourlsToken", &entry->account.yourls_token));
    TRY(read_text(arena, line, "keyHash", &hash));
    if (hash && (strlen(hash) != 2 * KEY_HASH_SIZE || hash[strspn(hash, "0123456789abcdef")]))
        return wrong(arena, "keyHash", "64 hex digits");
    entry->account.key_hash = hash;
    return owner_check_name(arena, entry->name);
}

static const struct err *add_count(struct tally *tally, struct tally_entry entry, const char *key,
                                   json_object *count)
{
    entry.count = json_object_get_int64(count);
    if (!json_object_is_type(count, json_type_int) || entry.count < 1 ||
        entry.count > QUARTER_CLICKS_MAX)
        return wrong(tally->arena, key, "a count from 1 to 10^12");
    tally_add(tally, entry);
    return NULL;
}

static const struct err *read_facet(struct tally *tally, int32_t quarter,
                                    const struct facet_key *facet, json_object *counts)
{
    struct tally_entry entry = { .value = "", .quarter = quarter, .facet = (char)facet->facet };

    if (!facet->has_values)
        return add_count(tally, entry, facet->key, counts);
    if (!json_object_is_type(counts, json_type_object))
        return wrong(tally->arena, facet->key, "an object of counts");
    for (struct lh_entry *member = lh_table_head(json_object_get_object(counts)); member;
         member = lh_entry_next(member)) {
        size_t length = strlen(lh_entry_k(member));

        entry.value = lh_entry_k(member);
        entry.length = (uint8_t)length;
        if (length > REFERRER_MAX || !is_plain(entry.value, length))
            return wrong(tally->arena, facet->key, "named by short lines of text");
        TRY(add_count(tally, entry, entry.value, lh_entry_v(member)));
    }
    return NULL;
}

static const struct err *read_clicks(struct arena *arena, json_object *line, struct entry *entry)
{
    json_object *quarters = json_object_object_get(line, "quarters");
    struct tally tally = { .arena = arena };
    struct buf text = { .arena = arena };
    moment day = 0;

    TRY(read_text(arena, line, "code", &entry->name));
    TRY(read_text(arena, line, "owner", &entry->owner));
    TRY(read_time(arena, line, "day", TIMESTAMP_DATE, &day));
    if (!json_object_is_type(quarters, json_type_array))
        return wrong(arena, "quarters", "a list");

    for (size_t i = 0; i < json_object_array_length(quarters); i++) {
        json_object *quarter = json_object_array_get_idx(quarters, i);
        moment at = 0;

        TRY(read_time(arena, quarter, "at", TIMESTAMP_EXACT, &at));
        if (at % QUARTER || at / DAY != day / DAY)
            return wrong(arena, "at", "the start of a quarter of an hour of that day");
        for (size_t f = 0; f < COUNT(facet_keys); f++) {
            json_object *counts = json_object_object_get(quarter, facet_keys[f].key);

            if (counts)
                TRY(read_facet(&tally, (int32_t)(at / QUARTER), &facet_keys[f], counts));
        }
    }
    if (!tally.count)
        return wrong(arena, "quarters", "a list with counts in it");
    tally_write(&tally, &text);
    entry->clicks.day = day / DAY;
    entry->clicks.people = tally_sum(&tally, FACET_PEOPLE);
    entry->clicks.tally = buf_text(&text);
    return NULL;
}

const struct err *json_lines_read(struct arena *arena, json_object *line, struct entry *entry)
{
    const char *domain;

    if (entry->type == RECORD_OWNER)
        return read_owner(arena, line, entry);
    if (entry->type == RECORD_CLICKS)
        return read_clicks(arena, line, entry);
    TRY(read_text(arena, line, "domain", &domain));
    return host_parse_domain(arena, domain ? domain : "", &entry->name);
}

static void set_count(struct arena *arena, json_object *quarter, const struct tally_entry *entry)
{
    for (const struct facet_key *facet = facet_keys; facet < facet_keys + COUNT(facet_keys);
         facet++) {
        if ((char)facet->facet != entry->facet)
            continue;
        if (!facet->has_values) {
            json_set_int(quarter, facet->key, entry->count);
            return;
        }
        json_object *counts = json_object_object_get(quarter, facet->key);
        json_object_object_add(counts ? counts : json_set_object(quarter, facet->key),
                               arena_strndup(arena, entry->value, entry->length),
                               json_object_new_int64(entry->count));
    }
}

void json_lines_set_quarters(json_object *line, const struct tally *tally)
{
    const struct tally_entry *entries = tally_sorted(tally, TALLY_BY_QUARTER);
    json_object *quarters = json_set_array(line, "quarters");
    json_object *quarter = NULL;

    for (size_t i = 0; i < tally->count; i++) {
        if (i == 0 || entries[i].quarter != entries[i - 1].quarter) {
            quarter = json_add_object(quarters);
            json_set_time(quarter, "at", entries[i].quarter * QUARTER);
        }
        if (entries[i].count)
            set_count(tally->arena, quarter, &entries[i]);
    }
}

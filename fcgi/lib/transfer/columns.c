#include "transfer/columns.h"

#include <ctype.h>
#include <string.h>

#include "transfer/cells.h"

/* The first that fits is taken, and the last fits anything. */
static const struct source sources[] = {
    { "terse",
      { "code", "longurl", "kind", "passwordhash" },
      .traits = SOURCE_OURS | SOURCE_GUARDS_FORMULAS },
    { "YOURLS", { "keyword", "url", "ip" }, .spare = "ip" },
    { "YOURLS", { "source", "target" }, .own_columns = { { "source", FIELD_CODE } } },
    { "Shlink",
      { "shortcode", "shorturl", "longurl", "meta" },
      .spare = "meta visitssummary crawlable" },
    { "Shlink",
      { "shortcode", "shorturl", "longurl" },
      .traits = SOURCE_HIDES_PROTECTION | SOURCE_ENCODES_CODES },
    { "Kutt",
      { "address", "target" },
      .own_columns = { { "address", FIELD_CODE }, { "link", FIELD_SHORT_LINK } },
      .spare = "id updatedat" },
    { "Bitly", { "bitlink" }, .traits = SOURCE_MONTH_FIRST | SOURCE_KNOWN_STATUSES },
    { "Bitly",
      { "link", "destinationurl", "datecreated" },
      .traits = SOURCE_MONTH_FIRST | SOURCE_KNOWN_STATUSES,
      .own_columns = { { "link", FIELD_SHORT_LINK } } },
    { "Bitly",
      { "link", "destinationurl", "customlink" },
      .traits = SOURCE_KNOWN_STATUSES,
      .own_columns = { { "link", FIELD_SHORT_LINK } } },
    { "Dub",
      { "shortlink", "destinationurl" },
      .traits = SOURCE_HIDES_PROTECTION | SOURCE_GUARDS_FORMULAS,
      .spare = "leads conversions revenue linkid updatedat archived" },
    { "a spreadsheet", .traits = SOURCE_IS_HANDMADE },
};

const struct source source_json_lines = { .name = "terse",
                                          .traits = SOURCE_OURS | SOURCE_COMPLETE,
                                          .spare = "type" };

/* Names are in lower case, with only their letters and digits; a * stands for any ending. Where
 * two columns may compete, the earlier name wins. */
static const struct meaning {
    const char *names[16];
    const char *rivalry; /* what to call it, if they may not */
    bool is_ours;
} meanings[FIELD_COUNT] = {
    [FIELD_DESTINATION] = { .names = { "longurl", "destinationurl", "destination", "originalurl",
                                       "targeturl", "target", "url", "link", "longlink",
                                       "originallink", "fullurl", "redirectto", "redirecturl",
                                       "destinationlink", "targetlink" },
                            .rivalry = "the destination" },
    [FIELD_CODE] = { .names = { "code", "shortcode", "keyword", "alias", "customalias", "slug",
                                "customslug", "backhalf", "customcode", "shortname" },
                     .rivalry = "the code" },
    [FIELD_SHORT_LINK] = { .names = { "shorturl", "shortlink", "bitlink", "shortenedurl",
                                      "short" } },
    [FIELD_CUSTOM_LINK] = { .names = { "customlink", "custombitlink", "customlinks",
                                       "custombitlinks" } },
    [FIELD_DOMAIN] = { .names = { "domain" } },
    [FIELD_TITLE] = { .names = { "title", "name", "description" } },
    [FIELD_TAGS] = { .names = { "tags", "tag", "labels" } },
    [FIELD_CLICKS] = { .names = { "clicks", "totalclicks", "clickcount", "visits", "visitcount",
                                  "visitscount", "hits", "engagements*", "totalengagements" } },
    [FIELD_CREATED] = { .names = { "createdat", "created", "datecreated", "createdon",
                                   "creationdate", "createddate", "timestamp", "date" } },
    [FIELD_STARTS] = { .names = { "startsat", "starts", "startdate", "validsince", "validfrom" },
                       .rivalry = "the start" },
    [FIELD_EXPIRES] = { .names = { "expires*", "expiry*", "expiration*", "expire", "expirein",
                                   "expireat", "expiredate", "validuntil", "enddate" },
                        .rivalry = "the expiry" },
    [FIELD_MAX_CLICKS] = { .names = { "maxclicks", "maxvisits", "clicklimit", "clickslimit" },
                           .rivalry = "the limit" },
    [FIELD_PASSWORD] = { .names = { "password" }, .rivalry = "the password" },
    [FIELD_HAS_PASSWORD] = { .names = { "haspassword", "passwordprotected", "protected",
                                        "isprotected", "passwordhash" } },
    [FIELD_DISABLED] = { .names = { "disabled", "banned", "blocked", "inactive", "isdisabled",
                                    "isbanned", "isblocked" },
                         .rivalry = "the ban" },
    [FIELD_ENABLED] = { .names = { "enabled", "active", "isenabled", "isactive" } },
    [FIELD_STATUS] = { .names = { "status" } },
    [FIELD_ROUTING] = { .names = { "dynamicroutingdestinations" } },
    [FIELD_FORWARD_QUERY] = { .names = { "forwardquery" } },
    [FIELD_KIND] = { .names = { "kind" }, .is_ours = true },
    [FIELD_OWNER] = { .names = { "owner" }, .is_ours = true },
    [FIELD_PASSWORD_HASH] = { .names = { "passwordhash" }, .is_ours = true },
    [FIELD_IMPORTED_CLICKS] = { .names = { "importedclicks" }, .is_ours = true },
    [FIELD_USED_CLICKS] = { .names = { "usedclicks" }, .is_ours = true },
    [FIELD_USED_UP] = { .names = { "usedupat" }, .is_ours = true },
    [FIELD_BLOCKED] = { .names = { "blocked" }, .is_ours = true },
};

/* "Created at (UTC) " gives "createdat". */
static const char *plain_name(struct arena *arena, const char *name)
{
    char *plain = arena_alloc(arena, strlen(name) + 1);

    for (char *end = plain; *name && *name != '('; name++)
        if (isalnum((unsigned char)*name))
            *end++ = (char)tolower((unsigned char)*name);
    return plain;
}

static bool name_fits(const char *pattern, const char *name)
{
    size_t stem = strcspn(pattern, "*");

    return strncmp(pattern, name, stem) == 0 && (pattern[stem] || !name[stem]);
}

static enum field field_of(const struct source *source, const char *name, size_t *rank)
{
    *rank = 0;
    for (size_t i = 0; i < COUNT(source->own_columns); i++)
        if (text_equals(name, source->own_columns[i].name))
            return source->own_columns[i].field;

    /* Backwards, so that terse's own meaning of a name comes first. */
    for (enum field field = FIELD_COUNT - 1; field > FIELD_IGNORED; field--) {
        const struct meaning *meaning = &meanings[field];

        if (meaning->is_ours && !(source->traits & SOURCE_OURS))
            continue;
        for (*rank = 0; meaning->names[*rank]; ++*rank)
            if (name_fits(meaning->names[*rank], name))
                return field;
    }
    return FIELD_IGNORED;
}

static bool has_signature(const struct source *source, struct texts names)
{
    for (size_t i = 0; i < COUNT(source->signature) && source->signature[i]; i++)
        if (!texts_contain(names, source->signature[i]))
            return false;
    return true;
}

const struct err *columns_recognise(struct arena *arena, const struct source *source,
                                    struct texts names, struct columns *out)
{
    struct texts plain = { 0 };
    struct {
        bool is_found;
        size_t column, rank;
    } best[FIELD_COUNT] = { 0 };
    const struct err *rivalry = NULL;

    for (size_t i = 0; i < names.count; i++)
        texts_add(arena, &plain, plain_name(arena, names.items[i]));
    for (size_t i = 0; !source; i++)
        if (has_signature(&sources[i], plain))
            source = &sources[i];
    *out =
        (struct columns){ source, ARENA_NEW(arena, enum field, names.count), .count = names.count };

    for (size_t i = 0; i < names.count; i++) {
        size_t rank;
        enum field field = field_of(source, plain.items[i], &rank);

        if (best[field].is_found && meanings[field].rivalry)
            rivalry =
                err_new(arena, ERR_INVALID,
                        "The columns \"%s\" and \"%s\" could each be %s. Rename one; a "
                        "column of short links is called \"short link\".",
                        names.items[best[field].column], names.items[i], meanings[field].rivalry);
        if (!best[field].is_found || rank < best[field].rank) {
            best[field].is_found = true;
            best[field].column = i;
            best[field].rank = rank;
        }
    }
    for (enum field field = FIELD_IGNORED + 1; field < FIELD_COUNT; field++)
        if (best[field].is_found) {
            out->fields[best[field].column] = field;
            out->known += best[FIELD_DESTINATION].is_found;
        }
    for (size_t i = 0; i < names.count; i++)
        if (out->fields[i] == FIELD_IGNORED && *names.items[i] &&
            !(source->spare && cells_is_one_of(plain.items[i], source->spare)))
            texts_add(arena, &out->ignored, names.items[i]);
    return rivalry;
}

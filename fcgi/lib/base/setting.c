#include "base/setting.h"

#include <confuse.h>
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

static const char *read_path(struct arena *arena, const char *config_path, const char *value)
{
    value = config_expand_home(arena, value);
    if (*value == '/')
        return value;
    return arena_printf(arena, "%.*s%s", (int)(basename(config_path) - config_path), config_path,
                        value);
}

static bool is_host_and_port(const char *text)
{
    size_t length = strcspn(text, ":[]%");
    struct in6_addr address;
    int64_t port;

    if (*text == '[')
        return address_parse(text, &address);
    return length > 0 && (!text[length] || (text[length] == ':' &&
                                            text_to_int(text + length + 1, 1, UINT16_MAX, &port)));
}

/* Gives it as a browser writes an origin, and with no final slash; or NULL. */
static const char *read_url(struct arena *arena, const char *value)
{
    const char *lower = text_lower(arena, value);
    bool is_secure = text_starts_with(lower, "https://");

    if (!is_secure && !text_starts_with(lower, "http://"))
        return NULL;
    for (const char *c = value; *c; c++)
        if (!isgraph((unsigned char)*c) || strchr("?#@\\\"<>;", *c))
            return NULL;

    const char *host = strstr(value, "//") + 2;
    const char *path = strchrnul(host, '/');
    char *origin = arena_strndup(arena, lower, (size_t)(path - value));
    size_t path_length = strlen(path);

    while (path_length && path[path_length - 1] == '/')
        path_length--;

    /* A browser would resolve the dots, and a server merge the slashes, into another path. */
    const char *folders = arena_printf(arena, "%.*s/", (int)path_length, path);
    if (!is_host_and_port(origin + (host - value)) || strstr(folders, "/./") ||
        strstr(folders, "/../") || strstr(folders, "//"))
        return NULL;
    if (text_ends_with(origin, is_secure ? ":443" : ":80"))
        *strrchr(origin, ':') = '\0';
    return arena_printf(arena, "%s%.*s", origin, (int)path_length, path);
}

static const char *header_variable(struct arena *arena, const char *header)
{
    char *variable = arena_printf(arena, "HTTP_%s", header);

    for (char *c = variable; *c; c++)
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
    return variable;
}

static bool read_size(struct arena *arena, const char *value, const struct setting *setting,
                      int64_t *size)
{
    static const char *const units[][3] = {
        { "", "B", "" }, { "K", "KB", "KiB" }, { "M", "MB", "MiB" }, { "G", "GB", "GiB" }
    };
    size_t digits = strspn(value, "0123456789");
    const char *unit = text_trim(arena, value + digits);

    for (size_t power = 0; power < COUNT(units); power++)
        for (size_t i = 0; i < COUNT(units[0]); i++)
            if (strcasecmp(unit, units[power][i]) == 0 &&
                text_to_int(arena_strndup(arena, value, digits), 0, setting->most >> 10 * power,
                            size))
                return (*size <<= 10 * power) >= setting->least;
    return false;
}

/* Each gives NULL, or what the value should have been. */
static const char *read_one(struct arena *arena, const struct setting *setting, const char *value,
                            const struct config *config, void *field)
{
    const char **text = field;

    if (text_starts_with(value, "\u201c") || text_starts_with(value, "\u2018"))
        return "in straight quotes, not curly ones";
    if (!*value && setting->fallback && setting->kind != SETTING_HEADER)
        return arena_printf(arena, "given a value, or left out to mean \"%s\"", setting->fallback);

    switch (setting->kind) {
    case SETTING_BOOL:
        *(bool *)field = cfg_parse_boolean(value) == 1;
        return cfg_parse_boolean(value) < 0 ? "true or false" : NULL;
    case SETTING_NUMBER:
        return text_to_int(value, setting->least, setting->most, field)
                   ? NULL
                   : arena_printf(arena, "a whole number from %" PRId64 " to %" PRId64,
                                  setting->least, setting->most);
    case SETTING_SIZE:
        return read_size(arena, value, setting, field)
                   ? NULL
                   : arena_printf(arena, "a size such as \"256M\", of at least %" PRId64 "K",
                                  setting->least / 1024);
    case SETTING_URL:
        *text = read_url(arena, value);
        return *text ? NULL : "an http or https address in ASCII, such as \"https://sho.rt\"";
    case SETTING_PATH:
        *text = *value ? read_path(arena, config->path, value) : NULL;
        return *value == '$' ? "a path; write ~/ for the home folder" : NULL;
    case SETTING_HEADER:
        *text = *value ? header_variable(arena, value) : NULL;
        return NULL;
    default:
        *text = *value ? value : NULL;
        return text_has_control(value) ? "one line of text in quotes" : NULL;
    }
}

static const char *read_urls(struct arena *arena, struct texts values, struct texts *urls)
{
    for (size_t i = 0; i < values.count; i++)
        if (!(values.items[i] = read_url(arena, values.items[i])))
            return "a list of http or https addresses";
    *urls = values;
    return NULL;
}

static const char *read_ranges(struct arena *arena, struct texts values, struct address_ranges *out)
{
    struct address_range *ranges = ARENA_NEW(arena, struct address_range, values.count);

    for (size_t i = 0; i < values.count; i++)
        if (!address_range_parse(values.items[i], &ranges[i]))
            return arena_printf(arena, "a list of addresses or CIDR ranges, and \"%s\" is neither",
                                values.items[i]);
    *out = (struct address_ranges){ ranges, values.count };
    return NULL;
}

bool setting_is_list(const struct setting *setting)
{
    return setting->kind == SETTING_URLS || setting->kind == SETTING_RANGES;
}

const struct err *setting_read(struct arena *arena, const struct setting *setting,
                               struct texts values, struct config *config)
{
    void *field = (char *)config + setting->offset;
    const char *wanted;

    if (values.count == 0)
        return NULL;
    if (setting->kind == SETTING_URLS)
        wanted = read_urls(arena, values, field);
    else if (setting->kind == SETTING_RANGES)
        wanted = read_ranges(arena, values, field);
    else
        wanted = read_one(arena, setting, values.items[0], config, field);
    return wanted ? err_new(arena, ERR_INVALID, "%s must be %s", setting->name, wanted) : NULL;
}

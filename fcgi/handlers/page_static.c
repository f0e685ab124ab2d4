#include "handlers/page_static.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "base/asset.h"

#define OWN_STYLE "site.css"
#define CACHE_FOR_A_DAY "public, max-age=86400"
#define CACHE_FOR_EVER "public, max-age=31536000, immutable"

enum {
    HASH_SIZE = 6,
    OWN_STYLE_MAX = 1024 * 1024
};

static const struct {
    const char *ending, *type;
} media_types[] = {
    { ".css", "text/css; charset=utf-8" },
    { ".js", "text/javascript; charset=utf-8" },
    { ".svg", "image/svg+xml" },
    { ".ico", "image/x-icon" },
};

static const struct asset *built_in(const struct call *call, const char *name)
{
    return asset_find(arena_printf(call->arena, "www/static/%s", name));
}

/* Read each time, so that an edit shows without a restart and all processes agree on the hash. */
static const struct err *read_own_style(const struct call *call, struct asset *out)
{
    const char *path = call->config->stylesheet;
    struct buf content = { .arena = call->arena };
    uint8_t hash[crypto_generichash_BYTES_MIN];
    char block[BUFSIZ];
    FILE *file = fopen(path, "rbe");

    if (!file)
        return err_system(call->arena, "read the stylesheet", path);
    while (!feof(file) && !ferror(file) && content.length <= OWN_STYLE_MAX)
        buf_add(&content, block, fread(block, 1, sizeof block, file));
    bool is_whole = feof(file);
    (void)fclose(file);
    if (!is_whole)
        return err_new(call->arena, ERR_INTERNAL, "stylesheet %s is no file of at most 1 MiB",
                       path);

    crypto_generichash(hash, sizeof hash, (uint8_t *)buf_text(&content), content.length, NULL, 0);
    *out = (struct asset){ OWN_STYLE, text_hex(call->arena, hash, HASH_SIZE), content.length,
                           buf_text(&content) };
    return NULL;
}

static const char *path_of(const struct call *call, const char *hash, const char *name)
{
    return arena_printf(call->arena, "%s/-/static/%s/%s", call->config->base_path, hash, name);
}

const char *page_static_path(const struct call *call, const char *name)
{
    return path_of(call, built_in(call, name)->hash, name);
}

const char *page_static_own_style_path(const struct call *call)
{
    struct asset style = { 0 };

    if (!call->config->stylesheet)
        return NULL;
    /* An unreadable one is still linked: asking for it puts the cause in the log. */
    return path_of(call, read_own_style(call, &style) ? "unreadable" : style.hash, OWN_STYLE);
}

static const struct err *send_file(struct call *call, const struct asset *file, const char *caching)
{
    call->reply.content_type = "application/octet-stream";
    for (size_t i = 0; i < COUNT(media_types); i++)
        if (text_ends_with(file->path, media_types[i].ending))
            call->reply.content_type = media_types[i].type;
    call->reply.cache_control = caching;
    buf_add(&call->reply.body, file->data, file->size);
    return NULL;
}

const struct err *page_static_file(struct call *call)
{
    const char *slash = strchr(call->wildcard, '/');
    const char *name = slash ? slash + 1 : "";
    const struct asset *file = built_in(call, name);
    struct asset own_style = { 0 };

    if (call->config->stylesheet && text_equals(name, OWN_STYLE)) {
        TRY(read_own_style(call, &own_style));
        file = &own_style;
    }
    if (!file)
        return err_new(call->arena, ERR_NOT_FOUND, "There is no such file.");
    /* During an upgrade a page and its files may come from different versions. */
    return send_file(call, file,
                     text_starts_with(call->wildcard, file->hash) ? CACHE_FOR_EVER : "no-cache");
}

const struct err *page_favicon(struct call *call)
{
    return send_file(call, built_in(call, "favicon.ico"), CACHE_FOR_A_DAY);
}

/* Short links stay open to crawlers, or chat programs would show no preview of them. */
const struct err *page_robots(struct call *call)
{
    const char *base = call->config->base_path;

    reply_text(&call->reply, 200, "text/plain; charset=utf-8",
               arena_printf(call->arena, "User-agent: *\nDisallow: %s/-/\nDisallow: %s/v1/\n", base,
                            base));
    call->reply.cache_control = CACHE_FOR_A_DAY;
    return NULL;
}

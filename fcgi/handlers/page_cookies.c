#include "handlers/page_cookies.h"

#include <sodium.h>
#include <string.h>

#include "handlers/page.h"

enum {
    YEAR_SECONDS = 365 * 24 * 60 * 60,
    INSTALL_MARK_SIZE = 4
};

static const struct {
    const char *name;
    bool is_secret;
} cookies[] = {
    [COOKIE_KEY] = { "terse_key", true },
    [COOKIE_KEY_IS_NEW] = { "terse_new", true },
    [COOKIE_ZONE] = { "terse_zone", false },
};

static bool is_https(const struct config *config)
{
    return text_starts_with(config->base_url, "https:");
}

/* Installs on one host get each other's cookies across ports and nested folders, so a secret's
 * name says whose it is. __Host- keeps a neighbouring subdomain from planting one. */
static const char *name_of(const struct call *call, enum cookie cookie)
{
    const struct config *config = call->config;
    uint8_t mark[crypto_generichash_BYTES_MIN];

    if (!cookies[cookie].is_secret)
        return cookies[cookie].name;
    crypto_generichash(mark, sizeof mark, (const uint8_t *)config->base_url,
                       strlen(config->base_url), NULL, 0);
    return arena_printf(call->arena, "%s%s_%s",
                        is_https(config) && !*config->base_path ? "__Host-" : "",
                        cookies[cookie].name, text_hex(call->arena, mark, INSTALL_MARK_SIZE));
}

const char *page_cookie(const struct call *call, enum cookie cookie)
{
    const char *value = request_cookie(&call->request, name_of(call, cookie));

    return !text_is_empty(value) && text_is_utf8(value, strlen(value)) ? value : NULL;
}

const char *page_cookie_key(const struct call *call)
{
    return page_cookie(call, COOKIE_KEY);
}

void page_set_cookie(struct call *call, enum cookie cookie, const char *value)
{
    const struct config *config = call->config;

    /* Lax, because the bookmarklet arrives from another site. */
    reply_header(&call->reply, "Set-Cookie",
                 arena_printf(call->arena, "%s=%s; Path=%s; Max-Age=%d; SameSite=Lax%s%s",
                              name_of(call, cookie), value ? value : "",
                              *config->base_path ? config->base_path : "/",
                              value ? YEAR_SECONDS : 0,
                              cookies[cookie].is_secret ? "; HttpOnly" : "",
                              is_https(config) ? "; Secure" : ""));
}

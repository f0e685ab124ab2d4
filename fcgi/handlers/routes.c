#include "handlers/routes.h"

#include <string.h>

#include "core/link.h"

const struct route *const route_tables[] = {
    api_routes, alert_routes, page_routes, transfer_routes, yourls_routes, visitor_routes, NULL,
};

/* On a match, `wildcard` and `length` give the raw text under the pattern's star, if it has one. */
static bool matches(const char *pattern, const char *path, const char **wildcard, size_t *length)
{
    for (; *pattern != '*'; pattern++, path++)
        if (*pattern != *path || !*pattern)
            return *pattern == *path;

    size_t suffix = strlen(++pattern);
    size_t rest = strlen(path);
    if (rest <= suffix || strcmp(path + rest - suffix, pattern) != 0)
        return false;
    *wildcard = path;
    *length = rest - suffix;
    return true;
}

static const char *method_names(struct arena *arena, unsigned methods)
{
    static const char *const names[] = { "GET, HEAD", "POST", "PATCH", "DELETE" };
    struct texts allowed = { 0 };

    for (size_t i = 0; i < COUNT(names); i++)
        if (methods & 1U << i)
            texts_add(arena, &allowed, names[i]);
    return text_join(arena, allowed, ", ");
}

static const struct err *choose(struct call *call, const char *wildcard, size_t length)
{
    if (!wildcard)
        return NULL;
    call->wildcard = text_percent_decode(call->arena, wildcard, length, &length);
    return text_is_utf8(call->wildcard, length) ? NULL : &link_unknown;
}

const struct err *routes_match(struct call *call, const char **allow)
{
    const char *path = call->request.path;
    bool is_ours = text_starts_with(path, "/-/") || text_starts_with(path, "/v1/");
    bool is_bare_code = !is_ours && path[1] && !strchr(path, '.');
    const char *claimed = NULL; /* the first starred pattern that fits owns the path */
    unsigned methods = 0;
    size_t number = 0;

    for (const struct route *const *table = route_tables; *table; table++) {
        if (*table == visitor_routes && (is_ours || methods))
            break;
        for (const struct route *route = *table; route->pattern; route++) {
            const char *wildcard = NULL;
            size_t length = 0;

            number++;
            if ((is_bare_code && *table != visitor_routes) ||
                !matches(route->pattern, path, &wildcard, &length) ||
                (claimed && strcmp(claimed, route->pattern) != 0))
                continue;
            /* /v1/urls/batch must not hide the link "batch" from the other methods. */
            if (wildcard)
                claimed = route->pattern;
            methods |= route->methods;
            if (route->methods & call->request.method) {
                call->route = route;
                call->route_number = number;
                return choose(call, wildcard, length);
            }
        }
    }
    if (!methods)
        return err_new(call->arena, ERR_NOT_FOUND, "There is nothing at this address.");
    *allow = method_names(call->arena, methods);
    return err_new(call->arena, ERR_METHOD, "This address takes only %s.", *allow);
}

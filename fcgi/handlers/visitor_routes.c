/* The redirect. For a cached link with no guard it touches no database and waits for nothing. */
#include <inttypes.h>
#include <string.h>

#include "core/destination.h"
#include "handlers/page.h"
#include "handlers/routes.h"
#include "store/country.h"
#include "store/gate.h"
#include "store/lookup.h"
#include "store/spool.h"

static bool is_prefetch(const struct request *request)
{
    static const char *const headers[] = { "HTTP_SEC_PURPOSE", "HTTP_PURPOSE", "HTTP_X_PURPOSE",
                                           "HTTP_X_MOZ" };

    for (size_t i = 0; i < COUNT(headers); i++)
        if (agent_is_prefetch(request_variable(request, headers[i])))
            return true;
    return false;
}

static struct agent read_agent(const struct request *request)
{
    struct agent agent = agent_classify(request_variable(request, "HTTP_USER_AGENT"));

    agent.is_bot = agent.is_bot || request->is_head || is_prefetch(request);
    return agent;
}

static void read_country(const struct call *call, char country[static 3])
{
    const struct config *config = call->config;
    const struct countries *countries = call->session.store->countries;

    if (config->country_header && request_is_proxied(&call->request, config->trusted_proxies)) {
        const char *told = request_variable(&call->request, config->country_header);

        /* Proxies say XX when they do not know. */
        if (told && strlen(told) == 2 && strspn(told, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 2 &&
            strcmp(told, "XX") != 0) {
            memcpy(country, told, 3);
            return;
        }
    }
    if (countries) {
        struct in6_addr client = call_client(call);

        country_of(countries, &client, country);
    }
}

static void count_click(const struct call *call, const struct link *link, struct agent agent)
{
    char referrer[REFERRER_MAX + 1] = "";
    struct click click = {
        .at = call->session.now,
        .link_id = link->id,
        .owner_id = link->owner_id,
        .fold = link->fold,
        .agent = agent,
        .referrer = referrer,
    };

    if (!agent.is_bot) {
        read_country(call, click.country);
        /* The referrer of a POST is our own page. */
        if (call->request.method == HTTP_GET)
            agent_referrer_host(request_variable(&call->request, "HTTP_REFERER"), referrer);
    }
    spool_append(call->session.store->spool, &click);
}

/* Only the one URL that a purge can name is left to the CDN. `terse ingest` counts its clicks. */
static bool leave_to_edge(struct call *call, const struct link *link)
{
    int64_t seconds = call->config->edge_max_age;

    if (seconds == 0 || !link_is_cacheable(link) || call->request.method != HTTP_GET ||
        call->request.has_query ||
        strcmp(call->request.path, code_short_url(call->arena, "", link->code)) != 0)
        return false;
    if (link->expires_at && (link->expires_at - call->session.now) / SECOND < seconds)
        seconds = (link->expires_at - call->session.now) / SECOND;
    call->reply.cache_control = arena_printf(
        call->arena, "max-age=0, s-maxage=%" PRId64 ", stale-while-revalidate=0", seconds);
    return true;
}

static const struct err *find_location(const struct call *call, const struct link *link,
                                       const char **location)
{
    *location = link->long_url;
    if (!link->forward_query || !*call->request.query)
        return NULL;
    *location = destination_add_query(call->arena, link->long_url, call->request.query);
    if (text_equals(*location, link->long_url))
        return err_new(call->arena, ERR_INVALID,
                       "The query is too long to add to this link's destination.");
    return NULL;
}

static const struct err *send_on(struct call *call, struct link *link, struct agent agent)
{
    const char *location;

    TRY(find_location(call, link, &location));
    if (link->max_clicks) {
        const struct err *err = gate_use_click(&call->session, link);

        if (err_is(err, ERR_FORBIDDEN)) /* it has a password that the cache did not know of */
            return page_gate(call, link, NULL);
        TRY(err);
        TRY(find_location(call, link, &location)); /* as the database has it now */
    }
    if (!leave_to_edge(call, link))
        count_click(call, link, agent);
    reply_redirect(&call->reply, call->request.method == HTTP_GET ? 302 : 303, location);
    return NULL;
}

static const struct err *find_open_link(struct call *call, struct link *link)
{
    TRY(lookup_link(&call->session, call->wildcard, link));
    return link_check_open(link, call->session.now);
}

static const struct err *link_follow(struct call *call)
{
    struct link link;

    TRY(find_open_link(call, &link));

    struct agent agent = read_agent(&call->request);
    if (link.has_password || (link.max_clicks && agent.is_bot))
        return page_gate(call, &link, NULL);
    return send_on(call, &link, agent);
}

/* The gate's form. Whoever gets through has acted, and counts as a person. */
static const struct err *link_unlock(struct call *call)
{
    struct agent agent = read_agent(&call->request);
    struct form form = { 0 };
    struct link link;

    TRY(find_open_link(call, &link));
    if (!link_is_guarded(&link)) {
        call->allow = "GET, HEAD";
        return err_new(call->arena, ERR_METHOD, "A short link is opened with GET.");
    }
    if (link.has_password) {
        struct in6_addr client = call_client(call);

        TRY(form_add_body(&form, &call->request));
        const char *password = form_value(&form, "password");
        const struct err *err =
            gate_check_password(&call->session, &link, password ? password : "", &client);
        if (err_is(err, ERR_FORBIDDEN))
            return page_gate(call, &link, err);
        TRY(err);
    }
    agent.is_bot = false;
    return send_on(call, &link, agent);
}

const struct route visitor_routes[] = {
    { HTTP_GET, "/*+", ACCESS_ANYONE, FORMAT_HTML, page_preview, ROUTE_QUICK },
    { HTTP_GET, "/*", ACCESS_ANYONE, FORMAT_HTML, link_follow, ROUTE_QUICK },
    { HTTP_POST, "/*", ACCESS_ANYONE, FORMAT_HTML, link_unlock, ROUTE_SLOW },
    { 0 },
};

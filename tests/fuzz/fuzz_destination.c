#include <ctype.h>
#include <strings.h>

#include "core/agent.h"
#include "core/destination.h"
#include "core/host.h"
#include "fuzz.h"

/* A location is fit for a header, and read again it is the same. */
static void check_location(struct arena *arena, const char *location, const char *host)
{
    struct destination again;

    assert(strlen(location) <= DESTINATION_MAX);
    assert(!strncasecmp(location, "http://", 7) || !strncasecmp(location, "https://", 8));
    for (const char *at = location; *at; at++)
        assert(isgraph((unsigned char)*at));

    const struct err *err = destination_parse(arena, location, strlen(location), &again);
    assert(!err && text_equals(again.location, location) && text_equals(again.host, host));
}

void fuzz_one(struct arena *arena, const char *bytes, size_t length)
{
    struct destination destination;
    char referrer[REFERRER_MAX + 1];
    const char *domain;

    agent_referrer_host(bytes, referrer);
    assert(!referrer[strspn(referrer, "abcdefghijklmnopqrstuvwxyz0123456789.-_[]:")]);

    if (!host_parse_domain(arena, bytes, &domain))
        assert(*domain && strlen(domain) <= REFERRER_MAX);

    const struct err *err = destination_parse(arena, bytes, length, &destination);
    if (err) {
        assert(err->kind == ERR_INVALID && text_is_utf8(err->message, strlen(err->message)));
        return;
    }
    check_location(arena, destination.location, destination.host);
    check_location(arena, destination_add_query(arena, destination.location, bytes),
                   destination.host);
    assert(!destination_is_short_link(arena, &destination, "https://sho.rt/go") ||
           text_equals(destination.host, "sho.rt"));

    /* Blocking a link's URL blocks that link. */
    const struct err *no_domain = host_parse_domain(arena, destination.location, &domain);
    assert(no_domain || text_ends_with(destination.host, domain));
}

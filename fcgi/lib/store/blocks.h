/* The domain blocklist. A domain covers its subdomains. Domains are as host_parse_domain gives
 * them. */
#pragma once

#include "base/text.h"
#include "store/session.h"

enum {
    DOMAIN_MAX = 253
};

/* The host and each domain above it: what to look for in blocked_domains. */
struct texts blocks_domains_of(struct arena *arena, const char *host);

/* ERR_INVALID, naming the domain, if the host is blocked. */
const struct err *blocks_check(struct session *session, const char *host);

/* Sets blocked[i] for each of the hosts, with one query. */
const struct err *blocks_check_all(struct session *session, struct texts hosts, bool *blocked);

/* Adds domains, and stops the links that point to them. Either count may be NULL. */
const struct err *blocks_add(struct session *session, struct texts domains, int64_t *new_domains,
                             int64_t *stopped_links);

/* Gives one domain a call, in the session's arena, and NULL at the end. */
struct domain_source {
    const struct err *(*next)(void *context, const char **domain);
    void *context;
};

/* The same for a list of any length, in flat memory. If the source fails, nothing is added. */
const struct err *blocks_import(struct session *session, struct domain_source source,
                                int64_t *new_domains, int64_t *stopped_links);

/* Brings back the links that nothing else blocks. ERR_NOT_FOUND if it is not on the list. */
const struct err *blocks_remove(struct session *session, const char *domain,
                                int64_t *restored_links);

/* Up to `limit` domains that sort after `after` ("" from the start). */
const struct err *blocks_list(struct session *session, const char *after, int64_t limit,
                              struct texts *out);

/* For cron: stops the links that were being made while their domain was being blocked, and finishes
 * an add or a remove that was interrupted. */
const struct err *blocks_settle(struct session *session);

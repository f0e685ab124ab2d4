/* Visitors' reports of harmful links, kept until an admin has dealt with them. */
#pragma once

#include <netinet/in.h>

#include "core/link.h"
#include "store/session.h"

enum {
    REASON_MAX = 500,
    REPORTS_PER_PAGE = 20
};

/* All the open reports of one link. */
struct report {
    int64_t link_id, times;
    moment reported_at;
    struct texts reasons;
    const char *code, *owner_name;
    bool owner_is_admin;
};

struct reports {
    struct report *items;
    size_t count;
    bool has_more;
};

/* Limited by the visitor's address, which is not stored. */
const struct err *reports_add(struct session *session, const struct in6_addr *visitor,
                              const char *code, const char *reason);

/* A page of those whose link id is below the given one, highest first. */
const struct err *reports_list(struct session *session, int64_t below, struct reports *out);

const struct err *reports_close(struct session *session, int64_t link_id);
const struct err *reports_close_of_owner(struct session *session, int64_t owner_id);

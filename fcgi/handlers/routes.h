/* The route tables, each ending in a zeroed row. They are searched in the order of route_tables,
 * and the first match wins. */
#pragma once

#include "handlers/call.h"

extern const struct route api_routes[], alert_routes[], page_routes[], transfer_routes[],
    yourls_routes[], visitor_routes[];

/* Ends in NULL. */
extern const struct route *const route_tables[];

/* Sets call->route and call->wildcard, or fails with 404, or with 405 and `allow`. */
const struct err *routes_match(struct call *call, const char **allow);

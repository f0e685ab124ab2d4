/* /v1/subscriptions */
#pragma once

#include "handlers/call.h"
#include "store/subscriptions.h"

const struct err *alert_api_list(struct call *call);
const struct err *alert_api_add(struct call *call);
const struct err *alert_api_show(struct call *call);
const struct err *alert_api_change(struct call *call);
const struct err *alert_api_remove(struct call *call);
const struct err *alert_api_test(struct call *call);
const struct err *alert_api_dead_letters(struct call *call);
const struct err *alert_api_resend(struct call *call);

/* The pages show the same values. No secret is among them. */
void alert_describe(struct arena *arena, const struct subscription *subscription, json_object *out);

/* Sets deadLetters and next, for the page that the query's `cursor` names. */
const struct err *alert_describe_dead_letters(struct call *call,
                                              const struct subscription *subscription,
                                              json_object *out);

/* The caller's subscription whose id is the route's wildcard. */
const struct err *alert_find(struct call *call, struct subscription *out);

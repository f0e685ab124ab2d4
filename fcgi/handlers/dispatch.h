/* The way of every request: route, access, handler, and the one place where errors are shown. */
#pragma once

#include "handlers/call.h"

/* Routes the request. `store` is NULL while the config is broken. */
void dispatch_begin(struct call *call, struct arena *arena, struct store *store,
                    struct channel *channel, char *const *variables);

/* May give ERR_DEFERRED unless call->session.may_wait, and can then be run again. */
const struct err *dispatch_run(struct call *call);

/* Sends the handler's reply, or the error if there is one. */
void dispatch_finish(struct call *call, const struct err *err);

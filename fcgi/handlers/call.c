#include "handlers/call.h"

#include "store/limits.h"
#include "store/owners.h"

static const struct limit wrong_keys = { "wrong keys", 20, 60 };

struct in6_addr call_client(const struct call *call)
{
    return request_client(&call->request, call->config->trusted_proxies);
}

const struct err *call_sign_in(struct call *call, const char *key)
{
    struct owner *owner = ARENA_NEW(call->arena, struct owner, 1);
    const struct err *err = owners_by_key(&call->session, key, owner);

    if (err_is(err, ERR_UNAUTHORIZED) && call->config->public) {
        struct in6_addr client = call_client(call);

        TRY(limits_take(&call->session, &wrong_keys, limits_client(call->arena, &client), NULL));
    }
    call->owner = err ? NULL : owner;
    return err;
}

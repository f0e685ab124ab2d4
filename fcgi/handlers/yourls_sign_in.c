#include <stdlib.h>
#include <string.h>

#include "handlers/yourls.h"
#include "store/owners.h"
#include "store/yourls_tokens.h"

enum {
    TIMED_SIGNATURE_SECONDS = 43200
};

static const struct err refused = { .kind = ERR_UNAUTHORIZED, .message = "Wrong credentials." };

static const struct err *by_token(struct call *call, const char *signature, const char *timestamp)
{
    struct owner *owner = ARENA_NEW(call->arena, struct owner, 1);
    struct in6_addr client = call_client(call);

    TRY(yourls_signer(&call->session, &client, signature, timestamp, owner));
    call->owner = owner;
    return NULL;
}

static const struct err *by_timed_signature(struct call *call, const char *signature,
                                            const char *timestamp)
{
    /* Python's time() has a fraction, which YOURLS takes. */
    const char *whole = arena_strndup(call->arena, timestamp, strcspn(timestamp, "."));
    int64_t seconds;

    if (!text_to_int(whole, 0, INT64_MAX, &seconds) ||
        llabs(call->session.now / SECOND - seconds) >= TIMED_SIGNATURE_SECONDS)
        return &refused;
    return by_token(call, signature, timestamp);
}

/* A token of 32 characters looks like a key, so one that is no key is not yet a wrong one. */
static const struct err *by_signature(struct call *call, const char *signature)
{
    struct owner *owner = ARENA_NEW(call->arena, struct owner, 1);
    const struct err *err = owner_key_is_well_formed(signature)
                                ? owners_by_key(&call->session, signature, owner)
                                : &refused;

    if (err_is(err, ERR_UNAUTHORIZED))
        return by_token(call, signature, NULL);
    if (!err)
        call->owner = owner;
    return err;
}

/* There are no passwords here: an owner's key stands in for one. */
static const struct err *by_password(struct call *call, const char *username, const char *password)
{
    TRY(call_sign_in(call, password));
    return text_equals(call->owner->name, username) ? NULL : &refused;
}

const struct err *yourls_sign_in(struct yourls *yourls)
{
    struct call *call = yourls->call;
    const char *signature = yourls_parameter(yourls, "signature");
    const char *username = yourls_parameter(yourls, "username");
    const char *password = yourls_parameter(yourls, "password");

    if (*signature && form_find(&yourls->form, "timestamp"))
        return by_timed_signature(call, signature, yourls_parameter(yourls, "timestamp"));
    if (*signature)
        return by_signature(call, signature);
    if (*username && *password)
        return by_password(call, username, password);
    return call->config->public && !*username && !*password ? NULL : &refused;
}

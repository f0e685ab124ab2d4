/* How each channel carries a message. */
#pragma once

#include <sys/types.h>

#include "outbound.h"
#include "store/deliveries.h"

/* One try at one message: a transfer of libcurl's, or a child process. */
struct attempt {
    struct arena arena; /* holds all of it */
    const struct config *config;
    const struct carrier *carrier;
    struct delivery delivery;
    struct outbound *outbound;
    pid_t child;
};

struct carrier {
    /* Sets `outbound` or `child`. It keeps nothing of the subscription's. */
    const struct err *(*start)(struct attempt *attempt, const struct subscription *subscription);

    /* What the end of the transfer means. `err` is NULL if there was a reply. */
    struct outcome (*judge)(struct attempt *attempt, const struct err *err,
                            const struct outbound_reply *reply);
};

extern const struct carrier webhook_carrier, email_carrier, push_carrier, sms_carrier;

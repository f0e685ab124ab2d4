/* Sends the messages that are due, many at once. Any number of senders may run, on any host. */
#pragma once

#include <stdatomic.h>

#include "store/session.h"

/* Returns when nothing is due. From the tick `until` it only finishes what is under way; once
 * `stop` is set it gives that two seconds. */
const struct err *sender_run(struct session *session, int64_t until, const atomic_bool *stop);

/* Hands a message to the host's sendmail without waiting for it. */
#pragma once

#include <sys/types.h>

#include "store/deliveries.h"

const struct err *sendmail_start(struct arena *arena, const char *program, const char *from,
                                 const char *to, const char *message, pid_t *child);

/* False while it runs. With `give_up` it is killed first. */
bool sendmail_finish(struct arena *arena, pid_t child, bool give_up, struct outcome *outcome);

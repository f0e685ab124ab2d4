/* Tells the admins when this host has lost clicks since it last did. */
#pragma once

#include "store/session.h"

const struct err *losses_report(struct session *session);

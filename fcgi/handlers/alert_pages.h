/* The settings pages under /-/alerts, and the link that ends an email subscription. */
#pragma once

#include "handlers/call.h"

const struct err *alert_page_list(struct call *call);
const struct err *alert_page_new(struct call *call);
const struct err *alert_page_add(struct call *call);
const struct err *alert_page_show(struct call *call);
const struct err *alert_page_change(struct call *call);
const struct err *alert_page_remove(struct call *call);
const struct err *alert_page_test(struct call *call);
const struct err *alert_page_resend(struct call *call);

/* GET only asks, because mail scanners open links. POST is RFC 8058's one click. */
const struct err *alert_page_unsubscribe(struct call *call);

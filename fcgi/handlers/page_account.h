/* Signing in and out, and the owner's own page. */
#pragma once

#include "handlers/call.h"

/* For sign_in.html, which then leads back to the page that was asked for. */
json_object *page_sign_in_data(struct call *call);

const struct err *page_sign_in_form(struct call *call);
const struct err *page_sign_in(struct call *call);
const struct err *page_sign_out(struct call *call);
const struct err *page_account(struct call *call);

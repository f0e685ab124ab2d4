/* The handlers of page_routes.c, by the file that holds them. */
#pragma once

#include "handlers/call.h"

/* page_shorten.c */
const struct err *page_home(struct call *call);
const struct err *page_shorten(struct call *call);

/* page_links.c */
const struct err *page_links(struct call *call);
const struct err *page_edit_form(struct call *call);
const struct err *page_edit(struct call *call);
const struct err *page_delete_form(struct call *call);
const struct err *page_delete(struct call *call);
const struct err *page_qr_svg(struct call *call);
const struct err *page_qr_png(struct call *call);

/* page_stats.c */
const struct err *page_link_stats(struct call *call);
const struct err *page_link_csv(struct call *call);
const struct err *page_overview(struct call *call);
const struct err *page_overview_csv(struct call *call);

/* page_visitor.c */
const struct err *page_report_form(struct call *call);
const struct err *page_report(struct call *call);

/* page_blocklist.c */
const struct err *page_blocklist(struct call *call);
const struct err *page_block(struct call *call);
const struct err *page_unblock(struct call *call);

/* page_reports.c */
const struct err *page_reports(struct call *call);
const struct err *page_review(struct call *call);
const struct err *page_set_disabled(struct call *call);

/* For a change that may touch very many links, in milliseconds. */
enum {
    PAGE_LONG_JOB = 25000
};

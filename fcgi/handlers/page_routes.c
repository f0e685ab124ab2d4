#include "handlers/page_account.h"
#include "handlers/page_handlers.h"
#include "handlers/page_static.h"
#include "handlers/routes.h"

/* No post is ACCESS_ANYONE, so each is checked for coming from this site. */
const struct route page_routes[] = {
    { HTTP_GET, "/", ACCESS_OPTIONAL, FORMAT_HTML, page_home, 0 },
    { HTTP_POST, "/", ACCESS_OPTIONAL, FORMAT_HTML, page_shorten, 0 },
    { HTTP_GET, "/-/sign-in", ACCESS_OPTIONAL, FORMAT_HTML, page_sign_in_form, 0 },
    { HTTP_POST, "/-/sign-in", ACCESS_OPTIONAL, FORMAT_HTML, page_sign_in, 0 },
    { HTTP_POST, "/-/sign-out", ACCESS_OPTIONAL, FORMAT_HTML, page_sign_out, 0 },
    { HTTP_GET, "/-/report", ACCESS_ANYONE, FORMAT_HTML, page_report_form, 0 },
    { HTTP_POST, "/-/report", ACCESS_OPTIONAL, FORMAT_HTML, page_report, 0 },

    { HTTP_GET, "/-/account", ACCESS_OWNER, FORMAT_HTML, page_account, 0 },
    { HTTP_GET, "/-/links", ACCESS_OWNER, FORMAT_HTML, page_links, 0 },
    { HTTP_GET, "/-/link", ACCESS_OWNER, FORMAT_HTML, page_link_stats, 0 },
    { HTTP_GET, "/-/link.csv", ACCESS_OWNER, FORMAT_HTML, page_link_csv, 0 },
    { HTTP_GET, "/-/overview", ACCESS_OWNER, FORMAT_HTML, page_overview, 0 },
    { HTTP_GET, "/-/overview.csv", ACCESS_OWNER, FORMAT_HTML, page_overview_csv, 0 },
    { HTTP_GET, "/-/qr.svg", ACCESS_OWNER, FORMAT_HTML, page_qr_svg, 0 },
    { HTTP_GET, "/-/qr.png", ACCESS_OWNER, FORMAT_HTML, page_qr_png, 0 },
    { HTTP_GET, "/-/edit", ACCESS_OWNER, FORMAT_HTML, page_edit_form, 0 },
    { HTTP_POST, "/-/edit", ACCESS_OWNER, FORMAT_HTML, page_edit, 0 },
    { HTTP_GET, "/-/delete", ACCESS_OWNER, FORMAT_HTML, page_delete_form, 0 },
    { HTTP_POST, "/-/delete", ACCESS_OWNER, FORMAT_HTML, page_delete, 0 },

    { HTTP_GET, "/-/reports", ACCESS_ADMIN, FORMAT_HTML, page_reports, 0 },
    { HTTP_POST, "/-/reports", ACCESS_ADMIN, FORMAT_HTML, page_review, 0 },
    { HTTP_POST, "/-/disable", ACCESS_ADMIN, FORMAT_HTML, page_set_disabled, 0 },
    { HTTP_GET, "/-/blocklist", ACCESS_ADMIN, FORMAT_HTML, page_blocklist, 0 },
    { HTTP_POST, "/-/blocklist", ACCESS_ADMIN, FORMAT_HTML, page_block, 0 },
    { HTTP_POST, "/-/unblock", ACCESS_ADMIN, FORMAT_HTML, page_unblock, 0 },

    { HTTP_GET, "/-/static/*", ACCESS_ANYONE, FORMAT_HTML, page_static_file, ROUTE_QUICK },
    { HTTP_GET, "/favicon.ico", ACCESS_ANYONE, FORMAT_HTML, page_favicon, ROUTE_QUICK },
    { HTTP_GET, "/robots.txt", ACCESS_ANYONE, FORMAT_HTML, page_robots, ROUTE_QUICK },
    { 0 },
};

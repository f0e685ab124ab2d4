#include "handlers/page_account.h"
#include "handlers/page_static.h"
#include "handlers/routes.h"

const struct route page_routes[] = {
    { HTTP_GET, "/", ACCESS_OPTIONAL, FORMAT_HTML, page_sign_in_form, 0 },
    { HTTP_GET, "/-/sign-in", ACCESS_OPTIONAL, FORMAT_HTML, page_sign_in_form, 0 },
    { HTTP_POST, "/-/sign-in", ACCESS_OPTIONAL, FORMAT_HTML, page_sign_in, 0 },
    { HTTP_POST, "/-/sign-out", ACCESS_OPTIONAL, FORMAT_HTML, page_sign_out, 0 },
    { HTTP_GET, "/-/account", ACCESS_OWNER, FORMAT_HTML, page_account, 0 },

    { HTTP_GET, "/-/static/*", ACCESS_ANYONE, FORMAT_HTML, page_static_file, ROUTE_QUICK },
    { HTTP_GET, "/favicon.ico", ACCESS_ANYONE, FORMAT_HTML, page_favicon, ROUTE_QUICK },
    { HTTP_GET, "/robots.txt", ACCESS_ANYONE, FORMAT_HTML, page_robots, ROUTE_QUICK },
    { 0 },
};

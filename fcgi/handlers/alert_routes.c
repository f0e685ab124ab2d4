#include "handlers/alert_api.h"
#include "handlers/alert_pages.h"
#include "handlers/routes.h"

const struct route alert_routes[] = {
    { HTTP_GET, "/v1/subscriptions", ACCESS_OWNER, FORMAT_JSON, alert_api_list, 0 },
    { HTTP_POST, "/v1/subscriptions", ACCESS_OWNER, FORMAT_JSON, alert_api_add, 0 },
    { HTTP_POST, "/v1/subscriptions/*/test", ACCESS_OWNER, FORMAT_JSON, alert_api_test, 0 },
    { HTTP_POST, "/v1/subscriptions/*/resend", ACCESS_OWNER, FORMAT_JSON, alert_api_resend, 0 },
    { HTTP_GET, "/v1/subscriptions/*/dead-letters", ACCESS_OWNER, FORMAT_JSON,
      alert_api_dead_letters, 0 },
    { HTTP_GET, "/v1/subscriptions/*", ACCESS_OWNER, FORMAT_JSON, alert_api_show, 0 },
    { HTTP_PATCH, "/v1/subscriptions/*", ACCESS_OWNER, FORMAT_JSON, alert_api_change, 0 },
    { HTTP_DELETE, "/v1/subscriptions/*", ACCESS_OWNER, FORMAT_JSON, alert_api_remove, 0 },

    { HTTP_GET, "/-/alerts", ACCESS_OWNER, FORMAT_HTML, alert_page_list, 0 },
    { HTTP_POST, "/-/alerts", ACCESS_OWNER, FORMAT_HTML, alert_page_add, 0 },
    { HTTP_GET, "/-/alerts/new/*", ACCESS_OWNER, FORMAT_HTML, alert_page_new, 0 },
    { HTTP_POST, "/-/alerts/*/test", ACCESS_OWNER, FORMAT_HTML, alert_page_test, 0 },
    { HTTP_POST, "/-/alerts/*/resend", ACCESS_OWNER, FORMAT_HTML, alert_page_resend, 0 },
    { HTTP_POST, "/-/alerts/*/remove", ACCESS_OWNER, FORMAT_HTML, alert_page_remove, 0 },
    { HTTP_GET, "/-/alerts/*", ACCESS_OWNER, FORMAT_HTML, alert_page_show, 0 },
    { HTTP_POST, "/-/alerts/*", ACCESS_OWNER, FORMAT_HTML, alert_page_change, 0 },

    { HTTP_GET | HTTP_POST, "/-/unsubscribe/*", ACCESS_ANYONE, FORMAT_HTML, alert_page_unsubscribe,
      0 },
    { 0 },
};

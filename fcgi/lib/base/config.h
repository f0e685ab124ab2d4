/* The config file. Each key is a row of the table in config.c. */
#pragma once

#include "base/address.h"
#include "base/err.h"
#include "base/text.h"

/* An optional text that is not set is NULL. */
struct config {
    const char *path;

    const char *database, *replica;
    int64_t database_connections;

    const char *base_url;    /* "https://example.com/go": no final slash, no default port */
    const char *base_origin; /* "https://example.com" */
    const char *base_path;   /* "/go", or "" */

    const char *state_dir;
    int64_t cache_size, spool_size; /* bytes */

    bool public;
    int64_t create_limit, keep_expired_days;

    struct address_ranges trusted_proxies;
    const char *country_database;
    const char *country_header; /* as its CGI variable: HTTP_CF_IPCOUNTRY */

    const char *site_name, *stylesheet;

    int64_t edge_max_age;
    struct texts edge_purge; /* caches that take HTTP PURGE */
    const char *cloudflare_api, *cloudflare_zone, *cloudflare_token;

    struct address_ranges notify_allow;
    const char *mail_from, *sendmail, *smtp_url, *smtp_user, *smtp_password;
    const char *twilio_api, *twilio_account, *twilio_token, *twilio_from;
};

/* The file to read: `named` (TERSE_CONFIG) if not NULL, else the user's own if it exists, else
 * the system's. */
const char *config_locate(struct arena *arena, const char *named);

/* Makes a leading ~/ the home folder, by the user database: mod_fcgid passes no environment. */
const char *config_expand_home(struct arena *arena, const char *path);

/* ~/.config/terse/terse.conf */
const char *config_user_path(struct arena *arena);

/* An error names the file and the line. The strings live as long as the arena. */
const struct err *config_load(struct arena *arena, const char *path, struct config *out);

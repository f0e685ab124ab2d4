#include "store/zones.h"

#include <string.h>

#include "store/db.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

enum {
    ZONE_MAX = 64
};

/* PostgreSQL would also take abbreviations and POSIX rules, such as CET and UTC+5, and read them
 * otherwise than people mean them. Its list of names takes too long to ask for. */
static bool is_shaped_like_a_name(const char *zone)
{
    size_t letters = strspn(zone, LETTERS "/_-");

    if (text_starts_with(zone, "Etc/GMT"))
        letters += strspn(zone + letters, "+0123456789");
    return strchr(zone, '/') && !zone[letters] && letters <= ZONE_MAX;
}

const struct err *zones_check(struct session *session, const char *zone)
{
    if (strcasecmp(zone, "UTC") == 0 || strcasecmp(zone, "GMT") == 0)
        return NULL;
    if (is_shaped_like_a_name(zone)) {
        const struct err *err = db_query(session, &Q_STATS_CHECK_ZONE, PARAMS(zone), NULL);

        if (!err || !text_equals(session->sqlstate, "22023"))
            return err;
    }
    return err_in_field(
        session->arena, "tz",
        err_new(session->arena, ERR_INVALID,
                "The time zone (tz) is not known. Give UTC, or an IANA name such as "
                "Europe/Paris or Asia/Kolkata."));
}

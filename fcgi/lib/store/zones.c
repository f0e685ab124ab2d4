#include "store/zones.h"

#include <string.h>

#include "store/db.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

const char *zones_unambiguous(const char *zone)
{
    static const char *const links[][2] = {
        { "CET", "Europe/Brussels" },
        { "MET", "Europe/Brussels" },
        { "EET", "Europe/Athens" },
        { "WET", "Europe/Lisbon" },
    };

    for (size_t i = 0; i < COUNT(links); i++)
        if (strcasecmp(zone, links[i][0]) == 0)
            return links[i][1];
    return zone;
}

/* PostgreSQL would also take abbreviations and POSIX rules, such as PDT and UTC+5, and read them
 * otherwise than people mean them. Only its list of names rules them out, but that is slow to make,
 * so a name of the shape Area/City, which can be neither, is simply tried. */
static const struct err *look_up(struct session *session, const char *zone, int64_t *matches)
{
    if (zone[strspn(zone, LETTERS "0123456789/_+-")])
        return NULL;
    if (!strchr(zone, '/') || zone[strspn(zone, LETTERS "/_-")])
        return db_count(session, &Q_STATS_FIND_ZONE, PARAMS(zone), matches);

    const struct err *err = db_count(session, &Q_STATS_TRY_ZONE, PARAMS(zone), matches);
    return text_equals(session->sqlstate, "22023") ? NULL : err;
}

const struct err *zones_check(struct session *session, const char *zone)
{
    int64_t matches = strcasecmp(zone, "UTC") == 0;

    if (!matches)
        TRY(look_up(session, zone, &matches));
    if (matches)
        return NULL;
    return err_in_field(
        session->arena, "tz",
        err_new(session->arena, ERR_INVALID,
                "The time zone (tz) is not known. Give UTC, or an IANA name such as "
                "Europe/Paris or Asia/Kolkata."));
}

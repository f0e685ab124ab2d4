#include "store/gate.h"

#include <inttypes.h>

#include "store/changes.h"
#include "store/follow.h"
#include "store/limits.h"
#include "store/links.h"
#include "store/password.h"

static const struct limit client_guesses = { "wrong passwords", 10, 60 };
static const struct limit link_guesses = { "wrong passwords for this link", 100, 60 };

const struct err *gate_check_password(struct session *session, struct link *link,
                                      const char *password, const struct in6_addr *client)
{
    struct arena *arena = session->arena;
    struct limit_turn by_client;
    struct limit_turn by_link;

    TRY(links_named(session, link->code, link));
    TRY(link_check_open(link, session->now));
    if (!link->has_password)
        return NULL;

    /* Turns are taken first and given back after, or parallel guesses would all get through. */
    TRY(limits_take(session, &client_guesses,
                    arena_printf(arena, "%" PRId64 " %s", link->id, limits_client(arena, client)),
                    &by_client));
    TRY(limits_take(session, &link_guesses, param_int(arena, link->id), &by_link));
    session_close(session); /* others can use the connection meanwhile */
    TRY(password_verify(session, password, link->password_hash));
    TRY(limits_give_back(session, &by_client));
    return limits_give_back(session, &by_link);
}

static const struct err *use_click(struct session *session, struct link *link)
{
    bool is_unlocked = link->has_password;

    TRY(links_lock(session, link->code, link));
    TRY(link_check_open(link, session->now));
    if (link->has_password && !is_unlocked)
        return err_new(session->arena, ERR_FORBIDDEN, "This link has just been given a password.");
    if (!link->max_clicks)
        return NULL;
    if (++link->used_clicks >= link->max_clicks)
        link->used_up_at = session->now;
    TRY(db_query(session, &Q_LINKS_USE_CLICK,
                 PARAMS(link->fold, link->code, param_time(session->arena, link->used_up_at)),
                 NULL));
    return link->used_up_at ? changes_record(session, CHANGE_USED_UP, (struct links){ link, 1 })
                            : NULL;
}

const struct err *gate_use_click(struct session *session, struct link *link)
{
    TRY(db_begin(session));
    TRY(db_end(session, use_click(session, link)));
    /* The click is spent, so the visitor gets through even if this fails. */
    if (link->used_up_at)
        follow_changes(session);
    return NULL;
}

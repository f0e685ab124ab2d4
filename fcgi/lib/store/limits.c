#include "store/limits.h"

#include <inttypes.h>

#include "store/db.h"
#include "store/install.h"

/* A subject's turns are numbered. The next one is allowed once the one `most` places back has left
 * the window, so the cost does not grow with the limit. */
const struct err *limits_take(struct session *session, const struct limit *limit,
                              const char *subject, struct limit_turn *turn)
{
    struct arena *arena = session->arena;
    const char *key;
    struct rows *row;

    TRY(install_hash(session, arena_printf(arena, "%s\n%s", limit->what, subject), &key));
    do {
        TRY(db_query_row(session, &Q_LIMITS_TAKE,
                         PARAMS(key, param_int(arena, limit->most),
                                param_int(arena, limit->seconds),
                                param_bool(session->transaction_depth == 0)),
                         &row));
        if (!row_is_null(row, "wait")) {
            int wait = (int)row_int(row, "wait");
            struct err *err = err_new(arena, ERR_LIMITED,
                                      "Too many %s: the limit is %" PRId64 " in %" PRId64
                                      " seconds. Try again in "
                                      "%d s.",
                                      limit->what, limit->most, limit->seconds, wait);

            err->retry_after = wait;
            return err;
        }
    } while (row_is_null(row, "number")); /* a rival took that number */
    if (turn)
        *turn = (struct limit_turn){ key, row_int(row, "number") };
    return NULL;
}

const struct err *limits_give_back(struct session *session, const struct limit_turn *turn)
{
    return db_query(session, &Q_LIMITS_GIVE_BACK,
                    PARAMS(turn->key, param_int(session->arena, turn->number)), NULL);
}

const char *limits_client(struct arena *arena, const struct in6_addr *address)
{
    struct in6_addr network = address_network(address);

    return text_hex(arena, &network, sizeof network);
}

const struct err *limits_prune(struct session *session)
{
    return db_query(session, &Q_LIMITS_PRUNE, NO_PARAMS, NULL);
}

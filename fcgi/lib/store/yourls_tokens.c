#include "store/yourls_tokens.h"

#include <ctype.h>

#include "store/limits.h"
#include "store/owners.h"

enum {
    TOKEN_MIN = 8,
    TOKEN_MAX = 200
};

/* At 600 a minute, trying all tokens of YOURLS's 10 hex digits takes 3,000 years. */
static const struct limit client_guesses = { "wrong signatures", 30, 60 };
static const struct limit all_guesses = { "wrong signatures from all clients", 600, 60 };

static bool is_token(const char *text)
{
    size_t length = 0;

    while (isgraph((unsigned char)text[length]))
        length++;
    return !text[length] && length >= TOKEN_MIN && length <= TOKEN_MAX;
}

const struct err *yourls_adopt_token(struct session *session, int64_t owner_id, const char *token)
{
    struct arena *arena = session->arena;
    int64_t adopted;

    if (!is_token(token))
        return err_new(arena, ERR_INVALID,
                       "A YOURLS signature token is %d to %d ASCII characters with no space. The "
                       "Tools page of YOURLS shows yours.",
                       TOKEN_MIN, TOKEN_MAX);
    TRY(db_count(session, &Q_YOURLS_ADOPT, PARAMS(param_int(arena, owner_id), token), &adopted));
    return adopted ? NULL : err_new(arena, ERR_CONFLICT, "Another owner has this YOURLS token.");
}

const struct err *yourls_signer(struct session *session, const struct in6_addr *client,
                                const char *signature, const char *timestamp, struct owner *out)
{
    struct limit_turn client_turn;
    struct limit_turn any_turn;
    struct rows *rows;

    /* Counted before the comparison, so that guesses sent together cannot outrun the limit. */
    TRY(limits_take(session, &client_guesses, limits_client(session->arena, client), &client_turn));
    TRY(limits_take(session, &all_guesses, "", &any_turn));
    TRY(db_query(session, &Q_YOURLS_SIGNER, PARAMS(signature, timestamp), &rows));
    if (!rows_next(rows))
        return err_new(session->arena, ERR_UNAUTHORIZED, "No owner has this signature.");
    *out = owner_from_row(rows);
    TRY(limits_give_back(session, &client_turn));
    return limits_give_back(session, &any_turn);
}

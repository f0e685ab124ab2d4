#include "store/password.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Argon2id at the cost that OWASP recommends. */
enum {
    PASSES = 2,
    MEMORY = 19 * 1024 * 1024
};

/* A lock on state_dir itself serves threads and processes alike. Without the folder, the number of
 * threads is the bound. */
static const struct err *take_turn(struct session *session, int *turn)
{
    *turn = open(session->config->state_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (*turn >= 0 && flock(*turn, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (session->deadline && clock_ticks() >= session->deadline) {
            close(*turn);
            return err_new(session->arena, ERR_UNAVAILABLE, "too many passwords are being checked");
        }
        clock_sleep(2);
    }
    return NULL;
}

static void end_turn(int turn)
{
    if (turn >= 0)
        close(turn);
}

const struct err *password_hash(struct session *session, const char *password, const char **hash)
{
    char *text = arena_alloc(session->arena, crypto_pwhash_STRBYTES);
    int turn;

    TRY(take_turn(session, &turn));
    int failed = crypto_pwhash_str(text, password, strlen(password), PASSES, MEMORY);
    end_turn(turn);
    *hash = text;
    return failed ? err_new(session->arena, ERR_UNAVAILABLE, "no memory to hash a password") : NULL;
}

const struct err *password_verify(struct session *session, const char *password, const char *hash)
{
    int turn;

    TRY(take_turn(session, &turn));
    int differs = crypto_pwhash_str_verify(hash, password, strlen(password));
    end_turn(turn);
    if (differs)
        return err_in_field(session->arena, "password",
                            err_new(session->arena, ERR_FORBIDDEN, "That is not the password."));
    return NULL;
}

#include "store/log_receipts.h"

#include <sodium.h>
#include <string.h>

#include "store/db.h"
#include "store/install.h"

const struct err *log_digest_start(struct session *session, struct log_digest *out)
{
    static const uint8_t purpose[] = "log receipts";
    struct install install;

    TRY(install_get(session, &install));
    crypto_generichash(out->bytes, sizeof out->bytes, purpose, sizeof purpose, install.secret,
                       sizeof install.secret);
    return NULL;
}

struct log_digest log_digest_next(struct log_digest before, const char *line)
{
    struct log_digest next;

    crypto_shorthash_siphashx24(next.bytes, (const uint8_t *)line, strlen(line), before.bytes);
    return next;
}

static bool is_digest_at(const struct rows *receipt, const char *column, size_t index,
                         const struct log_digest *digest)
{
    size_t size;
    const uint8_t *bytes = row_bytes(receipt, column, &size);

    return (index + 1) * sizeof *digest <= size &&
           memcmp(bytes + index * sizeof *digest, digest, sizeof *digest) == 0;
}

/* Two edges' logs can begin with the same line, so a receipt holds only if the shorter of the two
 * stretches is the start of the other. An older, shorter copy is checked at the highest rung of the
 * ladder that it reaches, which is more than half way. */
static size_t lines_covered(const struct rows *receipt, const struct log_digest *digests,
                            size_t length)
{
    size_t known = (size_t)row_int(receipt, "length"), rung = 0;

    if (known <= length)
        return is_digest_at(receipt, "tail", 0, &digests[known - 1]) ? known : 0;
    while ((size_t)2 << rung <= length)
        rung++;
    return is_digest_at(receipt, "ladder", rung, &digests[((size_t)1 << rung) - 1]) ? length : 0;
}

const struct err *log_receipts_take(struct session *session, const struct log_digest *digests,
                                    size_t length, size_t *counted)
{
    struct arena *arena = session->arena;
    const char *head = param_bytes(arena, digests, sizeof *digests);
    struct buf ladder = { .arena = arena };
    int64_t extended = 0;
    struct rows *receipts;

    TRY(db_query(session, &Q_EDGE_LOCK_RECEIPTS, PARAMS(head), NULL));
    TRY(db_query(session, &Q_EDGE_RECEIPTS, PARAMS(head), &receipts));
    *counted = 0;
    while (rows_next(receipts)) {
        size_t covered = lines_covered(receipts, digests, length);

        if (covered > *counted) {
            *counted = covered;
            extended = row_int(receipts, "id");
        }
    }
    if (*counted == length)
        return NULL;

    for (size_t line = 1; line <= length; line *= 2)
        buf_add(&ladder, &digests[line - 1], sizeof *digests);
    return db_query(session, &Q_EDGE_WRITE_RECEIPT,
                    PARAMS(param_int_or_null(arena, extended), head,
                           param_int(arena, (int64_t)length),
                           param_bytes(arena, &digests[length - 1], sizeof *digests),
                           param_bytes(arena, ladder.data, ladder.length)),
                    NULL);
}

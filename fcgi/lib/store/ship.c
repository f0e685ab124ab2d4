#include "store/ship.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "store/db.h"
#include "store/spool.h"

/* Summed at a time. More would add up better, and take more of the web process's memory. */
enum {
    CHUNK = 1536 * 1024
};

struct segment {
    const char *name;
    int fd;
    int64_t size, damaged;
};

/* The length of the chunk's beginning that cuts no record in two. */
static size_t whole_records(const uint8_t *chunk, size_t length)
{
    struct click click;

    if (length < CHUNK)
        return length;
    for (size_t at = length - 2 * (size_t)CLICK_RECORD_MAX; at < length - CLICK_RECORD_MAX; at++)
        if (click_decode(chunk + at, length - at, &click))
            return at;
    return length - CLICK_RECORD_MAX;
}

static const struct err *ship_content(struct session *session, struct segment *segment)
{
    struct arena *arena = session->arena;
    int64_t is_new;

    TRY(db_count(session, &Q_STATS_ADD_RECEIPT, PARAMS(segment->name), &is_new));
    if (!is_new)
        return NULL;

    uint8_t *chunk =
        arena_grow(arena, NULL, 0, segment->size < CHUNK ? (size_t)segment->size : CHUNK);
    struct arena mark = *arena;
    for (int64_t at = 0; at < segment->size; arena_rewind(arena, mark)) {
        int64_t left = segment->size - at;
        ssize_t length = pread(segment->fd, chunk, left < CHUNK ? (size_t)left : CHUNK, at);

        if (length <= 0)
            return err_system(arena, "read the spool's segment", segment->name);
        size_t whole = whole_records(chunk, (size_t)length);
        TRY(ship_sums(session, chunk, whole, &segment->damaged));
        at += (int64_t)whole;
    }
    return NULL;
}

/* The receipt commits with the sums. If the file then outlives a crash, it counts nothing more. */
static const struct err *ship_segment(struct session *session, const char *name, int fd)
{
    struct segment segment = { name, fd, lseek(fd, 0, SEEK_END), 0 };

    TRY(db_begin(session));
    TRY(db_end(session, ship_content(session, &segment)));
    spool_remove(session->store->spool, name, segment.size);
    if (segment.damaged) {
        board_count(session->store->board, COUNT_CLICKS_LOST, (uint64_t)segment.damaged);
        log_line("spool: skipped a torn record in %s; the clicks around it are counted", name);
    }
    return NULL;
}

const struct err *ship_spool(struct session *session, int64_t patience)
{
    struct spool *spool = session->store->spool;
    struct texts segments = spool_close(spool, session->arena, 1);
    int64_t began = clock_ticks();
    struct arena mark = *session->arena;

    for (size_t i = 0; i < segments.count; i++, arena_rewind(session->arena, mark)) {
        int fd;

        while ((fd = spool_claim(spool, segments.items[i])) == SPOOL_BUSY &&
               clock_ticks() - began < patience)
            clock_sleep(2);
        if (fd < 0)
            continue;

        const struct err *err = ship_segment(session, segments.items[i], fd);
        close(fd);
        TRY(err);
        /* A backlog must leave the caller half of its time. */
        if (session->deadline && clock_ticks() - began > session->deadline - clock_ticks())
            break;
    }
    return NULL;
}

const struct err *ship_prune_receipts(struct session *session)
{
    return db_query(session, &Q_STATS_PRUNE_RECEIPTS, NO_PARAMS, NULL);
}

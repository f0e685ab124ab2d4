#include "store/ship.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/log.h"
#include "store/db.h"
#include "store/fault.h"
#include "store/spool.h"

/* Summed at a time. More would add up better, and its index take more of the web process's memory.
 */
enum {
    CHUNK = 5 * 1024 * 1024
};

struct segment {
    const char *name;
    int fd;
    int64_t size, damaged;
};

struct chunk {
    struct session *session;
    const uint8_t *records;
    size_t length, whole;
    int64_t *damaged;
    const struct err *err;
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

static int sum_chunk(void *context)
{
    struct chunk *chunk = context;

    chunk->whole = whole_records(chunk->records, chunk->length);
    chunk->err = ship_sums(chunk->session, chunk->records, chunk->whole, chunk->damaged);
    return 0;
}

/* Mapped and not read: the records are in the page cache already. Moves `at` on. */
static const struct err *ship_chunk(struct session *session, struct segment *segment, int64_t *at)
{
    int64_t left = segment->size - *at;
    int64_t lead = *at % getpagesize();
    struct chunk chunk = { .session = session,
                           .length = left < CHUNK ? (size_t)left : CHUNK,
                           .damaged = &segment->damaged };
    size_t size = (size_t)lead + chunk.length;
    uint8_t *map = mmap(NULL, size, PROT_READ, MAP_SHARED, segment->fd, *at - lead);

    if (map == MAP_FAILED)
        return err_system(session->arena, "read the spool's segment", segment->name);
    chunk.records = map + lead;

    bool is_cut_off = fault_guard(sum_chunk, &chunk, true);
    munmap(map, size);
    *at += (int64_t)chunk.whole;
    if (!is_cut_off)
        return chunk.err;
    session_hang_up(session);
    return err_new(session->arena, ERR_INTERNAL, "the spool's segment %s was cut short",
                   segment->name);
}

static const struct err *ship_content(struct session *session, struct segment *segment)
{
    struct arena *arena = session->arena;
    int64_t is_new;

    TRY(db_count(session, &Q_STATS_ADD_RECEIPT, PARAMS(segment->name), &is_new));

    struct arena mark = *arena;
    for (int64_t at = 0; is_new && at < segment->size; arena_rewind(arena, mark))
        TRY(ship_chunk(session, segment, &at));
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

#include "store/spool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"

#define SEGMENT_SUFFIX ".clicks"

enum {
    OPEN_ATTEMPTS = 8,
    TROUBLE_OVER_AFTER = 5000
};

struct spool {
    struct state *state;
    const char *dir, *open_path;
    int64_t most_bytes;
    pthread_mutex_t lock; /* for what follows */
    int fd;
    uint64_t turn;
};

static void let_go(struct spool *spool)
{
    if (spool->fd >= 0)
        close(spool->fd);
    spool->fd = -1;
}

/* The file may be renamed and shipped between open and flock, hence the second look. */
static void take_hold(struct spool *spool)
{
    for (int attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
        struct stat held;
        struct stat named;

        let_go(spool);
        spool->turn = spool->state->board->spool_turn;
        spool->fd = open(spool->open_path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
        if (spool->fd < 0 && (errno != ENOENT || (mkdir(spool->dir, 0700) != 0 && errno != EEXIST)))
            return;
        if (spool->fd >= 0 && flock(spool->fd, LOCK_SH | LOCK_NB) == 0 &&
            fstat(spool->fd, &held) == 0 && stat(spool->open_path, &named) == 0 &&
            held.st_ino == named.st_ino)
            return;
    }
    let_go(spool);
}

static void lose_click(struct spool *spool, const char *cause)
{
    struct board *board = spool->state->board;

    board_count(board, COUNT_CLICKS_LOST, 1);
    board->click_lost_at = clock_ticks();
    if (cause && !atomic_exchange(&board->troubles[TROUBLE_SPOOL], true))
        log_line("clicks are being lost: the spool in %s cannot take them: %s", spool->dir, cause);
}

void spool_append(struct spool *spool, const struct click *click)
{
    struct board *board = spool->state->board;
    uint8_t record[CLICK_RECORD_MAX];
    ssize_t length = (ssize_t)click_encode(click, record);

    if (board->spool_bytes + length > spool->most_bytes) {
        lose_click(spool, "it is full (see spool_size)");
        return;
    }
    pthread_mutex_lock(&spool->lock);
    if (spool->fd < 0 || spool->turn != board->spool_turn)
        take_hold(spool);
    ssize_t written = spool->fd < 0 ? -1 : write(spool->fd, record, (size_t)length);
    int failure = errno;
    pthread_mutex_unlock(&spool->lock);

    /* A record that was cut short counts as lost when it is shipped. */
    if (written > 0)
        board->spool_bytes += written;
    else /* an unusable state_dir has been logged already */
        lose_click(spool, spool->state->is_usable ? strerror(failure) : NULL);
}

void spool_let_go(struct spool *spool)
{
    struct board *board = spool->state->board;

    pthread_mutex_lock(&spool->lock);
    let_go(spool);
    pthread_mutex_unlock(&spool->lock);
    if (clock_ticks() - board->click_lost_at > TROUBLE_OVER_AFTER)
        board_trouble_ended(board, TROUBLE_SPOOL);
}

static void close_open_file(struct spool *spool, struct arena *arena, int64_t least_bytes)
{
    struct board *board = spool->state->board;
    struct stat file;
    uint8_t name[16];

    if (stat(spool->open_path, &file) != 0 || file.st_size < least_bytes)
        return;
    randombytes_buf(name, sizeof name);

    const char *closed =
        arena_printf(arena, "%s/%s" SEGMENT_SUFFIX, spool->dir, text_hex(arena, name, sizeof name));
    if (rename(spool->open_path, closed) != 0 && errno != ENOENT) {
        board_trouble(board, TROUBLE_SEGMENT,
                      arena_printf(arena, "clicks wait in the spool, as %s cannot be changed: %s",
                                   spool->dir, strerror(errno)));
        return;
    }
    board_trouble_ended(board, TROUBLE_SEGMENT);
    board->spool_turn++;
    spool_let_go(spool);
}

struct texts spool_close(struct spool *spool, struct arena *arena, int64_t least_bytes)
{
    struct texts segments = { 0 };
    int64_t bytes = 0;

    if (!spool->state->is_usable && spool->state->role != STORE_WEB)
        return segments;
    state_enter(spool->state);
    close_open_file(spool, arena, least_bytes);

    DIR *dir = opendir(spool->dir);
    for (const struct dirent *entry; dir && (entry = readdir(dir));) {
        struct stat file;

        if (fstatat(dirfd(dir), entry->d_name, &file, 0) != 0 || !S_ISREG(file.st_mode))
            continue;
        bytes += file.st_size;
        if (text_ends_with(entry->d_name, SEGMENT_SUFFIX))
            texts_add(arena, &segments, arena_strdup(arena, entry->d_name));
    }
    if (dir)
        closedir(dir);
    state_leave(spool->state);
    spool->state->board->spool_bytes = bytes;
    return segments;
}

static const char *segment_path(const struct spool *spool, const char *segment,
                                char path[static PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", spool->dir, segment);
    return path;
}

int spool_claim(struct spool *spool, const char *segment)
{
    char path[PATH_MAX];

    state_enter(spool->state);
    int fd = open(segment_path(spool, segment, path), O_RDWR | O_CLOEXEC);
    state_leave(spool->state);
    if (fd < 0)
        return SPOOL_GONE;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    close(fd);
    return SPOOL_BUSY;
}

void spool_remove(struct spool *spool, const char *segment, int64_t size)
{
    char path[PATH_MAX];

    state_enter(spool->state);
    if (unlink(segment_path(spool, segment, path)) == 0) {
        spool->state->board->spool_bytes -= size;
        board_raise(&spool->state->board->spool_bytes, 0);
    }
    state_leave(spool->state);
}

static void spool_release(void *spool)
{
    let_go(spool);
}

struct spool *spool_open(struct arena *arena, struct state *state, int64_t most_bytes)
{
    struct spool *spool = ARENA_NEW(arena, struct spool, 1);

    spool->state = state;
    spool->dir = arena_printf(arena, "%s/spool", state->dir);
    spool->open_path = arena_printf(arena, "%s/open", spool->dir);
    spool->most_bytes = most_bytes;
    spool->fd = -1;
    pthread_mutex_init(&spool->lock, NULL);
    arena_defer(arena, spool_release, spool);
    return spool;
}

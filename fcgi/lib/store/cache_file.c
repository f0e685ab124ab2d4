#include "store/cache_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "store/fault.h"

/* The number is the format of the entries: programs of two versions may run side by side. */
#define FILE_NAME "cache-1-%016" PRIx64

enum {
    READERS_MAX = 1024,
    RETRY_AFTER = 1000,
    REPEAT_LOG_AFTER = 60 * 1000
};

struct cache {
    struct state *state;
    size_t size;
    pthread_rwlock_t lock; /* held for writing to change what follows */
    MDB_env *env;
    uint64_t serial;
    int64_t failed_at;
    off_t length; /* as cache_tend last saw it */
};

struct run {
    struct cache *cache;
    enum cache_access access;
    int (*job)(const struct cache_transaction *, void *);
    void *context;
    MDB_txn *txn;
};

static const char *file_path(const struct cache *cache, uint64_t serial, char path[static PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/" FILE_NAME, cache->state->dir, serial);
    return path;
}

static void report(struct cache *cache, const char *why, const char *consequence)
{
    struct board *board = cache->state->board;
    uint64_t fault = UINT64_C(1) << text_hash(why, strlen(why)) % 64;
    int64_t now = clock_ticks();

    if (now - atomic_exchange(&board->cache_fault_at, now) >= REPEAT_LOG_AFTER)
        board->cache_faults = 0;
    if (!(atomic_fetch_or(&board->cache_faults, fault) & fault))
        log_line("cache: %s; %s", why, consequence);
}

static void remove_other_files(const struct cache *cache)
{
    DIR *dir = opendir(cache->state->dir);
    char current[NAME_MAX];

    for (const struct dirent *file; dir && (file = readdir(dir));) {
        snprintf(current, sizeof current, FILE_NAME, (uint64_t)cache->state->board->cache_serial);
        if (text_starts_with(file->d_name, "cache-") && !text_starts_with(file->d_name, current))
            unlinkat(dirfd(dir), file->d_name, 0);
    }
    if (dir)
        closedir(dir);
}

void cache_renew(struct cache *cache, uint64_t serial, const char *why)
{
    struct board *board = cache->state->board;
    char path[PATH_MAX];
    uint64_t fresh;

    if (board->cache_serial != serial)
        return;
    randombytes_buf(&fresh, sizeof fresh);
    state_enter(cache->state);
    /* Made before it is named, so that a missing file always means a deleted one. The old file is
     * given up even if this fails. */
    mknod(file_path(cache, fresh, path), S_IFREG | 0600, 0);
    if (atomic_compare_exchange_strong(&board->cache_serial, &serial, fresh)) {
        board_forget_unknown(board);
        remove_other_files(cache);
        if (why)
            report(cache, why, "it is being rebuilt");
    } else {
        unlink(path);
    }
    state_leave(cache->state);
}

static void on_assertion(MDB_env *env, const char *message)
{
    (void)env;
    (void)message;
    fault_raise();
}

static int open_env(void *context)
{
    struct cache *cache = context;
    char path[PATH_MAX];

    if (access(file_path(cache, cache->serial, path), F_OK) != 0)
        return errno;
    int rc = mdb_env_create(&cache->env);
    if (rc)
        return rc;
    mdb_env_set_mapsize(cache->env, cache->size);
    mdb_env_set_maxreaders(cache->env, READERS_MAX);
    mdb_env_set_assert(cache->env, on_assertion);
    return mdb_env_open(cache->env, path, MDB_NOSUBDIR | MDB_NOSYNC | MDB_NOMEMINIT, 0600);
}

static int close_env(void *env)
{
    mdb_env_close(env);
    return 0;
}

static void close_file(void *context)
{
    struct cache *cache = context;

    fault_guard(close_env, cache->env, 0);
    cache->env = NULL;
    cache->length = 0;
}

/* Renews the file if the failure lies in it, or if `must`. */
static void handle_failure(struct cache *cache, uint64_t serial, int rc, bool must)
{
    if (rc == MDB_MAP_FULL || rc == MDB_MAP_RESIZED)
        cache_renew(cache, serial, "it is full (see cache_size)");
    else if (rc == ENOENT)
        cache_renew(cache, serial, "its file was deleted");
    else if (rc < 0 && rc != MDB_READERS_FULL)
        cache_renew(cache, serial, "its file is damaged or was cut short");
    else if (must)
        cache_renew(cache, serial, mdb_strerror(rc));
    else
        report(cache, mdb_strerror(rc), "links that are not in it are read from the database");
}

static void reopen(struct cache *cache)
{
    struct board *board = cache->state->board;

    for (int attempt = 0; attempt < 3 && !(cache->env && cache->serial == board->cache_serial);
         attempt++) {
        close_file(cache);
        if (board->cache_serial == 0)
            cache_renew(cache, 0, NULL);
        cache->serial = board->cache_serial;
        state_enter(cache->state);
        int rc = fault_guard(open_env, cache, MDB_CORRUPTED);
        state_leave(cache->state);
        if (rc == 0)
            continue;
        close_file(cache);
        cache->failed_at = clock_ticks();
        if (rc == ENOMEM)
            cache->size /= 4; /* the account's address space is rationed */
        else
            handle_failure(cache, cache->serial, rc, false);
    }
}

/* Takes the read lock on the current file, if there is one to be had. */
static bool hold(struct cache *cache)
{
    struct state *state = cache->state;

    if (!state->is_usable || state->is_remote)
        return false;
    for (bool has_reopened = false;; has_reopened = true) {
        pthread_rwlock_rdlock(&cache->lock);
        if (cache->env && cache->serial == state->board->cache_serial)
            return true;
        bool is_resting = !cache->env && cache->failed_at &&
                          cache->serial == state->board->cache_serial &&
                          clock_ticks() - cache->failed_at < RETRY_AFTER;
        pthread_rwlock_unlock(&cache->lock);

        /* A thread may be stuck on the old file behind a stopped process. */
        struct timespec until = clock_lock_deadline(20);
        if (has_reopened || is_resting || pthread_rwlock_timedwrlock(&cache->lock, &until) != 0)
            return false;
        reopen(cache);
        pthread_rwlock_unlock(&cache->lock);
    }
}

static double fullness(MDB_env *env)
{
    MDB_envinfo info;
    MDB_stat stat;

    mdb_env_info(env, &info);
    mdb_env_stat(env, &stat);
    return (double)info.me_last_pgno * stat.ms_psize / (double)info.me_mapsize;
}

static int abort_transaction(void *context)
{
    struct run *run = context;

    mdb_txn_abort(run->txn);
    return 0;
}

static int transact(void *context)
{
    struct run *run = context;
    MDB_env *env = run->cache->env;
    unsigned flags = run->access == CACHE_READ ? MDB_RDONLY : 0;
    /* Read first: if the file's head is gone, the fault comes before LMDB has allocated. */
    struct cache_transaction transaction = { .serial = run->cache->serial,
                                             .fullness = fullness(env) };
    int rc = mdb_txn_begin(env, NULL, flags, &run->txn);

    if (rc == MDB_READERS_FULL && mdb_reader_check(env, NULL) == 0)
        rc = mdb_txn_begin(env, NULL, flags, &run->txn);
    if (rc)
        return rc;

    transaction.txn = run->txn;
    rc = mdb_dbi_open(run->txn, NULL, 0, &transaction.dbi);
    if (rc == 0)
        rc = run->job(&transaction, run->context);
    if (rc == 0 && !flags)
        rc = mdb_txn_commit(run->txn);
    else
        mdb_txn_abort(run->txn);
    run->txn = NULL;
    return rc;
}

bool cache_run(struct cache *cache, enum cache_access access,
               int (*job)(const struct cache_transaction *transaction, void *context),
               void *context)
{
    struct run run = { cache, access, job, context, NULL };

    if (!hold(cache))
        return false;

    uint64_t serial = cache->serial;
    int rc = fault_guard(transact, &run, MDB_CORRUPTED);
    if (run.txn)
        fault_guard(abort_transaction, &run, 0);
    pthread_rwlock_unlock(&cache->lock);

    if (rc && rc != MDB_NOTFOUND)
        handle_failure(cache, serial, rc, access == CACHE_CORRECT);
    return rc == 0;
}

static int clear_dead_readers(void *env)
{
    return mdb_reader_check(env, NULL);
}

void cache_tend(struct cache *cache)
{
    char path[PATH_MAX];
    struct stat file;

    if (!hold(cache))
        return;

    uint64_t serial = cache->serial;
    int rc = stat(file_path(cache, serial, path), &file) == 0 ? 0 : errno;
    if (rc == 0) {
        if (file.st_size < cache->length)
            rc = MDB_CORRUPTED;
        /* A reader that was killed would keep pages from being used again. */
        else if (board_claim(&cache->state->board->readers_checked_at, RETRY_AFTER))
            rc = fault_guard(clear_dead_readers, cache->env, MDB_CORRUPTED);
        cache->length = file.st_size;
    }
    pthread_rwlock_unlock(&cache->lock);
    if (rc == ENOENT || rc == MDB_CORRUPTED)
        handle_failure(cache, serial, rc, false);
}

struct cache *cache_open(struct arena *arena, struct state *state, int64_t size)
{
    struct cache *cache = ARENA_NEW(arena, struct cache, 1);

    cache->state = state;
    cache->size = (size_t)size;
    pthread_rwlock_init(&cache->lock, NULL);
    arena_defer(arena, close_file, cache);
    return cache;
}

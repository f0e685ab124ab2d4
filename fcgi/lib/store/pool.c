#include "store/pool.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/thread.h"

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t most, open, connecting, waiting;
    struct connection *idle; /* the last used comes first, so that spare ones grow old */
    unsigned failures;
    char failure[400];
    bool is_closed;
    char conninfo[];
};

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

static void close_connection(struct pool *pool, struct connection *connection)
{
    PQfinish(connection->pg);
    free(connection);
    pool->open--;
}

/* Unlocks. The last connecting thread may outlive the pool's owner. */
static void leave(struct pool *pool)
{
    bool is_last = pool->is_closed && pool->connecting == 0;

    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    if (is_last)
        free(pool);
}

static void add_idle(struct pool *pool, struct connection *connection)
{
    connection->next_idle = pool->idle;
    connection->idle_since = clock_ticks();
    pool->idle = connection;
}

/* Only libpq's blocking connect moves on from a silent host to the next, and DNS blocks anyway.
 * So it gets a thread, and callers wait only as long as they can afford to. */
static void *connect_in_background(void *argument)
{
    struct pool *pool = argument;
    /* What comes before dbname is a default that the connection string may override. */
    static const char *const keys[] = { "connect_timeout", "fallback_application_name", "dbname",
                                        "client_encoding", NULL };
    const char *const values[] = { "3", "terse", pool->conninfo, "UTF8", NULL };
    PGconn *pg = PQconnectdbParams(keys, values, true);
    struct connection *connection = calloc(1, sizeof *connection);

    pthread_mutex_lock(&pool->lock);
    pool->connecting--;
    if (connection && !pool->is_closed && PQstatus(pg) == CONNECTION_OK) {
        PQsetNoticeProcessor(pg, ignore_notice, NULL);
        PQsetnonblocking(pg, true);
        connection->pg = pg;
        pool->open++;
        add_idle(pool, connection);
    } else {
        const char *message = PQerrorMessage(pg);

        snprintf(pool->failure, sizeof pool->failure, "%.*s", (int)strcspn(message, "\n"), message);
        pool->failures++;
        PQfinish(pg);
        free(connection);
    }
    leave(pool);
    return NULL;
}

static struct connection *take_idle(struct pool *pool)
{
    while (pool->idle) {
        struct connection *connection = pool->idle;
        struct pollfd socket = { .fd = PQsocket(connection->pg), .events = POLLIN };

        pool->idle = connection->next_idle;
        /* A server has nothing to say on an idle connection but goodbye. */
        if (poll(&socket, 1, 0) == 0)
            return connection;
        close_connection(pool, connection);
    }
    return NULL;
}

const struct err *pool_take(struct pool *pool, struct arena *arena, int64_t deadline,
                            struct connection **out)
{
    struct timespec until = clock_timespec(deadline);
    const struct err *err = NULL;

    pthread_mutex_lock(&pool->lock);
    unsigned failures_before = pool->failures;
    pool->waiting++;
    while (!err && !(*out = take_idle(pool))) {
        bool has_failed = pool->failures != failures_before;

        /* While others are open, the refusal was a ration: one of those will come free. */
        if (has_failed && pool->open == 0) {
            err = err_new(arena, ERR_UNAVAILABLE, "cannot reach the database: %s", pool->failure);
            break;
        }
        if (!has_failed && pool->connecting < pool->waiting &&
            pool->open + pool->connecting < pool->most &&
            thread_start(NULL, connect_in_background, pool))
            pool->connecting++;
        if (pthread_cond_clockwait(&pool->changed, &pool->lock, CLOCK_MONOTONIC, &until) ==
            ETIMEDOUT)
            err = err_new(arena, ERR_UNAVAILABLE, "the database gave no connection in time");
    }
    pool->waiting--;
    pthread_mutex_unlock(&pool->lock);
    return err;
}

void pool_give_back(struct pool *pool, struct connection *connection, bool is_sound)
{
    pthread_mutex_lock(&pool->lock);
    if (is_sound)
        add_idle(pool, connection);
    else
        close_connection(pool, connection);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void close_idle(struct pool *pool, int64_t idle_for)
{
    int64_t cutoff = clock_ticks() - idle_for;

    for (struct connection **place = &pool->idle; *place;) {
        struct connection *connection = *place;

        if (connection->idle_since > cutoff) {
            place = &connection->next_idle;
            continue;
        }
        *place = connection->next_idle;
        close_connection(pool, connection);
    }
}

void pool_close_idle(struct pool *pool, int64_t idle_for)
{
    pthread_mutex_lock(&pool->lock);
    close_idle(pool, idle_for);
    pthread_mutex_unlock(&pool->lock);
}

bool pool_is_connecting(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    bool is_connecting = pool->connecting > 0;
    pthread_mutex_unlock(&pool->lock);
    return is_connecting;
}

static void pool_close(void *argument)
{
    struct pool *pool = argument;

    pthread_mutex_lock(&pool->lock);
    close_idle(pool, 0);
    pool->is_closed = true;
    leave(pool);
}

struct pool *pool_open(struct arena *arena, const char *conninfo, size_t most)
{
    size_t size = strlen(conninfo) + 1;
    struct pool *pool = calloc(1, sizeof *pool + size);

    if (!pool)
        abort();
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->most = most;
    memcpy(pool->conninfo, conninfo, size);
    arena_defer(arena, pool_close, pool);
    return pool;
}

#include "handlers/metrics.h"

#include <inttypes.h>
#include <string.h>

#include "handlers/routes.h"
#include "store/cache.h"

/* In microseconds; the last bucket has no bound. */
static const int64_t latency_bounds[BOARD_LATENCIES - 1] = {
    50, 100, 250, 1000, 2500, 10000, 25000, 100000, 250000, 1000000, 2500000,
};

static const struct {
    const char *name, *help;
} counter_info[COUNTER_COUNT] = {
    [COUNT_CACHE_HITS] = { "cache_hits_total", "Look-ups answered without the database." },
    [COUNT_CACHE_MISSES] = { "cache_misses_total", "Look-ups that needed the database." },
    [COUNT_QUERIES] = { "database_queries_total", "Statements sent." },
    [COUNT_QUERY_ERRORS] = { "database_errors_total", "Statements and connections that failed." },
    [COUNT_CLICKS_LOST] = { "clicks_lost_total", "Clicks that the spool could not keep." },
};

/* Numbered as routes_match numbers them; NULL after the last. */
static void list_patterns(const char *patterns[static BOARD_ROUTES])
{
    size_t count = 0;

    patterns[count++] = "none";
    for (const struct route *const *table = route_tables; *table; table++)
        for (const struct route *route = *table; route->pattern && count < BOARD_ROUTES; route++)
            patterns[count++] = route->pattern;
    while (count < BOARD_ROUTES)
        patterns[count++] = NULL;
}

void metrics_adopt(struct board *board)
{
    const char *patterns[BOARD_ROUTES];
    uint64_t signature = 0;

    list_patterns(patterns);
    for (size_t i = 0; i < BOARD_ROUTES && patterns[i]; i++)
        signature = signature * 31 + text_hash(patterns[i], strlen(patterns[i]));

    uint64_t before = atomic_exchange(&board->routes_signature, signature);
    for (size_t route = 0; before && before != signature && route < BOARD_ROUTES; route++)
        for (size_t status = 0; status < BOARD_STATUSES; status++)
            board->requests[route][status] = 0;
}

void metrics_count(const struct call *call)
{
    struct board *board = call->session.store->board;
    int64_t latency = clock_microticks() - call->session.arrived_at;
    size_t route = call->route_number < BOARD_ROUTES ? call->route_number : 0;
    size_t bucket = 0;

    while (bucket < COUNT(latency_bounds) && latency > latency_bounds[bucket])
        bucket++;
    board->requests[route][reply_status_number(call->reply.status)]++;
    board->latencies[bucket]++;
    board->latency_sum += (uint64_t)latency;
}

static void describe(struct buf *out, const char *name, const char *type, const char *help)
{
    buf_printf(out, "# HELP terse_%s %s\n# TYPE terse_%s %s\n", name, help, name, type);
}

static void write_value(struct buf *out, const char *name, const char *type, const char *help,
                        int64_t value)
{
    describe(out, name, type, help);
    buf_printf(out, "terse_%s %" PRId64 "\n", name, value);
}

/* Rows that share a pattern and differ in method are one route here. */
static void write_requests(struct buf *out, const struct board *board)
{
    const char *patterns[BOARD_ROUTES];

    list_patterns(patterns);
    describe(out, "requests_total", "counter", "Requests answered, by route and status.");
    for (size_t first = 0; first < BOARD_ROUTES; first++) {
        uint64_t counts[BOARD_STATUSES] = { 0 };
        const char *pattern = patterns[first];

        for (size_t route = first; pattern && route < BOARD_ROUTES; route++) {
            if (!text_equals(patterns[route], pattern))
                continue;
            patterns[route] = NULL;
            for (size_t status = 0; status < BOARD_STATUSES; status++)
                counts[status] += board->requests[route][status];
        }
        for (size_t status = 0; reply_statuses[status].code; status++)
            if (counts[status])
                buf_printf(out, "terse_requests_total{route=\"%s\",status=\"%d\"} %" PRIu64 "\n",
                           pattern, reply_statuses[status].code, counts[status]);
    }
}

static void write_latencies(struct buf *out, const struct board *board)
{
#define NAME "request_duration_seconds"
    uint64_t count = 0;

    describe(out, NAME, "histogram", "Time from a request's arrival to its reply.");
    for (size_t i = 0; i < BOARD_LATENCIES; i++) {
        count += board->latencies[i];
        buf_printf(out, "terse_" NAME "_bucket{le=\"%s\"} %" PRIu64 "\n",
                   i < COUNT(latency_bounds)
                       ? arena_printf(out->arena, "%g", (double)latency_bounds[i] / 1e6)
                       : "+Inf",
                   count);
    }
    buf_printf(out, "terse_" NAME "_sum %.6f\nterse_" NAME "_count %" PRIu64 "\n",
               (double)board->latency_sum / 1e6, count);
}

/* Metrics matter most in an outage, so the key that last read them is good through one. */
static const struct err *admit(struct call *call, struct board *board)
{
    const char *key = request_bearer(&call->request);
    uint8_t hash[KEY_HASH_SIZE];
    uint64_t print;

    if (!key)
        return err_new(call->arena, ERR_UNAUTHORIZED,
                       "This needs an admin's key: send it as \"Authorization: Bearer KEY\".");
    owner_hash_key(key, hash);
    memcpy(&print, hash, sizeof print);

    bool is_known = board->metrics_key == print;
    if (is_known && board->database_state != DATABASE_UP)
        return NULL;

    const struct err *err = call_sign_in(call, key);
    if (err_is_ours(err))
        return is_known ? NULL : err;
    if (!err && !call->owner->admin)
        err = err_new(call->arena, ERR_FORBIDDEN, "This needs an admin's key.");
    if (!err || is_known)
        board->metrics_key = err ? 0 : print;
    return err;
}

const struct err *metrics_show(struct call *call)
{
    struct board *board = call->session.store->board;
    struct buf *out = &call->reply.body;

    TRY(admit(call, board));
    call->reply.content_type = "text/plain; version=0.0.4; charset=utf-8";
    write_requests(out, board);
    write_latencies(out, board);
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        write_value(out, counter_info[i].name, "counter", counter_info[i].help,
                    (int64_t)board->counters[i]);
    write_value(out, "database_up", "gauge", "Whether the database answers.",
                board->database_state == DATABASE_UP);
    write_value(out, "spool_backlog_bytes", "gauge", "Clicks that the database does not have yet.",
                board->spool_bytes);
    write_value(out, "cron_age_seconds", "gauge",
                "Time since `terse cron` last finished, or else since the install.",
                (call->session.now - board->last_cron) / SECOND);
    return NULL;
}

const struct err *health_show(struct call *call)
{
    struct store *store = call->session.store;
    json_object *health = json_keep(call->arena, json_object_new_object());
    bool is_up = store->board->database_state == DATABASE_UP;
    struct cache_mark mark;

    if (!is_up && !cache_read_mark(store->cache, &mark))
        return err_new(call->arena, ERR_UNAVAILABLE, "there is neither a database nor a cache");
    json_set_text(health, "status", is_up ? "ok" : "degraded");
    reply_json(&call->reply, 200, health);
    return NULL;
}

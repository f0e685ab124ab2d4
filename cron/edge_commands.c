#include <inttypes.h>

#include "base/log.h"
#include "command.h"
#include "ingest.h"
#include "stream.h"

static const struct err *ingest_file(struct session *session, const char *path)
{
    struct edge_log *log = ARENA_NEW(session->arena, struct edge_log, 1);
    struct ingested sums;

    log->name = stream_name(path);
    TRY(stream_open(session->arena, path, &log->file));

    TRY(ingest_log(session, log, &sums));
    printf("clicks: %" PRId64 ", bots: %" PRId64 ", ingested before: %" PRId64
           ", left to the origin: %" PRId64 ", unreadable lines: %" PRId64 "\n",
           sums.clicks, sums.bots, sums.before, sums.at_origin, log->skipped);
    if (sums.elsewhere > 0)
        log_line("%s: redirects not counted, because they are not below %s: %" PRId64, log->name,
                 session->config->base_url, sums.elsewhere);
    return NULL;
}

static const struct err *ingest(const struct invocation *invocation)
{
    struct session *session = invocation->session;
    const struct arena mark = *session->arena;
    size_t failures = 0;

    /* A rotated log that does not exist yet must not keep the current one from being counted. */
    for (size_t i = 0; i < invocation->operands.count; i++) {
        const struct err *err = ingest_file(session, invocation->operands.items[i]);

        if (err) {
            log_line("%s", err->message);
            failures++;
        }
        arena_rewind(session->arena, mark);
    }
    if (failures > 0)
        return err_new(session->arena, ERR_INVALID, "logs not counted to their end: %zu of %zu",
                       failures, invocation->operands.count);
    return NULL;
}

const struct command edge_commands[] = {
    { "ingest", "FILE...", "Count the clicks in a CDN's log, each once; - is standard input",
      ingest, NULL, 0 },
    { 0 },
};

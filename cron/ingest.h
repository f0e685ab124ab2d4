/* Counts the redirects that the origin left to the edge, from the edge's log. */
#pragma once

#include "edge_log.h"
#include "store/session.h"

/* What became of a log's redirects. */
struct ingested {
    int64_t clicks, bots;
    int64_t before;    /* dealt with by an earlier run */
    int64_t at_origin; /* counted there, or of no link */
    int64_t elsewhere; /* of a host or folder other than base_url's */
};

/* Commits a stretch at a time. After a failure, feeding the log again counts what is left. */
const struct err *ingest_log(struct session *session, struct edge_log *log, struct ingested *out);

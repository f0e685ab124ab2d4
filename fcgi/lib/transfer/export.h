/* Links on their way out, from one snapshot and in flat memory. The order depends on nothing but
 * the links themselves, so two installs with the same links write the same bytes. */
#pragma once

#include "base/buf.h"
#include "store/session.h"

struct export_format {
    const char *name; /* also the file's extension */
    const char *content_type;
    bool is_complete;
};

/* "csv" or "jsonl"; NULL is CSV. Else ERR_USAGE. */
const struct err *export_format_named(struct arena *arena, const char *name,
                                      const struct export_format **out);

enum {
    EXPORT_PART_MAX = 64 * 1024
};

/* `write` gets the output in parts. What it takes from the session's arena does not last. */
struct export_sink {
    const struct err *(*write)(void *context, const char *bytes, size_t length);
    void *context;
};

/* One owner's links with their clicks, or with owner_id 0 the whole install. */
const struct err *export_run(struct session *session, const struct export_format *format,
                             int64_t owner_id, const struct export_sink *sink);

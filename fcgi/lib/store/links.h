/* Reading links from the database. */
#pragma once

#include "core/link.h"
#include "store/db.h"

/* Read rows of `SELECT links.*`. */
struct link link_from_row(const struct rows *row);
struct links links_from_rows(struct arena *arena, struct rows *rows);
const struct err *links_query(struct session *session, const struct query *query,
                              struct params params, struct links *out);

/* Two array parameters that pick out the links: `fold = ANY($1) AND id = ANY($2)`. */
struct link_keys {
    const char *folds, *ids;
};

struct link_keys links_keys(struct arena *arena, struct links links);

/* Every link of these folds, tombstones too, in runs by fold. */
const struct err *links_of_folds(struct session *session, struct texts folds, struct links *out);

/* The link that a code names, tombstone or not, without its clicks. Else ERR_NOT_FOUND. */
const struct err *links_named(struct session *session, const char *code, struct link *out);

/* The same, locked until the transaction ends. */
const struct err *links_lock(struct session *session, const char *code, struct link *out);

/* The same for someone who would manage it: ERR_FORBIDDEN unless it is theirs or they are an
 * admin, and ERR_GONE for a tombstone. */
const struct err *links_owned(struct session *session, const struct owner *owner, const char *code,
                              struct link *out);
const struct err *links_check_owner(struct session *session, const struct owner *owner,
                                    const struct link *link);

enum {
    LIST_DEFAULT = 50,
    LIST_MAX = 1000
};

struct link_filter {
    int64_t owner_id;                  /* 0 is everyone's */
    const char *search, *tag, *cursor; /* NULL or "" is none */
    int64_t limit;
};

/* A page of live links with their clicks, newest first. `next` is a cursor, or NULL at the end. */
const struct err *links_list(struct session *session, const struct link_filter *filter,
                             struct links *out, const char **next);

/* Rows for COPY ... FROM STDIN (FORMAT binary), sent as they pile up. */
#pragma once

#include "store/db.h"

/* Its buffer has an arena of its own, so the session's may be rewound between rows. */
struct copy {
    struct session *session;
    struct arena arena;
    struct buf pending;
};

/* After a successful begin, copy_end must follow. It returns `outcome` if that is an error. */
const struct err *copy_begin(struct copy *copy, struct session *session, const struct query *query);
const struct err *copy_end(struct copy *copy, const struct err *outcome);

/* Starts a row; a call below follows for each of its columns. */
const struct err *copy_row(struct copy *copy, uint16_t columns);
void copy_null(struct copy *copy);
void copy_text(struct copy *copy, const char *text); /* NULL is NULL */
void copy_bigint(struct copy *copy, int64_t number);
void copy_bool(struct copy *copy, bool value);
void copy_time(struct copy *copy, moment when); /* 0 is NULL */
void copy_texts(struct copy *copy, struct texts texts);

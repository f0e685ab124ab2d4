/* A statement's result, read by column name. Results are binary, so they do not depend on the
 * server's time zone or date style; cast a sum() to bigint and a jsonb to text. */
#pragma once

#include "base/clock.h"
#include "base/text.h"

/* PostgreSQL counts its microseconds from the year 2000. */
#define POSTGRES_EPOCH (946684800 * SECOND)

struct rows;

/* Steps to the next row; the first call, to the first. */
bool rows_next(struct rows *rows);
size_t rows_count(const struct rows *rows);

/* SQL's NULL is read as NULL, 0, false or the empty list. */
bool row_is_null(const struct rows *row, const char *column);
const char *row_text(const struct rows *row, const char *column);
int64_t row_int(const struct rows *row, const char *column);
bool row_bool(const struct rows *row, const char *column);
moment row_time(const struct rows *row, const char *column); /* of a timestamptz */
const uint8_t *row_bytes(const struct rows *row, const char *column, size_t *length);
struct texts row_texts(const struct rows *row, const char *column);

/* For db.c: takes over a PGresult. */
struct pg_result;
struct rows *rows_adopt(struct arena *arena, struct pg_result *result);

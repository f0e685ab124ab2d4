/* CSV for spreadsheets. A cell that one would run as a formula gains an apostrophe in front. */
#pragma once

#include "base/buf.h"
#include "base/text.h"

/* Adds one row, with its line end. A NULL cell is empty. */
void csv_out_row(struct buf *out, struct texts cells);

#define CSV_OUT_ROW(out, ...)                                         \
    csv_out_row(out, (struct texts){ (const char *[]){ __VA_ARGS__ }, \
                                     COUNT(((const char *[]){ __VA_ARGS__ })) })

/* The text that csv_out_row was given for this cell. */
const char *csv_out_original(const char *cell);

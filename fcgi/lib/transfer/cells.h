/* Text, numbers and truth values as spreadsheets spell them. `what` names a value in an error. */
#pragma once

#include "base/err.h"
#include "base/text.h"

#define CELL_COUNT_MAX INT64_C(999999999999999)

/* Without the white space around it, no-break spaces too. */
const char *cells_trim(struct arena *arena, const char *text);

/* One line in composed characters (NFC), with single spaces for control characters. */
const char *cells_one_line(struct arena *arena, const char *text);

/* Full-width digits and no-break spaces as plain ones (NFKC). */
const char *cells_plain(struct arena *arena, const char *text);

/* The text itself if it has no more than so many characters; else a copy of those. */
const char *cells_cut(struct arena *arena, const char *text, size_t characters);

/* What a spreadsheet leaves of text that it took for a formula or a long number: #NAME?, 1.2E+11.
 */
bool cells_is_spoiled(const char *text);

/* Whether it is one of the words, which spaces separate, in any case. */
bool cells_is_one_of(const char *text, const char *words);

/* A whole number such as 1234, 1,234, 1.234, 1 234, 1234.0 or 1.234E3. NULL is 0. */
const struct err *cells_read_count(struct arena *arena, const char *what, const char *text,
                                   char decimal_mark, int64_t *out);

bool cells_is_yes(const char *text);
bool cells_is_no(const char *text);

/* NULL is false. */
const struct err *cells_read_truth(struct arena *arena, const char *what, const char *text,
                                   bool *out);

#include "base/timestamp.h"
#include "fuzz.h"

void fuzz_one(struct arena *arena, const char *bytes, size_t length)
{
    moment when;
    moment again;
    enum timestamp_shape shape = timestamp_parse(bytes, &when);

    if (shape == TIMESTAMP_INVALID)
        return;
    assert(length >= strlen("2035-03-01"));
    /* A day that does not exist would come back as another. */
    assert(shape != TIMESTAMP_DATE || text_equals(timestamp_format_date(arena, when), bytes));

    shape = timestamp_parse(timestamp_format(arena, when), &again);
    assert(shape == TIMESTAMP_EXACT && again == when);
}

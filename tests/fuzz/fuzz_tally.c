#include "core/tally.h"
#include "fuzz.h"

static const char *text_of(const struct tally *tally)
{
    struct buf text = { .arena = tally->arena };

    tally_write(tally, &text);
    return buf_text(&text);
}

void fuzz_one(struct arena *arena, const char *bytes, size_t length)
{
    struct tally tally = { .arena = arena };
    struct tally again = { .arena = arena };
    struct tally summary = { .arena = arena };

    tally_add_text(&tally, bytes);
    assert(tally.count <= length);

    tally_add_text(&again, text_of(&tally));
    assert(text_equals(text_of(&again), text_of(&tally)));

    tally_summarize(&summary, &tally);
    tally_bound_referrers(&again);
    assert(tally_sum(&summary, FACET_PEOPLE) == tally_sum(&tally, FACET_PEOPLE));
    assert(tally_sum(&again, FACET_REFERRER) == tally_sum(&tally, FACET_REFERRER));
}

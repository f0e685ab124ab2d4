#include "fuzz.h"
#include "store/click.h"

/* As the shipper reads a segment: past whatever is not a record. */
static bool finds(const uint8_t *bytes, size_t length, size_t record_at)
{
    size_t at = 0;

    while (at < record_at) {
        struct click click;
        size_t size = click_decode(bytes + at, length - at, &click);

        assert(size <= length - at);
        assert(!size || strlen(click.fold) + strlen(click.referrer) < size);
        at += size ? size : 1;
    }
    return at == record_at;
}

/* No rubbish, and no torn record, hides the whole record that follows it. */
void fuzz_one(struct arena *arena, const char *bytes, size_t length)
{
    const char *text = text_percent_encode(arena, bytes, "");
    struct click click = {
        .at = DAY,
        .link_id = (int64_t)length,
        .fold = arena_printf(arena, "x%.254s", text),
        .referrer = arena_printf(arena, "%.*s", REFERRER_MAX, text + strlen(text) / 2),
    };
    uint8_t record[CLICK_RECORD_MAX];
    size_t size = click_encode(&click, record);
    size_t torn = length % size;
    uint8_t *segment = arena_alloc(arena, length + torn + size);
    struct click read;

    memcpy(mempcpy(mempcpy(segment, bytes, length), record, torn), record, size);
    bool is_found = finds(segment, length + torn + size, length + torn);
    size_t decoded = click_decode(segment + length + torn, size, &read);
    assert(is_found && decoded == size);
    assert(text_equals(read.fold, click.fold) && text_equals(read.referrer, click.referrer));
}

#include "store/click.h"

#include <endian.h>
#include <string.h>

#include "base/text.h"
#include "core/code.h"

/* A record, format 1; spools outlive upgrades, so this layout stays readable. Little-endian:
 *
 *   0  1 byte   0xC1, the format: a byte that UTF-8 never has
 *   1  2 bytes  the record's length
 *   3  4        a checksum of all that follows
 *   7  5        seconds since 1970
 *  12  6        the link's id
 *  18  5        the owner's id
 *  23  3        is_bot, device, browser
 *  26  2        the country, or zeros
 *  28           the fold and the referrer, each ending in a NUL */
enum {
    FORMAT = 0xC1,
    AT_LENGTH = 1,
    AT_CHECKSUM = 3,
    AT_TIME = 7,
    AT_LINK = 12,
    AT_OWNER = 18,
    AT_AGENT = 23,
    AT_COUNTRY = 26,
    AT_TEXTS = 28,
    FOLD_MAX = CODE_MAX * 3 / 2,
};

static void put(uint8_t *record, size_t at, size_t end, uint64_t number)
{
    number = htole64(number);
    memcpy(record + at, &number, end - at);
}

static uint64_t get(const uint8_t *record, size_t at, size_t end)
{
    uint64_t number = 0;

    memcpy(&number, record + at, end - at);
    return le64toh(number);
}

static size_t put_text(uint8_t *record, size_t at, const char *text, size_t most)
{
    size_t length = strnlen(text, most);

    memcpy(record + at, text, length);
    record[at + length] = '\0';
    return at + length + 1;
}

static uint32_t checksum(const uint8_t *record, size_t length)
{
    return (uint32_t)text_hash(record + AT_TIME, length - AT_TIME);
}

size_t click_encode(const struct click *click, uint8_t record[static CLICK_RECORD_MAX])
{
    size_t length = put_text(record, AT_TEXTS, click->fold, FOLD_MAX);

    length = put_text(record, length, click->referrer, REFERRER_MAX);
    record[0] = FORMAT;
    put(record, AT_LENGTH, AT_CHECKSUM, length);
    put(record, AT_TIME, AT_LINK, (uint64_t)(click->at / SECOND));
    put(record, AT_LINK, AT_OWNER, (uint64_t)click->link_id);
    put(record, AT_OWNER, AT_AGENT, (uint64_t)click->owner_id);
    record[AT_AGENT] = click->agent.is_bot;
    record[AT_AGENT + 1] = click->agent.device;
    record[AT_AGENT + 2] = click->agent.browser;
    record[AT_COUNTRY] = (uint8_t)click->country[0];
    record[AT_COUNTRY + 1] = (uint8_t)(click->country[0] ? click->country[1] : 0);
    put(record, AT_CHECKSUM, AT_TIME, checksum(record, length));
    return length;
}

struct click click_of_record(const uint8_t *record)
{
    const char *fold = (const char *)record + AT_TEXTS;

    return (struct click){
        .at = (moment)get(record, AT_TIME, AT_LINK) * SECOND,
        .link_id = (int64_t)get(record, AT_LINK, AT_OWNER),
        .owner_id = (int64_t)get(record, AT_OWNER, AT_AGENT),
        .agent = { record[AT_AGENT] != 0, record[AT_AGENT + 1], record[AT_AGENT + 2] },
        .country = { (char)record[AT_COUNTRY], (char)record[AT_COUNTRY + 1], '\0' },
        .fold = fold,
        .referrer = fold + strlen(fold) + 1,
    };
}

size_t click_decode(const uint8_t *bytes, size_t length, struct click *out)
{
    if (length < AT_TEXTS || bytes[0] != FORMAT)
        return 0;

    size_t size = get(bytes, AT_LENGTH, AT_CHECKSUM);
    if (size < CLICK_RECORD_MIN || size > length || size > CLICK_RECORD_MAX ||
        bytes[size - 1] != '\0' || !memchr(bytes + AT_TEXTS, '\0', size - AT_TEXTS - 1) ||
        get(bytes, AT_CHECKSUM, AT_TIME) != checksum(bytes, size))
        return 0;
    *out = click_of_record(bytes);
    return size;
}

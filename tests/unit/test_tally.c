/* Clicks on their way to the statistics: spool records, then tallies. */
#include "core/code.h"
#include "core/tally.h"
#include "store/click.h"
#include "unit.h"

static void add(struct tally *tally, int32_t quarter, char facet, const char *value, int64_t count)
{
    tally_add(tally, (struct tally_entry){ .quarter = quarter,
                                           .facet = facet,
                                           .value = value,
                                           .length = (uint8_t)strlen(value),
                                           .count = count });
}

static const char *text_of(const struct tally *tally)
{
    struct buf text = { .arena = arena };

    tally_write(tally, &text);
    return buf_text(&text);
}

TEST(the_stored_form)
{
    struct tally tally = { .arena = arena };
    struct tally summary = { .arena = arena };

    add(&tally, 8, FACET_PEOPLE, "", 1);
    add(&tally, 7, FACET_PEOPLE, "", 2);
    add(&tally, 7, FACET_COUNTRY, "GB", 2);
    add(&tally, 8, FACET_PEOPLE, "", 4);
    assert_string_equal(text_of(&tally), "7\tcGB\t2\tp\t2\n8\tp\t5\n");
    assert_int_equal(tally_sum(&tally, FACET_PEOPLE), 7);
    assert_int_equal(tally_sum(&tally, FACET_BOTS), 0);
    tally_summarize(&summary, &tally);
    assert_string_equal(text_of(&summary), "0\tcGB\t2\tp\t7\n");
}

TEST(a_count_never_outgrows_the_stored_form)
{
    struct tally tally = { .arena = arena };
    struct tally again = { .arena = arena };

    tally_add_text(&tally, "7\tp\t999999999999999999\tp\t5\n8\tb\t3\n");
    tally_add_text(&again, text_of(&tally));
    assert_string_equal(text_of(&again), "7\tp\t999999999999999999\n8\tb\t3\n");
}

TEST(adding_in_pieces_gives_the_same_tally)
{
    struct tally whole = { .arena = arena };
    struct tally merged = { .arena = arena };

    for (int piece = 0; piece < 50; piece++) {
        struct tally part = { .arena = arena };

        for (int i = 0; i < 200; i++) {
            int32_t quarter = 2000000 + (int32_t)random_below(96);
            const char *host = arena_printf(arena, "%d.example", (int)random_below(40));

            add(&part, quarter, FACET_REFERRER, host, i + 1);
            add(&whole, quarter, FACET_REFERRER, host, i + 1);
        }
        tally_add_text(&merged, text_of(&part));
    }
    assert_string_equal(text_of(&merged), text_of(&whole));
    assert_int_equal(tally_sum(&merged, FACET_REFERRER), 50 * 200 * 201 / 2);
}

TEST(the_largest_referrers_are_kept_and_no_click_is_lost)
{
    struct tally tally = { .arena = arena };

    for (int i = 1; i <= TALLY_REFERRERS_MAX + 50; i++)
        add(&tally, 1, FACET_REFERRER, arena_printf(arena, "h%d.example", i), i);

    int64_t clicks = tally_sum(&tally, FACET_REFERRER);
    tally_bound_referrers(&tally);
    assert_int_equal(tally.count, TALLY_REFERRERS_MAX + 1);
    assert_int_equal(tally_sum(&tally, FACET_REFERRER), clicks);
    assert_non_null(strstr(text_of(&tally), "r" TALLY_OTHER "\t1275\t"));
}

TEST(damaged_text_ends_the_reading)
{
    static const char *const tails[] = { "x",          "2\tp",     "2\tp\t",
                                         "2\tp\t-1\n", "2\t\t1\n", "2\tp\t99999999999999999999\n" };

    for (size_t i = 0; i < COUNT(tails); i++) {
        struct tally tally = { .arena = arena };

        tally_add_text(&tally, arena_printf(arena, "1\tp\t3\n%s", tails[i]));
        expect_text(tails[i], text_of(&tally), "1\tp\t3\n");
    }
}

static struct click random_click(void)
{
    return (struct click){
        .at = (moment)(1 + random_below(UINT32_MAX)) * SECOND,
        .link_id = (int64_t)random_below(CODE_SPACE),
        .owner_id = (int64_t)random_below(UINT64_C(1) << 40),
        .fold = arena_printf(arena, "%0*d", 1 + (int)random_below(380),
                             1), /* 255 bytes, in lower case */
        .agent = { random_below(2), (uint8_t)random_below(4), (uint8_t)random_below(11) },
        .country = "GB",
        .referrer = arena_printf(arena, "%.*d", (int)random_below(REFERRER_MAX + 1), 0),
    };
}

TEST(a_record_comes_back)
{
    for (int i = 0; i < 2000; i++) {
        struct click click = random_click();
        struct click read;
        uint8_t record[CLICK_RECORD_MAX] = { 0 };
        size_t length = click_encode(&click, record);

        assert_int_equal(click_decode(record, sizeof record, &read), length);
        assert_true(read.at == click.at && read.link_id == click.link_id &&
                    read.owner_id == click.owner_id);
        assert_true(read.agent.is_bot == click.agent.is_bot &&
                    read.agent.device == click.agent.device &&
                    read.agent.browser == click.agent.browser);
        assert_string_equal(read.fold, click.fold);
        assert_string_equal(read.country, click.country);
        assert_string_equal(read.referrer, click.referrer);
    }
}

TEST(a_torn_or_damaged_record_is_none)
{
    struct click click = random_click();
    uint8_t record[CLICK_RECORD_MAX] = { 0 };
    size_t length = click_encode(&click, record);

    for (size_t i = 0; i < length; i++) {
        uint8_t bit = (uint8_t)(1 << random_below(8));

        assert_int_equal(click_decode(record, i, &click), 0);
        record[i] ^= bit;
        assert_int_equal(click_decode(record, length, &click), 0);
        record[i] ^= bit;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_stored_form),
        UNIT(a_count_never_outgrows_the_stored_form),
        UNIT(adding_in_pieces_gives_the_same_tally),
        UNIT(the_largest_referrers_are_kept_and_no_click_is_lost),
        UNIT(damaged_text_ends_the_reading),
        UNIT(a_record_comes_back),
        UNIT(a_torn_or_damaged_record_is_none),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

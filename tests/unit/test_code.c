#include <stdlib.h>

#include "core/code.h"
#include "core/owner.h"
#include "unit.h"

#define BASE62 "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const uint8_t key[CODE_KEY_SIZE] = { 1, 2, 3 };
static const uint8_t other_key[CODE_KEY_SIZE] = { 1, 2, 3, [15] = 1 };

static void expect_one_to_one(uint64_t size)
{
    bool *is_taken = ARENA_NEW(arena, bool, size);

    for (uint64_t number = 0; number < size; number++) {
        uint64_t image = code_permute(key, size, number);

        assert_in_range(image, 0, size - 1);
        assert_false(is_taken[image]);
        is_taken[image] = true;
    }
}

TEST(one_to_one_on_small_domains)
{
    for (uint64_t size = 1; size <= 300; size++)
        expect_one_to_one(size);
    expect_one_to_one(1 << 16);
    expect_one_to_one((1 << 16) + 1);
    expect_one_to_one(62 * 62 * 62 - 36 * 36 * 36);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The first ids, the last, and some of everything between. */
TEST(different_ids_give_different_codes_with_a_capital)
{
    enum {
        EACH = 60000
    };
    struct texts codes = { 0 };
    int64_t stride = CODE_SPACE / (EACH + 2);

    for (int64_t i = 0; i < EACH; i++) {
        texts_add(arena, &codes, code_generate(arena, key, i));
        texts_add(arena, &codes, code_generate(arena, key, CODE_SPACE - 1 - i));
        texts_add(
            arena, &codes,
            code_generate(arena, key, (i + 1) * stride + (int64_t)random_below((uint64_t)stride)));
    }
    qsort(codes.items, codes.count, sizeof *codes.items, by_text);
    for (size_t i = 0; i < codes.count; i++) {
        const char *code = codes.items[i];

        expect_number(code, strlen(code) == 7 && strspn(code, BASE62) == 7, true);
        expect_number(code, strpbrk(code, strchr(BASE62, 'A')) != NULL, true);
        expect_number(code, i > 0 && text_equals(code, codes.items[i - 1]), false);
    }
}

/* Random codes almost never meet, so this is what would catch a spelling that loses some. */
TEST(a_code_spells_its_whole_number)
{
    for (int i = 0; i < 20000; i++) {
        uint64_t id = random_below(CODE_SPACE);
        const char *code = code_generate(arena, key, (int64_t)id);
        size_t capital = strspn(code, "0123456789abcdefghijklmnopqrstuvwxyz");
        uint64_t with_earlier_capital = 1;
        uint64_t without = 1;
        uint64_t rank = 0;

        for (size_t at = 7; at-- > 0;) {
            uint64_t digit = (uint64_t)(strchr(BASE62, code[at]) - BASE62);

            rank = at == capital ? rank * 26 + digit - 36 : rank * (at < capital ? 36 : 62) + digit;
            with_earlier_capital *= 62;
            without *= at < capital ? 36 : 62;
        }
        assert_int_equal(with_earlier_capital - without + rank, code_permute(key, CODE_SPACE, id));
    }
}

TEST(two_keys_give_different_codes)
{
    for (int64_t id = 0; id < 10000; id++)
        assert_string_not_equal(code_generate(arena, key, id), code_generate(arena, other_key, id));
}

TEST(aliases)
{
    static const char *const cases[][2] = {
        { "Spring-24", "Spring-24" },
        { "a_b-", "a_b-" },
        { "Welcome", "welcome" },
        { "Wel-ome", "Wel-ome" },
        { "Welcomes", "Welcomes" },
        { "abcdefghijklmnopqrstuvwxyz0123", "abcdefghijklmnopqrstuvwxyz0123" },
        { "abcdefghijklmnopqrstuvwxyz01234", NULL },
        { "abc", NULL },
        { "a/bc", NULL },
        { "a.bc", NULL },
        { "café", NULL },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *code;

        expect_text(cases[i][0], code_from_alias(arena, cases[i][0], &code) ? NULL : code,
                    cases[i][1]);
    }
}

TEST(imported_codes)
{
    static const char *const sound[] = { "a", "v1", "-", "a.b/c", "привет", "a+b", "health", "x." };
    static const char *const wrong[] = { "", "a\tb", "\xff", "a/../b", ".", "a//b", "/a" };

    for (size_t i = 0; i < COUNT(sound); i++)
        expect_refusal(sound[i], code_check_imported(arena, sound[i]), NULL);
    for (size_t i = 0; i < COUNT(wrong); i++)
        expect_refusal(wrong[i], code_check_imported(arena, wrong[i]), "code");
    assert_null(code_check_imported(arena, arena_printf(arena, "%0*d", CODE_MAX, 0)));
    assert_non_null(code_check_imported(arena, arena_printf(arena, "%0*d", CODE_MAX + 1, 0)));
}

TEST(folds)
{
    static const char *const cases[][2] = {
        { "Ab3dE9x", "ab3de9x" }, { "Fair/", "fair" },  { "fair).", "fair" },
        { "fair…。", "fair" },    { "fair-", "fair-" }, { "fair_", "fair_" },
        { "a.B", "a.b" },         { "ÄÖ", "äö" },       { "...", "." },
    };

    for (size_t i = 0; i < COUNT(cases); i++)
        expect_text(cases[i][0], code_fold(arena, cases[i][0]), cases[i][1]);
    assert_string_equal(code_short_url(arena, "https://sho.rt/go", "é/a?%"),
                        "https://sho.rt/go/%C3%A9/a%3F%25");
}

TEST(keys)
{
    const char *first = owner_new_key(arena);
    const char *second = owner_new_key(arena);
    uint8_t hashes[2][KEY_HASH_SIZE];

    assert_true(strlen(first) >= 32 && !first[strspn(first, BASE62 "_-")]);
    assert_true(owner_key_is_well_formed(first));
    assert_false(owner_key_is_well_formed("short"));
    assert_false(owner_key_is_well_formed(arena_printf(arena, "%s!", first)));
    owner_hash_key(first, hashes[0]);
    owner_hash_key(second, hashes[1]);
    assert_memory_not_equal(hashes[0], hashes[1], KEY_HASH_SIZE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(one_to_one_on_small_domains),
        UNIT(different_ids_give_different_codes_with_a_capital),
        UNIT(a_code_spells_its_whole_number),
        UNIT(two_keys_give_different_codes),
        UNIT(aliases),
        UNIT(imported_codes),
        UNIT(folds),
        UNIT(keys),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

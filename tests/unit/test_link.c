#include "core/link.h"
#include "unit.h"

/* From kinds and codes, such as "a:fair i:Fair", the links that share the text's fold. */
static struct links family_of(const char *links, const char *text)
{
    struct texts entries = text_split(arena, links, " ");
    struct links family = { ARENA_NEW(arena, struct link, entries.count), 0 };

    for (size_t i = 0; i < entries.count; i++) {
        struct link link = { .kind = (enum code_kind)entries.items[i][0],
                             .code = entries.items[i] + 2 };

        if (text_equals(code_fold(arena, link.code), code_fold(arena, text)))
            family.items[family.count++] = link;
    }
    return family;
}

static const char *code_of(const struct link *link)
{
    return link ? link->code : NULL;
}

TEST(which_link_a_text_means)
{
    static const struct {
        const char *links, *text, *named, *meant;
    } cases[] = {
        { "g:Ab3dE9x", "Ab3dE9x", "Ab3dE9x", "Ab3dE9x" },
        { "g:Ab3dE9x", "ab3de9x", NULL, NULL },
        { "g:Ab3dE9x", "Ab3dE9x/", NULL, "Ab3dE9x" },
        { "g:Ab3dE9x", "Ab3dE9x).", NULL, "Ab3dE9x" },
        { "a:spring-fair", "SPRING-Fair", "spring-fair", "spring-fair" },
        { "a:spring-fair", "Spring-Fair。", NULL, "spring-fair" },
        { "a:spring-fair", "spring-fair-", NULL, NULL },
        { "a:welcome g:Welcome", "Welcome", "Welcome", "Welcome" },
        { "g:Welcome a:welcome", "WELCOME", "welcome", "welcome" },
        { "i:Привет", "ПРИВЕТ", "Привет", "Привет" },
        { "i:abc i:ABC", "ABC", "ABC", "ABC" },
        { "i:abc i:ABC", "Abc", NULL, NULL },
        { "i:etc i:etc.", "etc.", "etc.", "etc." },
        { "i:etc i:etc.", "ETC.,", NULL, "etc." },
        { "i:etc i:etc.", "etc,", NULL, "etc" },
        { "i:etc.", "etc", NULL, NULL },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        struct links family = family_of(cases[i].links, cases[i].text);

        expect_text(cases[i].text, code_of(link_named(arena, family, cases[i].text)),
                    cases[i].named);
        expect_text(cases[i].text, code_of(link_meant(arena, family, cases[i].text)),
                    cases[i].meant);
    }
}

TEST(an_imported_code_opens_with_any_punctuation_after_it)
{
    static const char *const letters[] = { "a", "B", "É", "ς", "İ", "文", ".", "-", "…", "!" };
    static const char *const marks[] = { "/", ".", ",", ")", "!", "…", "。" };

    for (int i = 0; i < 5000; i++) {
        const char *code = arena_printf(arena, "x%s", random_text(letters, COUNT(letters), 4));
        const char *text = arena_printf(arena, "%s%s", code, random_text(marks, COUNT(marks), 3));
        struct links family = family_of(arena_printf(arena, "i:%s", code), text);

        expect_text(text, code_of(link_meant(arena, family, text)), code);
    }
}

TEST(states)
{
    static const struct {
        const char *why;
        struct link link;
        enum link_state state;
        int status;
    } cases[] = {
        { "plain", { .long_url = "u" }, LINK_ACTIVE, 0 },
        { "starts now", { .long_url = "u", .starts_at = DAY }, LINK_ACTIVE, 0 },
        { "about to start", { .long_url = "u", .starts_at = DAY + 1 }, LINK_SCHEDULED, 404 },
        { "about to expire", { .long_url = "u", .expires_at = DAY + 1 }, LINK_ACTIVE, 0 },
        { "expires now", { .long_url = "u", .expires_at = DAY }, LINK_EXPIRED, 410 },
        { "used up", { .long_url = "u", .used_up_at = 1 }, LINK_USED_UP, 410 },
        { "blocked", { .long_url = "u", .blocked = true }, LINK_BLOCKED, 410 },
        { "disabled", { .long_url = "u", .disabled = true }, LINK_BLOCKED, 410 },
        { "tombstone", { .long_url = NULL }, LINK_DELETED, 410 },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        const struct err *err = link_check_open(&cases[i].link, DAY);

        expect_number(cases[i].why, link_state(&cases[i].link, DAY), cases[i].state);
        expect_number(cases[i].why, err ? err_table[err->kind].status : 0, cases[i].status);
    }
}

TEST(guards_and_permissions)
{
    struct link link = { .owner_id = 1 };

    assert_false(link_is_guarded(&link));
    assert_true(link_is_guarded(&(struct link){ .has_password = true }));
    assert_true(link_is_guarded(&(struct link){ .max_clicks = 1 }));
    assert_true(link_may_be_managed(&link, &(struct owner){ .id = 1 }));
    assert_true(link_may_be_managed(&link, &(struct owner){ .id = 2, .admin = true }));
    assert_false(link_may_be_managed(&link, &(struct owner){ .id = 2 }));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(which_link_a_text_means),
        UNIT(an_imported_code_opens_with_any_punctuation_after_it),
        UNIT(states),
        UNIT(guards_and_permissions),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* No word is reserved: whatever can be a code must reach the route that follows links. */
#include "core/code.h"
#include "handlers/routes.h"
#include "unit.h"

static const struct route *route_of(enum method method, const char *code)
{
    struct call call = {
        .arena = arena,
        .request = { .arena = arena,
                     .method = method,
                     .path = code_short_url(arena, "", code),
                     .query = "" },
    };
    const char *allow;

    return routes_match(&call, &allow) ? NULL : call.route;
}

/* A guarded link's page posts to the link itself. */
static bool opens(const char *code)
{
    const struct route *get = route_of(HTTP_GET, code);
    const struct route *post = route_of(HTTP_POST, code);

    return get && post && text_equals(get->pattern, "/*") && text_equals(post->pattern, "/*");
}

/* For every route: a path that it takes, and each beginning and each segment of that. */
static struct texts route_words(void)
{
    struct texts words = { 0 };

    for (const struct route *const *table = route_tables; *table; table++) {
        for (const struct route *route = *table; route->pattern; route++) {
            char *path = arena_strdup(arena, route->pattern + 1);
            char *star = strchr(path, '*');

            if (star)
                *star = 'x';

            struct texts segments = text_split(arena, path, "/.");
            for (size_t i = 0; i < segments.count; i++)
                texts_add(arena, &words, segments.items[i]);
            for (size_t length = 1; length <= strlen(path); length++)
                texts_add(arena, &words, arena_strndup(arena, path, length));
        }
    }
    assert_true(texts_contain(words, "health") && texts_contain(words, "v1/urls/x/stats"));
    return words;
}

TEST(no_route_hides_an_alias)
{
    struct texts words = route_words();
    const char *code;

    for (size_t i = 0; i < words.count; i++)
        if (!code_from_alias(arena, words.items[i], &code))
            expect_number(code, opens(code), true);
}

TEST(an_import_takes_no_code_that_a_route_hides)
{
    static const char *const endings[] = { "", "/", "+", ".", "/x" };
    struct texts words = route_words();

    for (size_t i = 0; i < words.count * COUNT(endings); i++) {
        const char *code = arena_printf(arena, "%s%s", words.items[i / COUNT(endings)],
                                        endings[i % COUNT(endings)]);

        if (!code_check_imported(arena, code))
            expect_number(code, opens(code), true);
    }
    assert_false(opens("-/health"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(no_route_hides_an_alias),
        UNIT(an_import_takes_no_code_that_a_route_hides),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

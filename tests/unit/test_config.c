#include <sys/mman.h>
#include <unistd.h>

#include "base/config.h"
#include "unit.h"

#define REQUIRED "database = \"dbname=terse\"\nbase_url = \"https://sho.rt\"\n"

static const struct err *load(const char *text, struct config *config)
{
    int file = memfd_create("terse.conf", 0);

    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    const struct err *err =
        config_load(arena, arena_printf(arena, "/proc/self/fd/%d", file), config);
    close(file);
    return err;
}

static struct config loaded(const char *text)
{
    struct config config;

    expect_refusal(text, load(text, &config), NULL);
    return config;
}

TEST(defaults)
{
    struct config config = loaded(REQUIRED);

    assert_string_equal(config.database, "dbname=terse");
    assert_false(config.public);
    assert_int_equal(config.create_limit, 100);
    assert_int_equal(config.keep_expired_days, 30);
    assert_int_equal(config.edge_max_age, 0);
    assert_int_equal(config.trusted_proxies.count + config.notify_allow.count, 0);
    assert_null(config.replica);
    assert_null(config.country_database);
    assert_non_null(strstr(config.state_dir, "/.local/state/terse/"));
}

TEST(values_as_an_editor_saves_them)
{
    struct config config = loaded("\xef\xbb\xbf# A comment\r\n" REQUIRED "\r\n"
                                  "public=true # and another\r"
                                  "create_limit = 010\r\n"
                                  "cache_size = \"2 MiB\"\r\n"
                                  "replica = \"password='a#b'\"\r\n"
                                  "trusted_proxies = {\"10.0.0.0/8\",\r\n  \"::1\"}");

    assert_true(config.public);
    assert_int_equal(config.create_limit, 10);
    assert_int_equal(config.cache_size, 2 << 20);
    assert_string_equal(config.replica, "password='a#b'");
    assert_int_equal(config.trusted_proxies.count, 2);
}

TEST(the_base_url_and_its_parts)
{
    static const char *const cases[][3] = {
        { "https://sho.rt/", "https://sho.rt", "" },
        { "HTTPS://Example.com:443/Go/", "https://example.com", "/Go" },
        { "http://[::1]:8080/a/b", "http://[::1]:8080", "/a/b" },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        struct config config =
            loaded(arena_printf(arena, "database = \"x\"\nbase_url = \"%s\"", cases[i][0]));

        expect_text(cases[i][0], config.base_origin, cases[i][1]);
        expect_text(cases[i][0], config.base_path, cases[i][2]);
        expect_text(cases[i][0], config.base_url,
                    arena_printf(arena, "%s%s", cases[i][1], cases[i][2]));
    }
}

TEST(an_error_names_its_line_and_cause)
{
    static const char *const faults[][2] = {
        { "pubic = true", "pubic" },
        { "public = maybe", "true or false" },
        { "create_limit = -1", "whole number" },
        { "create_limit = 1.5", "whole number" },
        { "cache_size = \"lots\"", "size" },
        { "base_url = \"sho.rt\"", "http or https" },
        { "base_url = \"https://sho.rt/?a\"", "http or https" },
        { "trusted_proxies = {\"10.0.0.0/33\"}", "10.0.0.0/33" },
        { "base_url = \"http://[::1\"", "http or https" },
        { "base_url = \"http://sho.rt:http\"", "http or https" },
        { "base_url = \"http://sho.rt/go/..\"", "http or https" },
        { "base_url = \"http://sho.rt//go\"", "http or https" },
        { "database = host=localhost dbname=terse", "key = \"value\"" },
        { "public\u00a0= true", "no-break space" },
        { "smtp_password = \u201csecret\u201d", "curly" },
        { "sendmail = \"\"", "left out" },
        { "state_dir = \"$HOME/state\"", "~/" },
        { "public true", "" },
        { "site_name = \"unfinished", "" },
    };
    static const char *const sound[] = { "\n", "# one\n", "edge_max_age = 1 # two\n",
                                         "notify_allow = {\n\"::1\"\n}\n" };
    struct config config;

    for (size_t i = 0; i < 10 * COUNT(faults); i++) {
        const char *const *fault = faults[i % COUNT(faults)];
        const char *before = random_text(sound, COUNT(sound), 6);
        const char *text = arena_printf(arena, REQUIRED "%s%s\n%s", before, fault[0],
                                        i % 3 ? "edge_max_age = 2\n" : "");
        const struct err *err = load(text, &config);
        int line = 3;

        for (; *before; before++)
            line += *before == '\n';
        expect_refusal(text, err, arena_printf(arena, "line %d:", line));
        expect_refusal(text, err, fault[1]);
    }
}

TEST(what_is_missing_is_named)
{
    struct config config;

    expect_refusal("no base_url", load("database = \"x\"", &config), "base_url");
    expect_refusal("empty", load("", &config), "database");
    expect_refusal("no file", config_load(arena, "/nonexistent/a.conf", &config),
                   "/nonexistent/a.conf");
    assert_string_equal(config_locate(arena, "named.conf"), "named.conf");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(defaults),
        UNIT(values_as_an_editor_saves_them),
        UNIT(the_base_url_and_its_parts),
        UNIT(an_error_names_its_line_and_cause),
        UNIT(what_is_missing_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

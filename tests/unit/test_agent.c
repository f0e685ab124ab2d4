#include "core/agent.h"
#include "unit.h"

#define WEBKIT " AppleWebKit/537.36 (KHTML, like Gecko) "
#define WINDOWS "Mozilla/5.0 (Windows NT 10.0; Win64; x64)" WEBKIT
#define ANDROID(model) "Mozilla/5.0 (Linux; Android 14; " model ")" WEBKIT
#define IPHONE "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X)" WEBKIT
#define CHROME "Chrome/131.0.0.0 Safari/537.36"
#define MOBILE_CHROME "Chrome/131.0.0.0 Mobile Safari/537.36"

TEST(people)
{
    static const char *const cases[][3] = {
        { WINDOWS CHROME, "desktop", "Chrome" },
        { WINDOWS CHROME " Edg/131.0.0.0", "desktop", "Edge" },
        { WINDOWS CHROME " OPR/115.0.0.0", "desktop", "Opera" },
        { WINDOWS "Slack/4.41.97 Chrome/130.0 Electron/33.2.0 Safari/537.36", "desktop", "Chrome" },
        { "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)" WEBKIT "Version/18.1 Safari/605.1.15",
          "desktop", "Safari" },
        { "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0", "desktop",
          "Firefox" },
        { "Mozilla/5.0 (Android 14; Tablet; rv:133.0) Gecko/133.0 Firefox/133.0", "tablet",
          "Firefox" },
        { "Mozilla/5.0 (compatible; MSIE 10.0; Windows NT 6.2; Trident/6.0)", "desktop",
          "Internet Explorer" },
        { ANDROID("K") MOBILE_CHROME, "mobile", "Chrome" },
        { ANDROID("K") CHROME, "tablet", "Chrome" },
        { ANDROID("CUBOT KINGKONG 9") MOBILE_CHROME, "mobile", "Chrome" },
        { ANDROID("SM-S918B") "SamsungBrowser/27.0 " MOBILE_CHROME, "mobile", "Samsung Internet" },
        { ANDROID("Pixel 8; wv") MOBILE_CHROME " Instagram 360.0 Android (34/14; Google/google)",
          "mobile", "In-app browser" },
        { ANDROID("Pixel 8; wv") MOBILE_CHROME " CamScanner/6.1", "mobile", "In-app browser" },
        { ANDROID("Pixel 8") MOBILE_CHROME " Telegram-Android/11.5.3 (Google Pixel 8)", "mobile",
          "Chrome" },
        { IPHONE "Version/18.1 Mobile/15E148 Safari/604.1", "mobile", "Safari" },
        { IPHONE "CriOS/131.0 Mobile/15E148 Safari/604.1", "mobile", "Chrome" },
        { IPHONE "FxiOS/133.0 Mobile/15E148 Safari/605.1.15", "mobile", "Firefox" },
        { IPHONE "Mobile/15E148 [FBAN/FBIOS;FBAV/490.0;FBDV/iPhone15,2]", "mobile",
          "In-app browser" },
        { IPHONE "Mobile/15E148 [LinkedInApp]/9.30", "mobile", "In-app browser" },
        { IPHONE "Mobile/15E148 musical_ly_37.5.0 BytedanceWebview/d8a21c6", "mobile",
          "In-app browser" },
        { IPHONE "Mobile/15E148 MicroMessenger/8.0.54 NetType/WIFI", "mobile", "In-app browser" },
        { "Mozilla/5.0 (iPad; CPU OS 17_7 like Mac OS X)" WEBKIT "Mobile/15E148 Safari/604.1",
          "tablet", "Safari" },
        { "Lynx/2.9.2 libwww-FM/2.14", "other", "other" },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        struct agent agent = agent_classify(cases[i][0]);

        expect_number(cases[i][0], agent.is_bot, false);
        expect_text(cases[i][0], agent_device_name(agent.device), cases[i][1]);
        expect_text(cases[i][0], agent_browser_name(agent.browser), cases[i][2]);
    }
    assert_string_equal(agent_device_name(UINT8_MAX), "other");
    assert_string_equal(agent_browser_name(UINT8_MAX), "other");
}

TEST(robots)
{
    static const char *const cases[] = {
        NULL,
        "",
        "Mozilla/5.0",
        "curl/8.5.0",
        "Wget/1.21.3 (linux-gnu)",
        "node",
        "Java/21.0.1",
        "python-requests/2.2.1 CPython/2.7.6 Linux/3.13.0",
        "PostmanRuntime/7.43.0",
        "Mozilla/5.0 (Windows NT; Windows NT 10.0; en-US) WindowsPowerShell/5.1",
        "Mozilla/5.0 (X11; Linux x86_64)" WEBKIT "HeadlessChrome/131.0.0.0 Safari/537.36",
        ANDROID("Nexus 5X") MOBILE_CHROME " (compatible; Googlebot/2.1)",
        /* Chat previews */
        "Slackbot-LinkExpanding 1.0",
        "TelegramBot (like TwitterBot)",
        "WhatsApp/2.24.20.89 A",
        "WhatsApp/2.24 CFNetwork/1568 Darwin/24.0.0",
        "Mozilla/5.0 (compatible; Discordbot/2.0)",
        "Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5",
        "Mozilla/5.0 (Macintosh)" WEBKIT "Safari/601.2.4 facebookexternalhit/1.1 Facebot",
        /* Mail scanners */
        "Mozilla/4.0 (compatible; ms-office; MSOffice 16)",
        "Microsoft Office/16.0 (Windows NT 10.0; Microsoft Outlook 16.0; Pro)",
        "Mozilla/5.0 (Windows NT 5.1; rv:11.0) Gecko Firefox/11.0 (via ggpht.com GoogleImageProxy)",
        WINDOWS CHROME " BingPreview/1.0b",
        WINDOWS CHROME " Proofpoint",
        WINDOWS CHROME " Mimecast",
        "Barracuda Sentinel (EE)",
    };

    for (size_t i = 0; i < COUNT(cases); i++)
        expect_number(cases[i], agent_classify(cases[i]).is_bot, true);
}

static double percent_of_bots(const char *name)
{
    const char *list = read_text(arena_printf(arena, "../shared/data/isbot/%s", name));
    struct texts lines = text_split(arena, list, "\n");
    size_t bots = 0;

    for (size_t i = 0; i < lines.count; i++)
        bots += agent_classify(lines.items[i]).is_bot;

    double percent = 100.0 * (double)bots / (double)lines.count;
    print_message("%s: %zu of %zu are bots, %.1f%%\n", name, bots, lines.count, percent);
    return percent;
}

TEST(the_isbot_lists)
{
    assert_true(percent_of_bots("crawlers.txt") >= 90);
    assert_true(percent_of_bots("browsers.txt") <= 5);
}

TEST(prefetches)
{
    assert_true(agent_is_prefetch("prefetch;anonymous-client-ip"));
    assert_true(agent_is_prefetch("Prerender"));
    assert_true(agent_is_prefetch("preview"));
    assert_false(agent_is_prefetch("navigate"));
    assert_false(agent_is_prefetch(NULL));
}

TEST(referrers)
{
    const char *const cases[][2] = {
        { "https://News.Example.com/a?b", "news.example.com" },
        { "https://user:secret@example.com.:8443", "example.com" },
        { "https://example.com/@someone", "example.com" },
        { "android-app://com.example.mail/", "com.example.mail" },
        { "http://[2001:DB8::1]:80/", "[2001:db8::1]" },
        { NULL, "" },
        { "example.com", "" },
        { "about:blank", "" },
        { "https://a<b>.example/", "" },
        { "https://-2+3/", "" },
        { "https://a\tb/", "" },
        { arena_printf(arena, "https://%0*d/", REFERRER_MAX + 1, 0), "" },
    };

    for (size_t i = 0; i < COUNT(cases); i++) {
        char host[REFERRER_MAX + 1];
        size_t length = agent_referrer_host(cases[i][0], host);

        expect_text(cases[i][0], host, cases[i][1]);
        assert_int_equal(length, strlen(host));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(people), UNIT(robots), UNIT(the_isbot_lists), UNIT(prefetches), UNIT(referrers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

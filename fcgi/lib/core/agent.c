#include "core/agent.h"

#include <ctype.h>
#include <string.h>

#include "base/arena.h"

enum device {
    DEVICE_OTHER,
    DEVICE_DESKTOP,
    DEVICE_MOBILE,
    DEVICE_TABLET
};

enum browser {
    BROWSER_OTHER,
    BROWSER_CHROME,
    BROWSER_SAFARI,
    BROWSER_FIREFOX,
    BROWSER_EDGE,
    BROWSER_OPERA,
    BROWSER_SAMSUNG,
    BROWSER_EXPLORER,
    BROWSER_IN_APP,
    BROWSER_YANDEX,
    BROWSER_DUCKDUCKGO,
};

static const char *const device_names[] = { "other", "desktop", "mobile", "tablet" };
static const char *const browser_names[] = {
    "other",          "Chrome", "Safari",           "Firefox",
    "Edge",           "Opera",  "Samsung Internet", "Internet Explorer",
    "In-app browser", "Yandex", "DuckDuckGo",
};

/* What a piece of a User-Agent tells. */
enum sign {
    ROBOT = 1 << 0,      /* settles it */
    ENGINE = 1 << 1,     /* it can show a page */
    COMPATIBLE = 1 << 2, /* how crawlers introduce themselves, and old Internet Explorer */
    DESKTOP = 1 << 3,
    MOBILE = 1 << 4,
    TABLET = 1 << 5,
    ANDROID = 1 << 6,
    APPLIANCE = 1 << 7,
    CHROME = 1 << 8,
    SAFARI = 1 << 9,
    FIREFOX = 1 << 10,
    EDGE = 1 << 11,
    OPERA = 1 << 12,
    SAMSUNG = 1 << 13,
    EXPLORER = 1 << 14,
    IN_APP = 1 << 15,
    YANDEX = 1 << 16,
    DUCKDUCKGO = 1 << 17,

    PLATFORM = DESKTOP | MOBILE | TABLET | ANDROID | APPLIANCE,
};

/* Pieces of three characters or more, found anywhere and in any case. */
/* clang-format off */
static const struct clue {
    const char *piece;
    unsigned signs;
} clues[] = {
    /* What robots say that they do, and how to reach their keepers. */
    { "bot", ROBOT }, { "crawl", ROBOT }, { "spider", ROBOT }, { "scrap", ROBOT },
    { "fetch", ROBOT }, { "preview", ROBOT }, { "scan", ROBOT }, { "check", ROBOT },
    { "monitor", ROBOT }, { "synthetic", ROBOT }, { "archiv", ROBOT }, { "proxy", ROBOT },
    { "http", ROBOT }, { "www.", ROBOT },
    /* Browsers that a script drives. */
    { "headless", ROBOT }, { "phantomjs", ROBOT }, { "selenium", ROBOT }, { "playwright", ROBOT },
    { "puppeteer", ROBOT }, { "lighthouse", ROBOT }, { "powershell", ROBOT }, { "jsdom", ROBOT },
    /* Previews and mail scanners that otherwise pass for a browser. */
    { "externalhit", ROBOT }, { "google-", ROBOT }, { "ms-office", ROBOT }, { "msoffice", ROBOT },
    { "microsoft office", ROBOT }, { "safelinks", ROBOT }, { "proofpoint", ROBOT },
    { "mimecast", ROBOT }, { "barracuda", ROBOT }, { "ironport", ROBOT },
    /* A make of phone, read before the "bot" in it. */
    { "cubot", 0 },

    { "compatible", COMPATIBLE },
    { "webkit", ENGINE }, { "gecko", ENGINE }, { "khtml", ENGINE }, { "browser", ENGINE },

    { "windows", DESKTOP }, { "macintosh", DESKTOP }, { "x11", DESKTOP }, { "linux", DESKTOP },
    { "android", ANDROID }, { "iphone", MOBILE }, { "mobi", MOBILE }, { "phone", MOBILE },
    { "midp", MOBILE | ENGINE }, { "ipad", TABLET }, { "tablet;", TABLET },
    { "smart-tv", APPLIANCE }, { "smarttv", APPLIANCE }, { "playstation", APPLIANCE | ENGINE },
    { "xbox", APPLIANCE }, { "nintendo", APPLIANCE | ENGINE },

    { "chrome/", CHROME }, { "crios/", CHROME }, { "safari/", SAFARI }, { "firefox/", FIREFOX },
    { "fxios/", FIREFOX }, { "edg/", EDGE }, { "edge/", EDGE }, { "edga/", EDGE },
    { "edgios/", EDGE }, { "opr/", OPERA }, { "opt/", OPERA }, { "opios/", OPERA },
    { "opera", OPERA | ENGINE }, { "samsungbrowser", SAMSUNG }, { "yabrowser", YANDEX },
    { "duckduckgo/", DUCKDUCKGO }, { "ddg/", DUCKDUCKGO }, { "msie ", EXPLORER | ENGINE },
    { "trident/", EXPLORER | ENGINE }, { "; wv)", IN_APP }, { "fbav/", IN_APP | ENGINE | MOBILE },
    { "instagram", IN_APP | ENGINE }, { "snapchat", IN_APP }, { "micromessenger", IN_APP },
    { " line/", IN_APP }, { "gsa/", IN_APP },
};
/* clang-format on */

/* A browser also names those it descends from, so the most particular comes first. */
static const struct {
    unsigned sign;
    enum browser browser;
} browsers[] = {
    { EDGE, BROWSER_EDGE },       { OPERA, BROWSER_OPERA },           { SAMSUNG, BROWSER_SAMSUNG },
    { YANDEX, BROWSER_YANDEX },   { DUCKDUCKGO, BROWSER_DUCKDUCKGO }, { IN_APP, BROWSER_IN_APP },
    { FIREFOX, BROWSER_FIREFOX }, { EXPLORER, BROWSER_EXPLORER },     { CHROME, BROWSER_CHROME },
    { SAFARI, BROWSER_SAFARI },
};

enum {
    SLOT_BITS = 12
};

/* The clues by a hash of their first three characters, as chains of their numbers from 1. */
static uint8_t first_clue[1 << SLOT_BITS], next_clue[COUNT(clues)];

static unsigned slot_of(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    uint32_t lowered = (uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) | 0x202020U;

    return lowered * 0x9e3779b1U >> (32 - SLOT_BITS);
}

__attribute__((constructor)) static void index_clues(void)
{
    for (size_t i = 0; i < COUNT(clues); i++) {
        unsigned slot = slot_of(clues[i].piece);

        next_clue[i] = first_clue[slot];
        first_clue[slot] = (uint8_t)(i + 1);
    }
}

/* Adds the signs of the clue that starts here, if one does, and tells how far to move on. */
static size_t read_clue(const char *text, unsigned *signs)
{
    for (unsigned number = first_clue[slot_of(text)]; number; number = next_clue[number - 1]) {
        const struct clue *clue = &clues[number - 1];
        size_t length = 0;

        while (clue->piece[length] && clue->piece[length] == (text[length] | 0x20) && text[length])
            length++;
        if (!clue->piece[length]) {
            *signs |= clue->signs;
            return length;
        }
    }
    return 1;
}

/* A person's browser names an engine and a platform, and says nothing that robots say. */
static bool is_bot(unsigned signs)
{
    return signs & ROBOT || !(signs & ENGINE) || !(signs & PLATFORM) ||
           (signs & COMPATIBLE && !(signs & EXPLORER));
}

static enum device device_of(unsigned signs)
{
    if (signs & APPLIANCE)
        return DEVICE_OTHER;
    if (signs & TABLET || (signs & ANDROID && !(signs & MOBILE)))
        return DEVICE_TABLET;
    if (signs & MOBILE)
        return DEVICE_MOBILE;
    return signs & DESKTOP ? DEVICE_DESKTOP : DEVICE_OTHER;
}

static enum browser browser_of(unsigned signs)
{
    for (size_t i = 0; i < COUNT(browsers); i++)
        if (signs & browsers[i].sign)
            return browsers[i].browser;
    /* An iOS app's own view of the web names no browser at all. */
    return signs & ENGINE && signs & (MOBILE | TABLET) ? BROWSER_IN_APP : BROWSER_OTHER;
}

struct agent agent_classify(const char *user_agent)
{
    size_t length = user_agent ? strlen(user_agent) : 0;
    unsigned signs = 0;

    for (size_t at = 0; at + 3 <= length;)
        at += read_clue(user_agent + at, &signs);
    return (struct agent){
        .is_bot = is_bot(signs),
        .device = (uint8_t)device_of(signs),
        .browser = (uint8_t)browser_of(signs),
    };
}

const char *agent_device_name(uint8_t device)
{
    return device_names[device < COUNT(device_names) ? device : DEVICE_OTHER];
}

const char *agent_browser_name(uint8_t browser)
{
    return browser_names[browser < COUNT(browser_names) ? browser : BROWSER_OTHER];
}

static size_t plausible_host_length(const char *host)
{
    size_t length = 0;

    if (*host == '[') {
        length = 1 + strspn(host + 1, "0123456789abcdefABCDEF:.");
        return length > 2 && host[length] == ']' ? length + 1 : 0;
    }
    if (!isalnum((unsigned char)*host))
        return 0;
    while (isalnum((unsigned char)host[length]) || (host[length] && strchr(".-_", host[length])))
        length++;
    return length;
}

size_t agent_referrer_host(const char *referer, char host[static REFERRER_MAX + 1])
{
    const char *start = referer ? strchr(referer, ':') : NULL;

    *host = '\0';
    if (!start || strncmp(start, "://", 3) != 0)
        return 0;
    start += 3;

    const char *at = memrchr(start, '@', strcspn(start, "/?#"));
    if (at)
        start = at + 1;

    size_t length = plausible_host_length(start);
    if (length > REFERRER_MAX || (start[length] && !strchr(":/?#", start[length])))
        return 0;
    while (length > 0 && start[length - 1] == '.')
        length--;
    for (size_t i = 0; i < length; i++)
        host[i] = (char)tolower((unsigned char)start[i]);
    host[length] = '\0';
    return length;
}

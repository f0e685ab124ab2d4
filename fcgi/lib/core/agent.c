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
    TRADE = 1 << 1,      /* settles it, unless a person is in an app */
    CHAT = 1 << 2,       /* fetches a preview, unless it names an engine */
    COMPATIBLE = 1 << 3, /* how crawlers introduce themselves */
    VINTAGE = 1 << 4,    /* a browser from when they all did */
    ENGINE = 1 << 5,
    APPLE_APP = 1 << 6,
    DESKTOP = 1 << 7,
    MOBILE = 1 << 8,
    TABLET = 1 << 9,
    ANDROID = 1 << 10,
    APPLIANCE = 1 << 11,
    CHROME = 1 << 12,
    SAFARI = 1 << 13,
    FIREFOX = 1 << 14,
    EDGE = 1 << 15,
    OPERA = 1 << 16,
    SAMSUNG = 1 << 17,
    EXPLORER = 1 << 18,
    IN_APP = 1 << 19,
    YANDEX = 1 << 20,
    DUCKDUCKGO = 1 << 21,

    HUMAN = VINTAGE | ENGINE | APPLE_APP | DESKTOP | MOBILE | TABLET | ANDROID | APPLIANCE | IN_APP,
};

/* Pieces of three characters or more, found anywhere and in any case. $ is the end of a word. */
/* clang-format off */
static const struct clue {
    const char *piece;
    unsigned signs;
} clues[] = {
    /* What robots call themselves, and how to reach their keepers. */
    { "bot$", ROBOT }, { "crawl", ROBOT }, { "spider", ROBOT }, { "preview", ROBOT },
    { "http", ROBOT }, { "www.", ROBOT }, { "-user/", ROBOT }, { "gecko;", ROBOT },
    /* Their trades, which also turn up in the names of apps. */
    { "scrap", TRADE }, { "fetch", TRADE }, { "scan", TRADE }, { "check", TRADE },
    { "monitor", TRADE }, { "synthetic", TRADE }, { "archiv", TRADE }, { "proxy", TRADE },
    { "agent", TRADE }, { "inspect", TRADE }, { "observ", TRADE }, { "feed", TRADE },
    { "rss", TRADE }, { "favicon", TRADE }, { "classif", TRADE }, { ".com", TRADE },
    /* Scripts, and browsers that a script drives. */
    { "curl", ROBOT }, { "wget", ROBOT }, { "python", ROBOT }, { "java/", ROBOT },
    { "node", ROBOT }, { "ruby/", ROBOT }, { "php/", ROBOT }, { "powershell", ROBOT },
    { "jsdom", ROBOT }, { "headless", ROBOT }, { "phantomjs", ROBOT }, { "selenium", ROBOT },
    { "playwright", ROBOT }, { "puppeteer", ROBOT }, { "cypress", ROBOT }, { " splash ", ROBOT },
    { "lighthouse", ROBOT }, { "ptst/", ROBOT }, { "catchpoint", ROBOT },
    /* Previews and mail scanners that otherwise pass for a browser. */
    { "externalhit", ROBOT }, { "google-", ROBOT }, { "-google", ROBOT },
    { "googlemessages", ROBOT }, { "ms-office", ROBOT }, { "microsoft office", ROBOT },
    { "safelinks", ROBOT }, { "proofpoint", ROBOT }, { "mimecast", ROBOT }, { "barracuda", ROBOT },
    { "ironport", ROBOT },
    { "whatsapp/", CHAT }, { "viber/", CHAT }, { "telegram", CHAT }, { "discord", CHAT },
    { "slack", CHAT }, { "skype", CHAT },
    /* A make of phone, read before the "bot" in it. */
    { "cubot", 0 },

    { "compatible", COMPATIBLE }, { "konqueror", VINTAGE }, { "amiga", VINTAGE },
    { "lynx/", VINTAGE }, { "compatible; u;", VINTAGE }, { "applewebkit", ENGINE }, { "gecko/", ENGINE }, { "cfnetwork/", APPLE_APP },

    { "windows", DESKTOP }, { "macintosh", DESKTOP }, { "x11", DESKTOP }, { "linux", DESKTOP },
    { "android", ANDROID }, { "iphone", MOBILE }, { "mobile", MOBILE }, { "midp", MOBILE },
    { "blackberry", MOBILE }, { "up.browser", MOBILE }, { "ipad;", TABLET }, { "tablet;", TABLET },
    { "smart-tv", APPLIANCE }, { "smarttv", APPLIANCE }, { "playstation", APPLIANCE },
    { "xbox", APPLIANCE }, { "nintendo", APPLIANCE }, { "roku", APPLIANCE },

    { "chrome/", CHROME }, { "crios/", CHROME }, { "safari/", SAFARI }, { "firefox/", FIREFOX },
    { "fxios/", FIREFOX }, { "edg/", EDGE }, { "edge/", EDGE }, { "edga/", EDGE },
    { "edgios/", EDGE }, { "opr/", OPERA }, { "opt/", OPERA }, { "opios/", OPERA },
    { "opera", OPERA }, { "samsungbrowser", SAMSUNG }, { "yabrowser", YANDEX },
    { "duckduckgo/", DUCKDUCKGO }, { "ddg/", DUCKDUCKGO }, { "msie ", EXPLORER | VINTAGE },
    { "trident/", EXPLORER }, { "; wv)", IN_APP }, { "fbav/", IN_APP },
    { "instagram", IN_APP }, { "snapchat", IN_APP }, { "micromessenger", IN_APP },
    { " line/", IN_APP }, { "gsa/", IN_APP }, { "googleapp/", IN_APP },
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
        if (!clue->piece[length] ||
            (clue->piece[length] == '$' && !isalpha((unsigned char)text[length]))) {
            *signs |= clue->signs;
            return length;
        }
    }
    return 1;
}

/* A person's software names a platform, an engine or an app, and says nothing that robots say. */
static bool is_bot(unsigned signs)
{
    return signs & ROBOT || (signs & TRADE && !(signs & IN_APP)) ||
           (signs & CHAT && !(signs & ENGINE)) || (signs & COMPATIBLE && !(signs & VINTAGE)) ||
           !(signs & HUMAN);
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
    return BROWSER_OTHER;
}

struct agent agent_classify(const char *user_agent)
{
    size_t length = user_agent ? strlen(user_agent) : 0;
    unsigned signs = 0;

    for (size_t at = 0; at + 3 <= length;)
        at += read_clue(user_agent + at, &signs);
    /* An iOS app's own view of the web names no browser at all. */
    if (signs & ENGINE && signs & MOBILE && !(signs & (SAFARI | CHROME | FIREFOX)))
        signs |= IN_APP;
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

bool agent_is_prefetch(const char *purpose)
{
    return purpose && (strcasestr(purpose, "prefetch") || strcasestr(purpose, "prerender") ||
                       strcasestr(purpose, "preview"));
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

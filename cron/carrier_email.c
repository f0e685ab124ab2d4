/* Email, by SMTP if smtp_url is set, else by the host's sendmail. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "carrier.h"
#include "core/destination.h"
#include "sendmail.h"
#include "stream.h"
#include "wording.h"

enum {
    TEXT_MAX = 100000,
    LINE_MAX_ENCODED = 76,
    SMTP_TIMEOUT = 30000
};

static void add_quoted_printable(struct buf *out, const char *text)
{
    size_t column = 0;

    for (const char *c = text; *c; c++) {
        if (*c == '\n') {
            buf_add_char(out, '\n');
            column = 0;
            continue;
        }
        bool is_plain = *c == ' ' ? c[1] != '\n' : *c > ' ' && *c <= '~' && *c != '=';
        size_t width = is_plain ? 1 : strlen("=3D");

        if (column + width >= LINE_MAX_ENCODED) {
            buf_add_text(out, "=\n");
            column = 0;
        }
        buf_printf(out, is_plain ? "%c" : "=%02X", (unsigned char)*c);
        column += width;
    }
}

/* The address in "Name <address>". */
static const char *bare_address(struct arena *arena, const char *from)
{
    const char *bracket = strrchr(from, '<');

    return bracket ? arena_strndup(arena, bracket + 1, strcspn(bracket + 1, ">")) : from;
}

static const char *site_host(struct arena *arena, const struct config *config)
{
    struct destination site;

    return destination_parse(arena, config->base_url, strlen(config->base_url), &site) ? "localhost"
                                                                                       : site.host;
}

/* With bare line feeds, as sendmail wants them. What people typed is in the body only. */
static const char *compose(struct attempt *attempt, const struct subscription *subscription,
                           const char *from)
{
    struct arena *arena = &attempt->arena;
    const struct delivery *delivery = &attempt->delivery;
    const char *base_url = attempt->config->base_url;
    const char *unsubscribe =
        arena_printf(arena, "%s/-/unsubscribe/%s", base_url, subscription->secret);
    time_t seconds = delivery->created_at / SECOND;
    struct tm parts;
    char date[40];
    struct buf out = { .arena = arena };

    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S +0000", gmtime_r(&seconds, &parts));
    buf_printf(&out,
               "From: %s\n"
               "To: %s\n"
               "Subject: %s\n"
               "Date: %s\n"
               "Message-ID: <%s.%" PRId64 "@%s>\n"
               "List-Unsubscribe: <%s>\n"
               "List-Unsubscribe-Post: List-Unsubscribe=One-Click\n"
               "Auto-Submitted: auto-generated\n"
               "MIME-Version: 1.0\n"
               "Content-Type: text/plain; charset=utf-8\n"
               "Content-Transfer-Encoding: quoted-printable\n\n",
               from, subscription->target, wording_subject(arena, delivery), date,
               delivery->message_id, subscription->id, site_host(arena, attempt->config),
               unsubscribe);
    add_quoted_printable(
        &out, arena_printf(arena, "%s\n-- \nYour alerts: %s/-/alerts\nUnsubscribe: %s\n",
                           wording_text(arena, delivery, TEXT_MAX), base_url, unsubscribe));
    return buf_text(&out);
}

static const struct err *start_smtp(struct attempt *attempt, const char *from, const char *to,
                                    const char *message)
{
    struct arena *arena = &attempt->arena;
    const struct config *config = attempt->config;
    struct buf wire = { .arena = arena };

    for (const char *c = message; *c; c++)
        buf_add(&wire, *c == '\n' ? "\r\n" : c, *c == '\n' ? 2 : 1);
    FILE *stream = stream_keep(arena, fmemopen(wire.data, wire.length, "r"));
    if (!stream)
        return err_system(arena, "open", "the message");

    const struct outbound_request request = { .url = config->smtp_url,
                                              .user = config->smtp_user,
                                              .password = config->smtp_password,
                                              .timeout = SMTP_TIMEOUT,
                                              .direct = true };
    attempt->outbound = outbound_prepare(arena, &request);

    /* A password never crosses a network in the clear. A relay on this host seldom has a
     * certificate that would pass. */
    struct destination relay;
    const char *authority = strstr(config->smtp_url, "://");
    const char *as_http = arena_printf(arena, "http%s", authority ? authority : "");
    bool is_local = !destination_parse(arena, as_http, strlen(as_http), &relay) &&
                    (text_equals(relay.host, "localhost") || text_equals(relay.host, "127.0.0.1") ||
                     text_equals(relay.host, "[::1]"));
    bool logs_in = config->smtp_user || strchr(config->smtp_url, '@');
    long tls = is_local ? CURLUSESSL_NONE : logs_in ? CURLUSESSL_ALL : CURLUSESSL_TRY;

    CURL *handle = attempt->outbound->handle;
    curl_easy_setopt(handle, CURLOPT_USE_SSL, tls);
    curl_easy_setopt(handle, CURLOPT_MAIL_FROM, from);
    curl_easy_setopt(handle, CURLOPT_MAIL_RCPT, outbound_list(arena, (struct texts){ &to, 1 }));
    curl_easy_setopt(handle, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(handle, CURLOPT_READDATA, stream);
    return NULL;
}

static const struct err *start_email(struct attempt *attempt,
                                     const struct subscription *subscription)
{
    struct arena *arena = &attempt->arena;
    const struct config *config = attempt->config;
    const char *from = config->mail_from
                           ? config->mail_from
                           : arena_printf(arena, "terse@%s", site_host(arena, config));
    const char *message = compose(attempt, subscription, from);

    if (config->smtp_url)
        return start_smtp(attempt, bare_address(arena, from), subscription->target, message);
    return sendmail_start(arena, config->sendmail, bare_address(arena, from), subscription->target,
                          message, &attempt->child);
}

static struct outcome judge_smtp(struct attempt *attempt, const struct err *err,
                                 const struct outbound_reply *reply)
{
    if (!err)
        return (struct outcome){ .verdict = VERDICT_DELIVERED };
    if (reply->status < 400)
        return (struct outcome){ VERDICT_FAILED, err->message, 0 };

    /* 5xx is final, but 53x is about our login, which the operator can mend meanwhile. */
    bool is_final = reply->status >= 500 && reply->status / 10 != 53;
    return (struct outcome){
        .verdict = is_final ? VERDICT_REFUSED : VERDICT_FAILED,
        .error = arena_printf(&attempt->arena, "The mail server answered %d", reply->status),
    };
}

const struct carrier email_carrier = { start_email, judge_smtp };

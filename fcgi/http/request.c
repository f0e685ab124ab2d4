#include "http/request.h"

#include <string.h>
#include <strings.h>

#include "base/buf.h"
#include "base/text.h"

static const char *find_variable(const struct request *request, const char *name, bool *is_doubled)
{
    const char *found = NULL;

    *is_doubled = false;
    for (char *const *variable = request->variables; *variable; variable++) {
        size_t length = 0;

        while (name[length] && name[length] == (*variable)[length])
            length++;
        if (name[length] || (*variable)[length] != '=' || !(*variable)[length + 1])
            continue;
        const char *value = *variable + length + 1;
        *is_doubled = *is_doubled || (found && strcmp(found, value) != 0);
        found = value;
    }
    return found;
}

const char *request_variable(const struct request *request, const char *name)
{
    bool is_doubled;
    const char *value = find_variable(request, name, &is_doubled);

    /* Servers do override some of their own variables that way. */
    return is_doubled && text_starts_with(name, "HTTP_") ? NULL : value;
}

static enum method read_method(const char *name)
{
    static const struct {
        const char *name;
        enum method method;
    } methods[] = {
        { "GET", HTTP_GET },     { "HEAD", HTTP_GET },      { "POST", HTTP_POST },
        { "PATCH", HTTP_PATCH }, { "DELETE", HTTP_DELETE },
    };

    for (size_t i = 0; i < COUNT(methods); i++)
        if (text_equals(name, methods[i].name))
            return methods[i].method;
    return HTTP_OTHER;
}

void request_init(struct request *request, struct arena *arena, struct channel *channel,
                  char *const *variables)
{
    *request =
        (struct request){ .arena = arena, .channel = channel, .variables = variables, .body = "" };

    /* Only REQUEST_URI is the same under every server. */
    const char *method = request_variable(request, "REQUEST_METHOD");
    const char *target = request_variable(request, "REQUEST_URI");

    if (!target)
        target = "/";
    if (*target != '/' && strstr(target, "://"))
        target = strchrnul(strstr(target, "://") + 3, '/');

    const char *mark = strchrnul(target, '?');
    request->method = read_method(method);
    request->is_head = text_equals(method, "HEAD");
    request->path = arena_strndup(arena, target, (size_t)(mark - target));
    request->has_query = *mark == '?';
    request->query = mark + request->has_query;
}

bool request_has_body(const struct request *request)
{
    const char *length = request_variable(request, "CONTENT_LENGTH");

    return length
               ? strcmp(length, "0") != 0
               : request->method != HTTP_GET || request_variable(request, "HTTP_TRANSFER_ENCODING");
}

const struct err *request_read_body(struct request *request, size_t most)
{
    enum {
        STEP = 2048
    };
    struct buf body = { .arena = request->arena };
    const char *declared = request_variable(request, "CONTENT_LENGTH");
    int64_t length = -1; /* a chunked body has none */
    bool fits = !declared || text_to_int(declared, 0, (int64_t)most, &length);

    for (size_t got = 1; fits && got > 0 && (int64_t)body.length != length;) {
        size_t room = length < 0 ? STEP : (size_t)length - body.length;

        buf_reserve(&body, room);
        got = request->channel->read(request->channel, body.data + body.length, room);
        body.length += got;
        fits = body.length <= most;
    }
    if (!fits)
        return err_new(request->arena, ERR_TOO_LARGE,
                       "The body is too large: the limit is %zu bytes.", most);
    if ((int64_t)body.length < length)
        return err_new(request->arena, ERR_INVALID, "The body is shorter than its Content-Length.");
    request->body = buf_text(&body);
    request->body_length = body.length;
    return NULL;
}

void request_drain(struct request *request)
{
    enum {
        MOST_ROUNDS = 64 * 1024
    };
    char ignored[4096];

    for (int i = 0; i < MOST_ROUNDS; i++)
        if (request->channel->read(request->channel, ignored, sizeof ignored) == 0)
            return;
}

bool request_accepts(const struct request *request, const char *type)
{
    const char *accept = request_variable(request, "HTTP_ACCEPT");

    return accept && strcasestr(accept, type);
}

static const char *authorization(const struct request *request)
{
    const char *header = request_variable(request, "HTTP_AUTHORIZATION");

    if (!header) /* Apache renames it when it rewrites the request */
        header = request_variable(request, "REDIRECT_HTTP_AUTHORIZATION");
    return header;
}

const char *request_bearer(const struct request *request)
{
    const char *header = authorization(request);

    if (!header || strncasecmp(header, "Bearer ", strlen("Bearer ")) != 0)
        return NULL;
    return text_trim(request->arena, header + strlen("Bearer "));
}

bool request_has_stray_authorization(const struct request *request)
{
    static const char *const web_server_schemes[] = { "Basic ", "Digest ", "Negotiate " };
    const char *header = authorization(request);

    for (size_t i = 0; header && i < COUNT(web_server_schemes); i++)
        if (strncasecmp(header, web_server_schemes[i], strlen(web_server_schemes[i])) == 0)
            return false;
    return header && !request_bearer(request);
}

const char *request_cookie(const struct request *request, const char *name)
{
    const char *header = request_variable(request, "HTTP_COOKIE");
    struct texts cookies = text_split(request->arena, header ? header : "", ";");
    size_t length = strlen(name);

    for (size_t i = 0; i < cookies.count; i++)
        if (text_starts_with(cookies.items[i], name) && cookies.items[i][length] == '=')
            return cookies.items[i] + length + 1;
    return NULL;
}

/* A peer with no address, as on a Unix socket, is on this machine. */
static struct in6_addr peer_address(const struct request *request)
{
    const char *text = request_variable(request, "REMOTE_ADDR");
    struct in6_addr address;

    return text && address_parse(text, &address) ? address : in6addr_loopback;
}

bool request_is_proxied(const struct request *request, struct address_ranges proxies)
{
    if (proxies.count == 0)
        return false;

    struct in6_addr peer = peer_address(request);
    return address_in_ranges(&peer, proxies);
}

const struct err *request_check_forwarding(const struct request *request,
                                           struct address_ranges proxies)
{
    bool is_doubled = false;

    if (request_is_proxied(request, proxies))
        find_variable(request, "HTTP_X_FORWARDED_FOR", &is_doubled);
    if (is_doubled)
        return err_new(
            request->arena, ERR_INVALID,
            "X-Forwarded-For came in two spellings. Leave out the one with underscores.");
    return NULL;
}

struct in6_addr request_client(const struct request *request, struct address_ranges proxies)
{
    struct in6_addr client = peer_address(request);
    const char *header = proxies.count ? request_variable(request, "HTTP_X_FORWARDED_FOR") : NULL;
    struct texts hops = text_split(request->arena, header ? header : "", ",");
    struct in6_addr hop;

    /* Each proxy adds its own peer at the end; all before the first stranger is hearsay. */
    while (hops.count > 0 && address_in_ranges(&client, proxies) &&
           address_parse(hops.items[--hops.count], &hop))
        client = hop;
    return client;
}

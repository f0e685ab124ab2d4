#include "outbound.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/log.h"

enum {
    DEFAULT_TIMEOUT = 15000,
    CONNECTIONS_KEPT = 256
};

static void init_libcurl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

static void *make_handle(void *(*make)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, init_libcurl);
    void *handle = make();
    if (!handle) {
        log_line("cannot start libcurl");
        abort();
    }
    return handle;
}

CURLM *outbound_multi(void)
{
    CURLM *multi = make_handle(curl_multi_init);

    /* A guarded request must not share a stream with one that is not. */
    curl_multi_setopt(multi, CURLMOPT_PIPELINING, (long)CURLPIPE_NOTHING);
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)CONNECTIONS_KEPT);
    return multi;
}

static void release_handle(void *handle)
{
    curl_easy_cleanup(handle);
}

static bool guard_allows(const struct address_ranges *guard, const struct curl_sockaddr *peer)
{
    const void *generic = &peer->addr;
    char text[INET6_ADDRSTRLEN] = "";
    struct in6_addr address;

    if (peer->family == AF_INET)
        inet_ntop(AF_INET, &((const struct sockaddr_in *)generic)->sin_addr, text, sizeof text);
    else if (peer->family == AF_INET6)
        inet_ntop(AF_INET6, &((const struct sockaddr_in6 *)generic)->sin6_addr, text, sizeof text);
    return address_parse(text, &address) &&
           (!address_is_private(&address) || address_in_ranges(&address, *guard));
}

/* libcurl asks for each address that it is about to connect to, so no answer from DNS can differ
 * from the one that was checked. */
static curl_socket_t open_guarded_socket(void *context, curlsocktype purpose,
                                         struct curl_sockaddr *peer)
{
    struct outbound *outbound = context;

    (void)purpose;
    if (!guard_allows(outbound->guard, peer)) {
        outbound->was_refused = true;
        return CURL_SOCKET_BAD;
    }
    outbound->was_let_through = true;
    return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
}

/* Ends the transfer once the body is full, so that an endless reply costs nothing. */
static size_t keep_body(const char *bytes, size_t size, size_t count, void *context)
{
    struct buf *body = context;
    size_t room = OUTBOUND_BODY_MAX - body->length;
    size_t kept = size * count < room ? size * count : room;

    buf_add(body, bytes, kept);
    return kept;
}

struct curl_slist *outbound_list(struct arena *arena, struct texts items)
{
    struct curl_slist *list = NULL;

    for (size_t i = items.count; i-- > 0;) {
        struct curl_slist *node = ARENA_NEW(arena, struct curl_slist, 1);
        *node = (struct curl_slist){ arena_strdup(arena, items.items[i]), list };
        list = node;
    }
    return list;
}

struct outbound *outbound_prepare(struct arena *arena, const struct outbound_request *request)
{
    CURL *handle = make_handle(curl_easy_init);
    struct outbound *outbound = ARENA_NEW(arena, struct outbound, 1);
    *outbound = (struct outbound){ .handle = handle, .guard = request->guard, .body.arena = arena };
    arena_defer(arena, release_handle, handle);

    curl_easy_setopt(handle, CURLOPT_URL, request->url);
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(handle, CURLOPT_NOBODY, (long)text_equals(request->method, "HEAD"));
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, outbound_list(arena, request->headers));
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "terse/" TERSE_VERSION);
    curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, keep_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &outbound->body);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS,
                     (long)(request->timeout ? request->timeout : DEFAULT_TIMEOUT));
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    /* Else a timeout waits for the name lookup that caused it, and every other transfer too. */
    curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L);
#endif
    /* The compiled-in path is wrong where the program was built for another system. */
    const char *authorities = getenv("SSL_CERT_FILE");
    if (authorities)
        curl_easy_setopt(handle, CURLOPT_CAINFO, authorities);
    if (request->body)
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->body);
    if (request->user) {
        curl_easy_setopt(handle, CURLOPT_USERNAME, request->user);
        curl_easy_setopt(handle, CURLOPT_PASSWORD, request->password);
    }
    if (request->direct || request->guard)
        curl_easy_setopt(handle, CURLOPT_PROXY, "");
    if (request->guard) {
        curl_easy_setopt(handle, CURLOPT_OPENSOCKETFUNCTION, open_guarded_socket);
        curl_easy_setopt(handle, CURLOPT_OPENSOCKETDATA, outbound);
    } else {
        /* A guarded request must not find this connection open. */
        curl_easy_setopt(handle, CURLOPT_FORBID_REUSE, 1L);
    }
    return outbound;
}

const struct err *outbound_finish(struct outbound *outbound, CURLcode result,
                                  struct outbound_reply *reply)
{
    struct arena *arena = outbound->body.arena;
    long status = 0;
    curl_off_t retry_after = 0;
    char *location = NULL;

    curl_easy_getinfo(outbound->handle, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(outbound->handle, CURLINFO_RETRY_AFTER, &retry_after);
    curl_easy_getinfo(outbound->handle, CURLINFO_REDIRECT_URL, &location);
    *reply = (struct outbound_reply){
        .status = (int)status,
        .body = buf_text(&outbound->body),
        .location = location,
        .retry_after = retry_after > 0 ? retry_after : 0,
    };

    if (result == CURLE_OK || outbound->body.length == OUTBOUND_BODY_MAX)
        return NULL;
    if (outbound->was_refused && !outbound->was_let_through)
        return err_new(arena, ERR_FORBIDDEN,
                       "The name leads to a private address that notify_allow does not list");
    return err_new(arena, ERR_UNAVAILABLE, "%s", curl_easy_strerror(result));
}

const struct err *outbound_fetch(struct arena *arena, const struct outbound_request *request,
                                 struct outbound_reply *reply)
{
    struct outbound *outbound = outbound_prepare(arena, request);

    return outbound_finish(outbound, curl_easy_perform(outbound->handle), reply);
}

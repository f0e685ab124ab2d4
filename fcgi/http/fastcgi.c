#include "http/fastcgi.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "base/clock.h"

enum {
    QUIET_SECONDS = 1,
    STALL_SECONDS = 20
};

static void set_timeout(int socket, int option, time_t seconds)
{
    setsockopt(socket, SOL_SOCKET, option, &(struct timeval){ .tv_sec = seconds },
               sizeof(struct timeval));
}

static size_t read_body(struct channel *channel, char *bytes, size_t room)
{
    FCGX_Stream *in = ((struct fastcgi_request *)channel)->library.in;

    return (size_t)FCGX_GetStr(bytes, room > INT_MAX ? INT_MAX : (int)room, in);
}

static bool write_reply(struct channel *channel, const char *bytes, size_t length)
{
    FCGX_Stream *out = ((struct fastcgi_request *)channel)->library.out;

    return length <= INT_MAX && FCGX_PutStr(bytes, (int)length, out) == (int)length;
}

bool fastcgi_is_offered(void)
{
    int is_listening = 0;

    return getsockopt(STDIN_FILENO, SOL_SOCKET, SO_ACCEPTCONN, &is_listening,
                      &(socklen_t){ sizeof is_listening }) == 0 &&
           is_listening;
}

void fastcgi_listen(struct fastcgi_listener *listener, int socket)
{
    FCGX_Init();
    *listener =
        (struct fastcgi_listener){ .socket = socket, .epoll = epoll_create1(EPOLL_CLOEXEC) };
    /* TCP connections inherit both, so a silent one cannot hold up the others for long. */
    set_timeout(socket, SO_RCVTIMEO, QUIET_SECONDS);
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
}

static void begin_polling(struct fastcgi_listener *listener)
{
    struct epoll_event event = { .events = EPOLLIN, .data.fd = listener->socket };

    fcntl(listener->socket, F_SETFL, fcntl(listener->socket, F_GETFL) | O_NONBLOCK);
    epoll_ctl(listener->epoll, EPOLL_CTL_ADD, listener->socket, &event);
    listener->is_polling = true;
}

static int next_connection(struct fastcgi_listener *listener, bool *is_watched)
{
    *is_watched = false;
    if (listener->is_polling) {
        if (listener->ready_count <= 0)
            listener->ready_count = epoll_wait(listener->epoll, listener->ready,
                                               COUNT(listener->ready), QUIET_SECONDS * 1000);
        if (listener->ready_count <= 0)
            return -1;
        int ready = listener->ready[--listener->ready_count].data.fd;
        *is_watched = ready != listener->socket;
        if (*is_watched)
            return ready;
    }

    int connection = accept4(listener->socket, NULL, NULL, SOCK_CLOEXEC);
    if (connection >= 0 || errno == EINTR)
        return connection;
    if (errno != EAGAIN)
        clock_sleep(10); /* out of descriptors, most likely */
    else if (!listener->is_polling && fcntl(listener->socket, F_GETFL) & O_NONBLOCK)
        begin_polling(listener);
    return -1;
}

bool fastcgi_accept(struct fastcgi_listener *listener, struct fastcgi_request *request)
{
    int connection = next_connection(listener, &request->is_watched);

    if (connection < 0)
        return false;
    request->channel = (struct channel){ read_body, write_reply };
    /* Given a kept connection and no socket to accept on, the library reads one request or fails.
     * Detached, it closes without a shutdown and a wait for the other side. */
    FCGX_InitRequest(&request->library, -1, 0);
    request->library.ipcFd = connection;
    request->library.keepConnection = true;
    FCGX_Detach(&request->library);
    if (FCGX_Accept_r(&request->library) < 0)
        return false;
    if (request->library.keepConnection && !listener->is_polling)
        begin_polling(listener);
    return true;
}

void fastcgi_hand_over(struct fastcgi_listener *listener, struct fastcgi_request *request)
{
    if (request->is_watched)
        epoll_ctl(listener->epoll, EPOLL_CTL_DEL, request->library.ipcFd, NULL);
    request->is_watched = false;
}

void fastcgi_set_timeouts(struct fastcgi_request *request)
{
    set_timeout(request->library.ipcFd, SO_RCVTIMEO, STALL_SECONDS);
    set_timeout(request->library.ipcFd, SO_SNDTIMEO, STALL_SECONDS);
}

void fastcgi_finish(struct fastcgi_listener *listener, struct fastcgi_request *request)
{
    FCGX_Finish_r(&request->library);

    int kept = request->library.ipcFd;
    struct epoll_event event = { .events = EPOLLIN, .data.fd = kept };
    if (kept >= 0 && !request->is_watched &&
        epoll_ctl(listener->epoll, EPOLL_CTL_ADD, kept, &event) != 0)
        close(kept);
}

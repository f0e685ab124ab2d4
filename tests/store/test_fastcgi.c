/* Accepting and closing for ourselves relies on fields of libfcgi's request. This pins what the
 * library then does. */
#include <fastcgi.h>
#include <fcntl.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "fixture.h"
#include "http/fastcgi.h"

static struct fastcgi_listener listener;

static int listen_on_a_free_name(void **state)
{
    const struct sockaddr any = { .sa_family = AF_UNIX };
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);

    (void)state;
    if (bind(fd, &any, sizeof any.sa_family) != 0 || listen(fd, 8) != 0)
        return -1;
    fastcgi_listen(&listener, fd);
    alarm(10); /* a library that waits where it should not fails the test */
    return 0;
}

static int stop_listening(void **state)
{
    (void)state;
    return close(listener.socket) | close(listener.epoll);
}

static int connect_as_server(void)
{
    struct sockaddr_un address;
    socklen_t length = sizeof address;
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);

    assert_int_equal(getsockname(listener.socket, (struct sockaddr *)&address, &length), 0);
    assert_int_equal(connect(fd, (struct sockaddr *)&address, length), 0);
    return fd;
}

static void send_record(int fd, uint8_t type, const void *content, uint8_t length)
{
    const uint8_t header[FCGI_HEADER_LEN] = { FCGI_VERSION_1, type, 0, 1, 0, length };

    assert_int_equal(write(fd, header, sizeof header), sizeof header);
    assert_int_equal(write(fd, content, length), length);
}

static void send_request(int fd, uint8_t flags)
{
    const uint8_t begin[8] = { 0, FCGI_RESPONDER, flags };

    send_record(fd, FCGI_BEGIN_REQUEST, begin, sizeof begin);
    send_record(fd, FCGI_PARAMS, "\1\1XY", 4);
    send_record(fd, FCGI_PARAMS, "", 0);
    send_record(fd, FCGI_STDIN, "ping", 4);
    send_record(fd, FCGI_STDIN, "", 0);
}

/* Answers the next request, and gives the descriptor that it came on. */
static int answer(void)
{
    struct fastcgi_request request;
    char body[16] = "";

    assert_true(fastcgi_accept(&listener, &request));
    assert_string_equal(FCGX_GetParam("X", request.library.envp), "Y");
    request.channel.read(&request.channel, body, sizeof body - 1);
    assert_string_equal(body, "ping");
    assert_true(request.channel.write(&request.channel, "pong", 4));

    int fd = request.library.ipcFd;
    fastcgi_finish(&listener, &request);
    return fd;
}

static void assert_answered(int server)
{
    char reply[256];
    ssize_t length = read(server, reply, sizeof reply);

    assert_in_range(length, 2 * FCGI_HEADER_LEN, sizeof reply);
    assert_non_null(memmem(reply, (size_t)length, "pong", 4));
    assert_int_equal(reply[length - 2 * (ssize_t)FCGI_HEADER_LEN + 1], FCGI_END_REQUEST);
}

static bool is_open(int fd)
{
    return fcntl(fd, F_GETFD) != -1;
}

static void a_connection_is_closed_with_no_shutdown_and_no_wait(void **state)
{
    struct fastcgi_request request;
    int server = connect_as_server();
    char byte;

    (void)state;
    send_request(server, 0);
    assert_false(is_open(answer()));
    assert_answered(server);
    close(server);

    /* A second descriptor keeps the socket open, so only a shutdown could end the stream. */
    server = connect_as_server();
    send_request(server, 0);
    assert_true(fastcgi_accept(&listener, &request));
    int twin = dup(request.library.ipcFd);
    fastcgi_finish(&listener, &request);
    while (recv(server, &byte, 1, MSG_DONTWAIT) > 0)
        continue;
    assert_int_equal(recv(server, &byte, 1, MSG_DONTWAIT), -1);
    close(twin);
    close(server);
}

static void a_dead_connection_is_closed_and_holds_up_nothing(void **state)
{
    struct fastcgi_request request;
    int next_fd = connect_as_server();

    (void)state;
    close(next_fd);
    assert_false(fastcgi_accept(&listener, &request));
    assert_false(is_open(next_fd));
}

static void a_kept_connection_does_not_shut_out_others(void **state)
{
    int servers[] = { connect_as_server(), -1 };

    (void)state;
    for (size_t turn = 0; turn < 4; turn++) {
        int *server = &servers[turn % 2];

        if (*server < 0)
            *server = connect_as_server();
        send_request(*server, FCGI_KEEP_CONN);
        assert_true(is_open(answer()));
        assert_answered(*server);
    }
}

#define SOCKET_TEST(name) \
    cmocka_unit_test_setup_teardown(name, listen_on_a_free_name, stop_listening)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOCKET_TEST(a_connection_is_closed_with_no_shutdown_and_no_wait),
        SOCKET_TEST(a_dead_connection_is_closed_and_holds_up_nothing),
        SOCKET_TEST(a_kept_connection_does_not_shut_out_others),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

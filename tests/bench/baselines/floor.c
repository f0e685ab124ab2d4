/* The floor: the least that a FastCGI responder can do. It accepts, reads the request, writes a
 * fixed 302 and closes: four system calls, and no library. */
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define HEADERS \
    "Status: 302\r\nLocation: https://example.com/\r\nCache-Control: private, no-store\r\n\r\n"

enum {
    LISTENER = 0,
    KEPT_MAX = 512,
    HEADER_SIZE = 8,
    FLAGS_AT = HEADER_SIZE + 2,
    END_REQUEST = 3,
    STDIN = 5,
    STDOUT = 6,
};

/* All of the servers give a connection's one request the id 1. */
static const struct {
    uint8_t head[HEADER_SIZE];
    char headers[sizeof HEADERS - 1];
    uint8_t end_of_output[HEADER_SIZE], end[2 * HEADER_SIZE];
} reply = {
    { 1, STDOUT, 0, 1, 0, sizeof HEADERS - 1 },
    HEADERS,
    { 1, STDOUT, 0, 1 },
    { 1, END_REQUEST, 0, 1, 0, HEADER_SIZE },
};

/* Answers one request, and returns whether the server wants the connection kept. */
static bool answer(int connection)
{
    static const uint8_t end_of_input[HEADER_SIZE] = { 1, STDIN, 0, 1 };
    static uint8_t request[65536];
    size_t length = 0;

    while (length <= FLAGS_AT ||
           memcmp(request + length - HEADER_SIZE, end_of_input, HEADER_SIZE) != 0) {
        ssize_t got = read(connection, request + length, sizeof request - length);

        if (got <= 0)
            return false;
        length += (size_t)got;
    }
    return write(connection, &reply, sizeof reply) > 0 && request[FLAGS_AT] != 0;
}

int main(void)
{
    struct pollfd watched[KEPT_MAX] = { { LISTENER, POLLIN, 0 } };
    nfds_t count = 1;

    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGTERM, SIG_DFL); /* mod_fcgid has it ignored */
    for (;;) {
        bool keeps_some = count > 1;

        if (keeps_some)
            poll(watched, count, -1);
        for (nfds_t i = count - 1; i > 0; i--)
            if (watched[i].revents && !answer(watched[i].fd)) {
                close(watched[i].fd);
                watched[i] = watched[--count];
            }
        if (keeps_some && !watched[0].revents)
            continue;

        int connection = accept(LISTENER, NULL, NULL);

        if (connection < 0)
            return 1;
        if (answer(connection) && count < KEPT_MAX)
            watched[count++] = (struct pollfd){ connection, POLLIN, 0 };
        else
            close(connection);
    }
}

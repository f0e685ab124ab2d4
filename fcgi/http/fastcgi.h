/* FastCGI through libfcgi, with our own accept and close: the library's take twice the system
 * calls, and halve the rate behind lighttpd, which opens a connection for every request. */
#pragma once

#include <fcgiapp.h>
#include <sys/epoll.h>

#include "http/request.h"

struct fastcgi_listener {
    int socket;
    int epoll; /* used only once a web server has kept a connection, as nginx does */
    bool is_polling;
    struct epoll_event ready[32];
    int ready_count;
};

struct fastcgi_request {
    struct channel channel;
    FCGX_Request library;
    bool is_watched; /* its connection is in the listener's epoll set */
};

/* Whether standard input is a listening socket. */
bool fastcgi_is_offered(void);

/* Install signal handlers first: libfcgi takes those that are free. */
void fastcgi_listen(struct fastcgi_listener *listener, int socket);

/* Reads the next request's variables. False after a signal, a quiet second or a dead connection. */
bool fastcgi_accept(struct fastcgi_listener *listener, struct fastcgi_request *request);

/* Call it before another thread gets the request, or its body would be taken for the next one. */
void fastcgi_hand_over(struct fastcgi_listener *listener, struct fastcgi_request *request);

/* Keeps a web server that stalls in mid-request from holding the thread for ever. */
void fastcgi_set_timeouts(struct fastcgi_request *request);

/* Ends the reply, from any thread. */
void fastcgi_finish(struct fastcgi_listener *listener, struct fastcgi_request *request);

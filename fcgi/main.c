/* terse.fcgi: FastCGI when a web server hands it a listening socket, plain CGI otherwise. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "http/fastcgi.h"
#include "server/serve.h"

int main(void)
{
    /* A client that has gone, or a file at its size limit, is an error of one write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (fastcgi_is_offered())
        serve_fastcgi();
    if (getenv("REQUEST_METHOD"))
        serve_cgi();
    fputs("terse.fcgi " TERSE_VERSION " is started by a web server, as FastCGI or CGI. "
          "The command line is `terse`.\n",
          stderr);
    return 2;
}

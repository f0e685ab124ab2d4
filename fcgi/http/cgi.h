/* A plain CGI request: the environment, standard input and standard output. */
#pragma once

#include "http/request.h"

extern struct channel cgi_channel;

/* Ends the reply, so that the web server need not wait for the process. */
void cgi_finish(void);

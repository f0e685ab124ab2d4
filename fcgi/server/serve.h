/* The two ways to run. Neither returns. */
#pragma once

_Noreturn void serve_cgi(void);

/* On the listening socket of standard input, until SIGTERM. */
_Noreturn void serve_fastcgi(void);

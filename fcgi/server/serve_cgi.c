#include "server/serve.h"

#include <unistd.h>

#include "handlers/dispatch.h"
#include "http/cgi.h"
#include "server/app.h"

void serve_cgi(void)
{
    static struct app app;
    struct arena arena = { 0 };
    struct call call;

    app_load(&app, environ);

    dispatch_begin(&call, &arena, app.store, &cgi_channel, environ);
    if (app.store)
        app_freshen(&app, false); /* nothing runs between requests to do it */
    dispatch_finish(&call, dispatch_run(&call));
    cgi_finish();
    arena_free(&arena);
    app_exit(&app);
}

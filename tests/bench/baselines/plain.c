/* The plain way: the usual libfcgi loop, with one SELECT and one UPDATE a hit. */
#include <fcgiapp.h>
#include <libpq-fe.h>
#include <stdio.h>
#include <stdlib.h>

/* The test harness writes `database` as the config file's first line. */
static PGconn *connect_as_configured(void)
{
    const char *path = getenv("TERSE_CONFIG");
    FILE *file = path ? fopen(path, "r") : NULL;
    char connection[1024] = "";

    if (!file)
        return NULL;
    int found = fscanf(file, "database = \"%1023[^\"]", connection);

    (void)fclose(file);
    return found == 1 ? PQconnectdb(connection) : NULL;
}

static PGresult *query(PGconn *database, const char *sql, const char *code)
{
    return PQexecParams(database, sql, 1, NULL, &code, NULL, NULL, 0);
}

int main(void)
{
    PGconn *database = connect_as_configured();
    FCGX_Request request;

    if (PQstatus(database) != CONNECTION_OK || FCGX_Init() || FCGX_InitRequest(&request, 0, 0))
        return 1;
    while (FCGX_Accept_r(&request) == 0) {
        const char *code = FCGX_GetParam("REQUEST_URI", request.envp) + 1;
        PGresult *link = query(database, "SELECT long_url FROM links WHERE fold = lower($1)", code);

        if (PQntuples(link) == 1) {
            PQclear(query(database,
                          "UPDATE links SET used_clicks = used_clicks + 1 WHERE fold = lower($1)",
                          code));
            FCGX_FPrintF(request.out, "Status: 302\r\nLocation: %s\r\n\r\n",
                         PQgetvalue(link, 0, 0));
        } else {
            FCGX_PutS("Status: 404\r\n\r\n", request.out);
        }
        PQclear(link);
    }
    return 0;
}

/* The bundle's bin/terse and libexec/terse.fcgi. Linked statically, it starts its namesake in lib/
 * under the bundle's own loader, wherever that was unpacked. It sets no LD_LIBRARY_PATH, which
 * would reach the host's programs that terse runs, such as sendmail. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum {
    CANNOT_RUN = 127
};

/* libcurl was built for Debian's place, the first. */
static const char *const certificate_files[] = {
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
    NULL,
};

static void name_certificates(void)
{
    for (const char *const *file = certificate_files; *file; file++)
        if (access(*file, R_OK) == 0)
            setenv("SSL_CERT_FILE", *file, 0);
}

static char *beside(const char *self, const char *name)
{
    char *path;

    if (asprintf(&path, "%.*s/../lib/%s", (int)(strrchr(self, '/') - self), self, name) < 0)
        exit(CANNOT_RUN);
    return path;
}

int main(int argc, char **argv)
{
    const char *invoked = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    char self[PATH_MAX];

    if (!realpath(invoked, self)) {
        perror(invoked);
        return CANNOT_RUN;
    }
    name_certificates();
    /* Lets `terse setup` print the path as the operator spelled it, symbolic link and all. */
    setenv("TERSE_LAUNCHER", invoked, 1);

    char *args[4 + argc];
    args[0] = beside(self, "ld.so");
    args[1] = "--library-path";
    args[2] = beside(self, "");
    args[3] = beside(self, strrchr(self, '/') + 1);
    memcpy(args + 4, argv + 1, (size_t)argc * sizeof *argv);
    execv(args[0], args);
    fprintf(stderr, "terse: cannot run %s: %m. This program must stay in the bundle's folder.\n",
            args[0]);
    return CANNOT_RUN;
}

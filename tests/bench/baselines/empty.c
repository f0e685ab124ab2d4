/* A CGI program that does nothing, linked with the same libraries as terse.fcgi. */
#include <unistd.h>

int main(void)
{
    static const char reply[] = "Status: 302\r\nLocation: https://example.com/\r\n\r\n";

    return write(STDOUT_FILENO, reply, sizeof reply - 1) < 0;
}

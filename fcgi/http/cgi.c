#include "http/cgi.h"

#include <stdio.h>

static size_t read_input(struct channel *channel, char *bytes, size_t room)
{
    (void)channel;
    return fread(bytes, 1, room, stdin);
}

static bool write_output(struct channel *channel, const char *bytes, size_t length)
{
    (void)channel;
    return fwrite(bytes, 1, length, stdout) == length;
}

struct channel cgi_channel = { read_input, write_output };

void cgi_finish(void)
{
    fclose(stdout);
}

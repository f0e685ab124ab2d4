#include <stdio.h>

#include "command.h"
#include "store/owners.h"

static const struct err *key_add(const struct invocation *invocation)
{
    const char *key;

    TRY(owners_add(invocation->session, invocation->operands.items[0],
                   command_option(invocation, "admin"), &key));
    puts(key);
    return NULL;
}

static const struct err *key_rotate(const struct invocation *invocation)
{
    const char *key;

    TRY(owners_rotate(invocation->session, invocation->operands.items[0], &key));
    puts(key);
    return NULL;
}

static const struct err *key_revoke(const struct invocation *invocation)
{
    struct owner owner;

    return owners_revoke(invocation->session, invocation->operands.items[0], &owner);
}

static const struct command_option add_options[] = {
    { "admin", NULL, "may see and manage every link" },
    { 0 },
};

const struct command key_commands[] = {
    { "key add", "NAME", "Make an owner, and print their key", key_add, add_options, 0 },
    { "key rotate", "NAME", "Replace an owner's key, and print the new one", key_rotate, NULL, 0 },
    { "key revoke", "NAME", "Take away an owner's key", key_revoke, NULL, 0 },
    { 0 },
};

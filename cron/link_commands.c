#include <stdio.h>
#include <string.h>

#include "command.h"
#include "store/create.h"
#include "store/edit.h"
#include "store/owners.h"

/* It has no key until the operator gives it one. */
#define DEFAULT_OWNER "operator"

static const struct err *check_text(struct arena *arena, const char *text)
{
    if (text && !text_is_utf8(text, strlen(text)))
        return err_new(arena, ERR_INVALID, "An argument is not valid UTF-8.");
    return NULL;
}

static const struct err *add(const struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    const char *name = command_option(invocation, "owner");
    const char *tag_list = command_option(invocation, "tags");
    struct texts tags = text_split(arena, tag_list ? tag_list : "", ",");
    const struct draft draft = {
        .long_url = invocation->operands.items[0],
        .alias = command_option(invocation, "alias"),
        .title = command_option(invocation, "title"),
        .expires_at = command_option(invocation, "expires"),
        .tags = &tags,
    };
    struct creation made;
    struct owner owner;

    TRY(check_text(arena, draft.title));
    TRY(check_text(arena, tag_list));
    TRY(name ? owners_by_name(invocation->session, name, &owner)
             : owners_ensure(invocation->session, DEFAULT_OWNER, &owner));
    TRY(create_link(invocation->session, &(struct creator){ .owner = &owner }, &draft, &made));
    puts(code_short_url(arena, invocation->config->base_url, made.link.code));
    return NULL;
}

static const struct err *release(const struct invocation *invocation)
{
    const char *code = invocation->operands.items[0];
    const struct err *err = edit_release(invocation->session, code);

    if (err_is(err, ERR_NOT_FOUND))
        return err_new(invocation->arena, ERR_NOT_FOUND, "No link has the code \"%s\".", code);
    return err;
}

static const struct command_option add_options[] = {
    { "alias", "ALIAS", "the code to give it" },
    { "title", "TEXT", "its title" },
    { "tags", "A,B", "its tags" },
    { "expires", "TIME", "a date, or a time with an offset" },
    { "owner", "NAME", "whose it is; by default \"" DEFAULT_OWNER "\"" },
    { 0 },
};

const struct command link_commands[] = {
    { "add", "URL", "Make a link and print its short URL", add, add_options, 0 },
    { "release", "CODE", "Free a deleted or expired code", release, NULL, 0 },
    { 0 },
};

#include <stdio.h>

#include "base/log.h"
#include "base/timestamp.h"
#include "command.h"
#include "store/edit.h"
#include "store/owners.h"
#include "store/yourls_tokens.h"

static const struct err *find_owner(const struct invocation *invocation, struct owner *owner)
{
    return owners_by_name(invocation->session, invocation->operands.items[0], owner);
}

/* Leaves `key` alone for an owner who has one and only asks to adopt a token. */
static const struct err *add_owner(const struct invocation *invocation, const char **key)
{
    const char *token = command_option(invocation, "yourls-signature");
    bool admin = command_option(invocation, "admin");
    struct owner owner;
    bool only_adopts =
        token && !find_owner(invocation, &owner) && owner.has_key && (owner.admin || !admin);

    if (!only_adopts)
        TRY(owners_add(invocation->session, invocation->operands.items[0], admin, key));
    if (!token)
        return NULL;
    TRY(find_owner(invocation, &owner));
    return yourls_adopt_token(invocation->session, owner.id, token);
}

static const struct err *key_add(const struct invocation *invocation)
{
    const char *key = NULL;

    TRY(db_begin(invocation->session));
    TRY(db_end(invocation->session, add_owner(invocation, &key)));
    if (key)
        puts(key);
    else
        log_line("Adopted the token. %s keeps the same key.", invocation->operands.items[0]);
    return NULL;
}

static const struct err *print_owner(struct rows *row, void *arena)
{
    struct owner owner = owner_from_row(row);
    const char *role = owner.self_made ? "self-made" : "owner";
    const char *access = row_bool(row, "has_token") ? "key+yourls" : "key";

    printf("%s\t%s\t%s\t%s\n", owner.name, owner.admin ? "admin" : role,
           owner.has_key ? access : "no key", timestamp_format_date(arena, owner.created_at));
    return NULL;
}

static const struct err *key_list(const struct invocation *invocation)
{
    return db_stream(invocation->session, &Q_KEYS_LIST, NO_PARAMS, print_owner,
                     invocation->session->arena);
}

static const struct err *key_rotate(const struct invocation *invocation)
{
    const char *key = "";
    struct owner owner = { 0 };
    bool had_token = false;

    TRY(owners_rotate(invocation->session, invocation->operands.items[0], &owner, &key,
                      &had_token));
    puts(key);
    if (had_token)
        log_line("The YOURLS token has stopped too. `terse key add NAME --yourls-signature TOKEN` "
                 "adopts it again.");
    if (owner.subscribed)
        log_line("%s has subscriptions to alerts, which stay. If the old key leaked, someone else "
                 "may have made them: look through them at %s/-/alerts.",
                 owner.name, invocation->session->config->base_url);
    return NULL;
}

static const struct err *set_links_disabled(struct session *session, const struct owner *owner,
                                            bool disabled)
{
    int64_t count;

    TRY(edit_set_owner_disabled(session, owner->id, disabled, &count));
    printf("%s %s.\n", disabled ? "Disabled" : "Enabled",
           command_counted(session->arena, count, "link"));
    return NULL;
}

static const struct err *key_revoke(const struct invocation *invocation)
{
    struct owner owner = { 0 };

    TRY(owners_revoke(invocation->session, invocation->operands.items[0], &owner));
    printf("Revoked the key of %s.\n", owner.name);
    if (!command_option(invocation, "disable-links"))
        return NULL;
    return set_links_disabled(invocation->session, &owner, true);
}

static const struct err *key_enable_links(const struct invocation *invocation)
{
    struct owner owner;

    TRY(find_owner(invocation, &owner));
    return set_links_disabled(invocation->session, &owner, false);
}

static const struct command_option add_options[] = {
    { "admin", NULL, "may see and manage every link" },
    { "yourls-signature", "TOKEN", "also take this token of theirs at /yourls-api.php" },
    { 0 },
};

static const struct command_option revoke_options[] = {
    { "disable-links", NULL, "also stop all their links from opening" },
    { 0 },
};

const struct command key_commands[] = {
    { "key add", "NAME", "Make an owner, and print their key", key_add, add_options, 0 },
    { "key list", NULL, "List the owners: name, role, access and date", key_list, NULL, 0 },
    { "key rotate", "NAME", "Replace an owner's key, and print the new one", key_rotate, NULL, 0 },
    { "key revoke", "NAME", "Take away an owner's key", key_revoke, revoke_options, 0 },
    { "key enable-links", "NAME", "Let an owner's disabled links open again", key_enable_links,
      NULL, 0 },
    { 0 },
};

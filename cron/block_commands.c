#include <string.h>

#include "base/log.h"
#include "command.h"
#include "core/host.h"
#include "domain_list.h"
#include "store/blocks.h"
#include "stream.h"

enum {
    LIST_PAGE = 10000
};

static void print_added(struct arena *arena, int64_t domains, int64_t links)
{
    printf("Blocked %s and stopped %s.\n", command_counted(arena, domains, "new domain"),
           command_counted(arena, links, "link"));
}

static const struct err *parse_operands(const struct invocation *invocation, struct texts *domains)
{
    for (size_t i = 0; i < invocation->operands.count; i++) {
        const char *domain;

        TRY(host_parse_domain(invocation->arena, invocation->operands.items[i], &domain));
        texts_add(invocation->arena, domains, domain);
    }
    return NULL;
}

static const struct err *block_add(const struct invocation *invocation)
{
    struct texts domains = { 0 };
    int64_t added;
    int64_t stopped;

    TRY(parse_operands(invocation, &domains));
    TRY(blocks_add(invocation->session, domains, &added, &stopped));
    print_added(invocation->arena, added, stopped);
    return NULL;
}

static const struct err *block_remove(const struct invocation *invocation)
{
    const char *domain;
    int64_t restored;

    TRY(host_parse_domain(invocation->arena, invocation->operands.items[0], &domain));
    const struct err *unlisted = blocks_remove(invocation->session, domain, &restored);
    if (unlisted && unlisted->kind != ERR_NOT_FOUND)
        return unlisted;

    const struct err *covered = blocks_check(invocation->session, domain);
    if (covered)
        log_line("%s", covered->message);
    if (!unlisted)
        printf("Removed %s and brought back %s.\n", domain,
               command_counted(invocation->arena, restored, "link"));
    return unlisted;
}

static const struct err *block_list(const struct invocation *invocation)
{
    struct arena *arena = invocation->session->arena;
    char last[DOMAIN_MAX + 1] = "";

    for (bool more = true; more && !ferror(stdout);) {
        struct arena mark = *arena;
        struct texts page;

        TRY(blocks_list(invocation->session, last, LIST_PAGE, &page));
        /* A top-level domain is written so that `block import` reads it back. */
        for (size_t i = 0; i < page.count; i++)
            printf("%s%s\n", strpbrk(page.items[i], ".:") ? "" : "*.", page.items[i]);
        more = page.count == LIST_PAGE;
        if (more)
            snprintf(last, sizeof last, "%s", page.items[page.count - 1]);
        arena_rewind(arena, mark);
    }
    return NULL;
}

static const struct err *block_import(const struct invocation *invocation)
{
    struct arena *arena = invocation->session->arena;
    const char *path = invocation->operands.items[0];
    struct domain_list list = { .arena = arena, .name = stream_name(path) };
    int64_t added;
    int64_t stopped;

    TRY(stream_open(arena, path, &list.file));
    TRY(blocks_import(invocation->session, (struct domain_source){ domain_list_next, &list },
                      &added, &stopped));

    if (list.skipped > 0)
        log_line("%s skipped in all", command_counted(arena, list.skipped, "item"));
    print_added(arena, added, stopped);
    return NULL;
}

const struct command block_commands[] = {
    { "block add", "DOMAIN...", "Block domains and their subdomains, and stop the links to them",
      block_add, NULL, 0 },
    { "block remove", "DOMAIN", "Unblock a domain, and bring its links back", block_remove, NULL,
      0 },
    { "block list", NULL, "Print the blocked domains", block_list, NULL, 0 },
    { "block import", "FILE",
      "Block a list of domains or URLs, or a hosts file; - is standard input", block_import, NULL,
      0 },
    { 0 },
};

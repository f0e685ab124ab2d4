#include "transfer/code_cells.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/host.h"
#include "transfer/cells.h"

static const char *without_scheme(const char *link)
{
    const char *scheme_end = strstr(link, "://");

    return scheme_end ? scheme_end + 3 : link;
}

/* What stands before the first slash, if it could be a domain: "bit.ly", but not "v1.2". */
static const char *host_of(struct arena *arena, const char *text)
{
    const char *slash = strchr(text, '/');

    if (!slash)
        return NULL;
    const char *authority = arena_strndup(arena, text, (size_t)(slash - text));
    const char *host;

    if (host_parse(arena, authority, host_span(authority), &host))
        return NULL;
    const char *dot = strrchr(authority, '.');
    return dot && dot > authority && strlen(dot) > 2 && !isdigit((unsigned char)dot[1]) ? authority
                                                                                        : NULL;
}

void code_cells_survey(struct arena *arena, struct shared_host *shared, const char *cell)
{
    if (shared->is_refuted || text_is_empty(cell))
        return;
    const char *host = host_of(arena, without_scheme(cells_trim(arena, cell)));

    if (host && !shared->rows++)
        snprintf(shared->name, sizeof shared->name, "%s", host);
    shared->is_refuted = !host || strcasecmp(host, shared->name) != 0;
}

const char *code_cells_host(const struct shared_host *shared)
{
    return shared->rows > 1 && !shared->is_refuted ? shared->name : NULL;
}

static const struct err *code_from_path(struct arena *arena, const struct code_rules *rules,
                                        const char *path, const char **code)
{
    const char *folder = rules->config->base_path;
    size_t length;

    /* The printed link holds this install's folder, which is no part of the code. */
    if (*folder && text_starts_with(path, folder + 1) && path[strlen(folder) - 1] == '/')
        path += strlen(folder);
    *code = text_percent_decode(arena, path, strcspn(path, "?#"), &length);
    if (length == 0)
        return err_new(arena, ERR_INVALID, "The short link is a bare domain, with no code.");
    if (!text_is_utf8(*code, length)) {
        *code = path;
        return err_new(arena, ERR_INVALID, "The code's percent escapes are not UTF-8 text.");
    }
    return NULL;
}

static const struct err *code_from_link(struct arena *arena, const struct code_rules *rules,
                                        const char *link, const char **code)
{
    const char *slash = strchr(without_scheme(link), '/');

    if (!strpbrk(link, "./"))
        return code_from_path(arena, rules, link, code);
    return code_from_path(arena, rules, slash ? slash + 1 : "", code);
}

/* For a code that starts with a host. A wrong guess would break a printed link. */
static const struct err *code_after_host(struct arena *arena, const struct code_rules *rules,
                                         const char *const *cells, const char *host,
                                         const char **code)
{
    const char *cell = cells[FIELD_CODE];
    const char *const known[] = { rules->shared_host, cells[FIELD_DOMAIN],
                                  without_scheme(rules->config->base_origin) };

    if (cells[FIELD_SHORT_LINK])
        return code_from_link(arena, rules, cells[FIELD_SHORT_LINK], code);
    for (size_t i = 0; i < COUNT(known); i++)
        if (known[i] && strcasecmp(known[i], host) == 0)
            return code_from_link(arena, rules, cell, code);
    return err_new(arena, ERR_INVALID,
                   "The code may be a whole short link. If it is, write https://%s; if all of it "
                   "is the code, write /%s.",
                   cell, cell);
}

const struct err *code_cells_read(struct arena *arena, const struct code_rules *rules,
                                  const char *const *cells, const char **code)
{
    const char *cell = cells[FIELD_CODE];

    if (!cell && cells[FIELD_SHORT_LINK])
        return code_from_link(arena, rules, cells[FIELD_SHORT_LINK], code);
    *code = cell;
    if (!cell || rules->traits & SOURCE_OURS)
        return NULL;
    if (cells_is_spoiled(cell))
        return err_new(arena, ERR_INVALID,
                       "A spreadsheet has spoiled the code. Open the original file with that "
                       "column as text.");
    if (strstr(cell, "://"))
        return code_from_link(arena, rules, cell, code);
    if (rules->traits & SOURCE_ENCODES_CODES)
        return code_from_path(arena, rules, cell, code);
    const char *host = rules->traits & SOURCE_IS_HANDMADE ? host_of(arena, cell) : NULL;
    if (host)
        return code_after_host(arena, rules, cells, host, code);
    if (*cell == '/' && cell[1])
        *code = arena_strndup(arena, cell + 1, strlen(cell) - 1 - text_ends_with(cell, "/"));
    return NULL;
}

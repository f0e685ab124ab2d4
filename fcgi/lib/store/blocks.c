#include "store/blocks.h"

#include <stdlib.h>
#include <string.h>

#include "store/block_marks.h"
#include "store/copy.h"

enum {
    /* Past this many domains, one pass over all links costs less than a search for each. */
    FEW_DOMAINS = 1000
};

struct texts blocks_domains_of(struct arena *arena, const char *host)
{
    const char *end = host + strlen(host);
    struct texts domains = { 0 };

    for (const char *at = host; at < end; at = strchrnul(at, '.') + 1)
        if (end - at <= DOMAIN_MAX)
            texts_add(arena, &domains, at);
    return domains;
}

static const struct err *query_domains(struct session *session, const struct query *query,
                                       struct params params, struct texts *out)
{
    struct rows *rows;

    *out = (struct texts){ 0 };
    TRY(db_query(session, query, params, &rows));
    while (rows_next(rows))
        texts_add(session->arena, out, row_text(rows, "domain"));
    return NULL;
}

static const struct err *blocked_among(struct session *session, struct texts domains,
                                       struct texts *sorted)
{
    return query_domains(session, &Q_BLOCKS_AMONG, PARAMS(param_array(session->arena, domains)),
                         sorted);
}

const struct err *blocks_check(struct session *session, const char *host)
{
    struct texts blocked;

    TRY(blocked_among(session, blocks_domains_of(session->arena, host), &blocked));
    if (blocked.count > 0)
        return err_new(session->arena, ERR_INVALID, "Links to %s are blocked on this service.",
                       blocked.items[0]);
    return NULL;
}

static int compare_domain(const void *domain, const void *item)
{
    return strcmp(domain, *(const char *const *)item);
}

const struct err *blocks_check_all(struct session *session, struct texts hosts, bool *blocked)
{
    struct texts *above = ARENA_NEW(session->arena, struct texts, hosts.count);
    struct texts all = { 0 };
    struct texts listed = { 0 };

    for (size_t i = 0; i < hosts.count; i++) {
        above[i] = blocks_domains_of(session->arena, hosts.items[i]);
        for (size_t j = 0; j < above[i].count; j++)
            texts_add(session->arena, &all, above[i].items[j]);
    }
    if (all.count > 0)
        TRY(blocked_among(session, all, &listed));
    for (size_t i = 0; i < hosts.count; i++) {
        blocked[i] = false;
        for (size_t j = 0; j < above[i].count && listed.count > 0 && !blocked[i]; j++)
            blocked[i] = bsearch(above[i].items[j], listed.items, listed.count,
                                 sizeof *listed.items, compare_domain) != NULL;
    }
    return NULL;
}

/* Changes the list, and notes for cron which domains' links that may concern. */
static const struct err *change_list(struct session *session, const struct query *change,
                                     struct params params, struct texts concerned, int64_t *count)
{
    TRY(db_lock(session, LOCK_BLOCKLIST));
    TRY(db_count(session, change, params, count));
    if (*count == 0)
        return NULL;
    return db_query(session, &Q_BLOCKS_UNSETTLE, PARAMS(param_array(session->arena, concerned)),
                    NULL);
}

static struct texts only(const char **domain)
{
    return (struct texts){ domain, 1 };
}

const struct err *blocks_add(struct session *session, struct texts domains, int64_t *new_domains,
                             int64_t *stopped_links)
{
    const char *every = EVERY_DOMAIN;
    struct texts concerned = domains.count > FEW_DOMAINS ? only(&every) : domains;
    struct marked marked = { 0 };
    int64_t added = 0;

    TRY(db_begin(session));
    TRY(db_end(session,
               change_list(session, &Q_BLOCKS_INSERT, PARAMS(param_array(session->arena, domains)),
                           concerned, &added)));
    for (size_t i = 0; i < concerned.count; i++)
        TRY(block_marks_correct(session, concerned.items[i], &marked));
    if (new_domains)
        *new_domains = added;
    if (stopped_links)
        *stopped_links = marked.stopped;
    return NULL;
}

static const struct err *copy_domains(struct copy *copy, struct texts first,
                                      struct domain_source rest)
{
    for (size_t i = 0;; i++) {
        struct arena mark = *copy->session->arena;
        const char *domain;

        if (i < first.count)
            domain = first.items[i];
        else
            TRY(rest.next(rest.context, &domain));
        if (!domain)
            return NULL;
        TRY(copy_row(copy, 1));
        copy_text(copy, domain);
        arena_rewind(copy->session->arena, mark);
    }
}

static const struct err *load(struct session *session, struct texts first,
                              struct domain_source rest, int64_t *added)
{
    const char *every = EVERY_DOMAIN;
    struct copy copy;

    TRY(db_query(session, &Q_BLOCKS_STAGE, NO_PARAMS, NULL));
    TRY(copy_begin(&copy, session, &Q_BLOCKS_STAGE_COPY));
    TRY(copy_end(&copy, copy_domains(&copy, first, rest)));
    return change_list(session, &Q_BLOCKS_INSERT_STAGED, NO_PARAMS, only(&every), added);
}

const struct err *blocks_import(struct session *session, struct domain_source source,
                                int64_t *new_domains, int64_t *stopped_links)
{
    struct texts first = { 0 };
    struct marked marked = { 0 };

    while (first.count <= FEW_DOMAINS) {
        const char *domain;

        TRY(source.next(source.context, &domain));
        if (!domain)
            return blocks_add(session, first, new_domains, stopped_links);
        texts_add(session->arena, &first, domain);
    }
    TRY(db_begin(session));
    TRY(db_end(session, load(session, first, source, new_domains)));
    TRY(block_marks_correct(session, EVERY_DOMAIN, &marked));
    *stopped_links = marked.stopped;
    return NULL;
}

const struct err *blocks_remove(struct session *session, const char *domain,
                                int64_t *restored_links)
{
    struct marked marked = { 0 };
    int64_t removed = 0;

    TRY(db_begin(session));
    TRY(db_end(session,
               change_list(session, &Q_BLOCKS_DELETE, PARAMS(domain), only(&domain), &removed)));
    /* Even if it was not listed: that finishes a remove that was interrupted. */
    TRY(block_marks_correct(session, domain, &marked));
    if (removed == 0 && marked.restored == 0)
        return err_new(session->arena, ERR_NOT_FOUND, "%s is not on the blocklist.", domain);
    if (restored_links)
        *restored_links = marked.restored;
    return NULL;
}

const struct err *blocks_list(struct session *session, const char *after, int64_t limit,
                              struct texts *out)
{
    return query_domains(session, &Q_BLOCKS_LIST, PARAMS(after, param_int(session->arena, limit)),
                         out);
}

const struct err *blocks_settle(struct session *session)
{
    struct arena *arena = session->arena;
    struct marked marked = { 0 };

    for (bool more = true; more;) {
        struct arena mark = *arena;
        struct rows *due;

        TRY(db_query(session, &Q_BLOCKS_DUE, PARAMS(param_int(arena, FEW_DOMAINS)), &due));
        while (rows_next(due)) {
            const char *domain = row_text(due, "domain");

            TRY(block_marks_correct(session, domain, &marked));
            TRY(db_query(session, &Q_BLOCKS_SETTLED,
                         PARAMS(domain, param_time(arena, row_time(due, "due_at"))), NULL));
        }
        more = rows_count(due) == FEW_DOMAINS;
        arena_rewind(arena, mark);
    }
    return NULL;
}

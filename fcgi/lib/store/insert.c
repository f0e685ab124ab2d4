#include "store/insert.h"

#include <string.h>

#include "store/blocks.h"
#include "store/ids.h"
#include "store/install.h"
#include "store/links.h"

static const struct err *try_insert(struct session *session, struct link *link, bool *is_inserted)
{
    struct arena *arena = session->arena;
    struct rows *rows;

    TRY(db_query(session, &Q_LINKS_INSERT,
                 PARAMS(link->fold, link->kind == CODE_ALIAS ? "" : link->code, link->code,
                        link->kind == CODE_ALIAS ? "a" : "g", param_int(arena, link->id),
                        param_int(arena, link->owner_id), link->long_url, link->host, link->title,
                        param_array(arena, link->tags), param_time(arena, link->starts_at),
                        param_time(arena, link->expires_at),
                        param_int_or_null(arena, link->max_clicks), link->password_hash,
                        param_bool(link->forward_query),
                        param_array(arena, blocks_domains_of(arena, link->host))),
                 &rows));
    *is_inserted = rows_next(rows);
    if (!*is_inserted)
        return err_in_field(arena, "longUrl", blocks_check(session, link->host));
    link->created_at = row_time(rows, "created_at");
    return NULL;
}

static const struct err *insert_generated(struct session *session, struct link *link)
{
    struct install install;

    TRY(install_get(session, &install));
    for (bool is_inserted = false; !is_inserted;) {
        TRY(ids_next(session, &link->id));
        link->code = code_generate(session->arena, install.code_key, link->id);
        link->fold = code_fold(session->arena, link->code);
        TRY(try_insert(session, link, &is_inserted));
    }
    return NULL;
}

/* An alias claims every spelling of its letters, but for those of generated codes. */
static bool is_in_the_way(struct arena *arena, const struct link *kin, const char *typed)
{
    if (kin->kind == CODE_GENERATED)
        return strcmp(kin->code, typed) == 0;
    return strcmp(text_lower(arena, kin->code), kin->fold) == 0;
}

static const struct err *insert_alias(struct session *session, struct link *link, const char *typed,
                                      bool *has_kin)
{
    struct arena *arena = session->arena;
    struct links family;
    bool is_free = true;

    link->fold = code_fold(arena, link->code);
    TRY(links_query(session, &Q_LINKS_OF_FOLD, PARAMS(link->fold), &family));
    *has_kin = family.count > 0;
    for (size_t i = 0; i < family.count; i++)
        is_free = is_free && !is_in_the_way(arena, &family.items[i], typed);
    if (is_free) {
        TRY(ids_next(session, &link->id));
        TRY(try_insert(session, link, &is_free));
    }
    if (!is_free)
        return err_in_field(
            arena, "customAlias",
            err_new(arena, ERR_CONFLICT, "The alias \"%s\" is taken. Choose another.", typed));
    return NULL;
}

const struct err *insert_link(struct session *session, struct link *link, const char *alias,
                              bool *has_kin)
{
    *has_kin = false;
    if (link->kind == CODE_ALIAS)
        return insert_alias(session, link, alias, has_kin);
    link->kind = CODE_GENERATED;
    return insert_generated(session, link);
}

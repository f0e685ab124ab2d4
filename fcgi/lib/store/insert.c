#include "store/insert.h"

#include <string.h>

#include "store/blocks.h"
#include "store/ids.h"
#include "store/install.h"
#include "store/links.h"

static void add_row(struct arena *arena, json_object *rows, const struct link *link)
{
    json_object *row = json_add_object(rows);

    json_set_text(row, "fold", link->fold);
    json_set_text(row, "code", link->code);
    json_set_text(row, "kind", link->kind == CODE_ALIAS ? "a" : "g");
    json_set_int(row, "id", link->id);
    json_set_int(row, "owner_id", link->owner_id);
    json_set_text(row, "long_url", link->long_url);
    json_set_text(row, "host", link->host);
    json_set_text(row, "title", link->title);
    json_set_texts(row, "tags", link->tags);
    json_set_time(row, "starts_at", link->starts_at);
    json_set_time(row, "expires_at", link->expires_at);
    json_set_int(row, "max_clicks", link->max_clicks);
    json_set_text(row, "password_hash", link->password_hash);
    json_set_bool(row, "forward_query", link->forward_query);
    json_set_texts(row, "domains", blocks_domains_of(arena, link->host));
}

static const struct err *give_id(struct session *session, struct link *link)
{
    struct install install;

    TRY(ids_next(session, &link->id));
    if (link->kind != CODE_ALIAS) {
        TRY(install_get(session, &install));
        link->kind = CODE_GENERATED;
        link->code = code_generate(session->arena, install.code_key, link->id);
        link->fold = code_fold(session->arena, link->code);
    }
    return NULL;
}

const struct err *insert_together(struct session *session, struct links links)
{
    struct arena *arena = session->arena;
    json_object *json = json_keep(arena, json_object_new_array());
    struct texts folds = { 0 };
    struct rows *rows;

    for (size_t i = 0; i < links.count; i++) {
        do /* rivals can draw one id twice, and rows are told apart by their codes */
            TRY(give_id(session, &links.items[i]));
        while (i > 0 && links.items[i].id <= links.items[i - 1].id);
        add_row(arena, json, &links.items[i]);
        texts_add(arena, &folds, links.items[i].fold);
    }
    TRY(db_query(session, &Q_LINKS_INSERT, PARAMS(json_text(json), param_array(arena, folds)),
                 &rows));
    /* Shards answer in any order, so the search goes round. */
    for (size_t at = 0; rows_next(rows); at++) {
        while (strcmp(links.items[at % links.count].code, row_text(rows, "code")) != 0)
            at++;
        links.items[at % links.count].created_at = row_time(rows, "created_at");
    }
    return NULL;
}

static const struct err *try_insert(struct session *session, struct link *link)
{
    TRY(insert_together(session, (struct links){ link, 1 }));
    if (link->created_at)
        return NULL;
    return err_in_field(session->arena, "longUrl", blocks_check(session, link->host));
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
    if (is_free)
        TRY(try_insert(session, link));
    if (!link->created_at)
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
    while (!link->created_at)
        TRY(try_insert(session, link));
    return NULL;
}

#include "store/edit.h"

#include "store/blocks.h"
#include "store/changes.h"
#include "store/edge_history.h"
#include "store/follow.h"
#include "store/links.h"
#include "store/password.h"
#include "store/stats.h"

enum {
    DISABLE_BATCH = 1000
};

/* Commits a change, and has it in force on this host. */
static const struct err *finish(struct session *session, const struct err *outcome)
{
    TRY(db_end(session, outcome));
    return follow_changes(session);
}

static const struct err *record(struct session *session, enum change change, struct link *link)
{
    return changes_record(session, change, (struct links){ link, 1 });
}

static const struct err *check_new_destination(struct session *session, const struct owner *owner,
                                               struct link *link)
{
    if (owner->self_made)
        return err_new(session->arena, ERR_FORBIDDEN,
                       "A link made without an issued key cannot be pointed elsewhere. Make a new "
                       "link.");
    link->blocked = false;
    return blocks_check(session, link->host);
}

/* A limit that is put on later counts the clicks that the link has had. */
static const struct err *apply_click_limit(struct session *session, const struct link *before,
                                           struct link *link)
{
    TRY(stats_fill_clicks(session, (struct links){ link, 1 }));
    if (!before->max_clicks)
        link->used_clicks = link->max_clicks ? link->clicks : 0;
    if (!link->max_clicks || link->used_clicks < link->max_clicks)
        link->used_up_at = 0;
    else if (!link->used_up_at)
        link->used_up_at = session->now;
    return NULL;
}

static const struct err *update(struct session *session, const struct owner *owner,
                                const char *code, const struct draft *draft, const char *new_hash,
                                struct link *link)
{
    struct arena *arena = session->arena;
    struct link before;

    TRY(links_lock(session, code, &before));
    TRY(links_check_owner(session, owner, &before));
    *link = before;
    TRY(draft_apply(arena, session->config, session->now, draft, link));
    if (!text_equals(link->long_url, before.long_url))
        TRY(err_in_field(arena, "longUrl", check_new_destination(session, owner, link)));
    if (new_hash)
        link->password_hash = new_hash;
    TRY(apply_click_limit(session, &before, link));

    TRY(db_query(
        session, &Q_LINKS_UPDATE,
        PARAMS(link->fold, link->code, link->long_url, link->host, link->title,
               param_array(arena, link->tags), param_time(arena, link->starts_at),
               param_time(arena, link->expires_at), param_int_or_null(arena, link->max_clicks),
               param_int(arena, link->used_clicks), param_time(arena, link->used_up_at),
               link->password_hash, param_bool(link->forward_query), param_bool(link->blocked)),
        NULL));
    TRY(edge_history_note(session, &before, link));
    return record(session, CHANGE_EDITED, link);
}

/* A hash is costly, so none is made for a change that will be refused. */
static const struct err *hash_new_password(struct session *session, const struct owner *owner,
                                           const char *code, const struct draft *draft,
                                           const char **hash)
{
    struct link trial;

    TRY(links_owned(session, owner, code, &trial));
    TRY(draft_apply(session->arena, session->config, session->now, draft, &trial));
    return password_hash(session, draft->password, hash);
}

const struct err *edit_link(struct session *session, const struct owner *owner, const char *code,
                            const struct draft *draft, struct link *out)
{
    const char *new_hash = NULL;

    /* Before the lock, which the visitors of a link with a click limit wait for. */
    if (!text_is_empty(draft->password))
        TRY(hash_new_password(session, owner, code, draft, &new_hash));
    TRY(stats_bring_in(session));
    TRY(db_begin(session));
    return finish(session, update(session, owner, code, draft, new_hash, out));
}

/* Statistics are the rollup's to change, and an empty batch has it look at this link. */
static const struct err *have_statistics_forgotten(struct session *session, const struct link *link)
{
    return db_query(session, &Q_STATS_ADD_EMPTY_BATCH,
                    PARAMS(link->fold, param_int(session->arena, link->id)), NULL);
}

static const struct err *bury(struct session *session, const struct owner *owner, const char *code)
{
    struct link link;

    TRY(links_lock(session, code, &link));
    TRY(links_check_owner(session, owner, &link));

    struct link_keys keys = links_keys(session->arena, (struct links){ &link, 1 });
    TRY(db_query(session, &Q_LINKS_BURY, PARAMS(keys.folds, keys.ids, NULL), NULL));
    TRY(have_statistics_forgotten(session, &link));
    return record(session, CHANGE_DELETED, &link);
}

const struct err *edit_delete(struct session *session, const struct owner *owner, const char *code)
{
    TRY(db_begin(session));
    return finish(session, bury(session, owner, code));
}

static const struct err *release(struct session *session, const char *code)
{
    struct link link;

    TRY(links_lock(session, code, &link));
    if (link.long_url && !link.used_up_at && !(link.expires_at && link.expires_at <= session->now))
        return err_new(session->arena, ERR_CONFLICT,
                       "The link \"%s\" is in use. Only a deleted or expired code can be released.",
                       link.code);
    TRY(db_query(session, &Q_LINKS_RELEASE, PARAMS(link.fold, link.code), NULL));
    TRY(have_statistics_forgotten(session, &link));
    TRY(edge_history_note(session, &link, NULL));
    return record(session, CHANGE_RELEASED, &link);
}

const struct err *edit_release(struct session *session, const char *code)
{
    TRY(db_begin(session));
    return finish(session, release(session, code));
}

static const struct err *set_disabled(struct session *session, struct links links, bool disabled)
{
    struct link_keys keys = links_keys(session->arena, links);

    TRY(links_query(session, &Q_LINKS_SET_DISABLED,
                    PARAMS(keys.folds, keys.ids, param_bool(disabled)), &links));
    return changes_record(session, disabled ? CHANGE_BLOCKED : CHANGE_UNBLOCKED, links);
}

const struct err *edit_set_disabled(struct session *session, const char *code, bool disabled)
{
    struct link link;

    TRY(links_named(session, code, &link));
    TRY(db_begin(session));
    return finish(session, set_disabled(session, (struct links){ &link, 1 }, disabled));
}

const struct err *edit_set_owner_disabled(struct session *session, int64_t owner_id, bool disabled,
                                          int64_t *count)
{
    struct arena *arena = session->arena;
    moment since = 0;

    *count = 0;
    for (struct arena mark = *arena;; arena_rewind(arena, mark)) {
        struct links links;

        TRY(links_query(session, &Q_LINKS_TO_DISABLE,
                        PARAMS(param_int(arena, owner_id), param_bool(disabled),
                               param_time(arena, since), param_int(arena, DISABLE_BATCH)),
                        &links));
        if (links.count == 0)
            return NULL;
        TRY(db_begin(session));
        TRY(finish(session, set_disabled(session, links, disabled)));
        *count += (int64_t)links.count;
        since = links.items[links.count - 1].created_at;
    }
}

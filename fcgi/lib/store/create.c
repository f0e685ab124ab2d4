#include "store/create.h"

#include <inttypes.h>

#include "store/board.h"
#include "store/changes.h"
#include "store/events.h"
#include "store/follow.h"
#include "store/idempotency.h"
#include "store/insert.h"
#include "store/limits.h"
#include "store/links.h"
#include "store/owners.h"
#include "store/password.h"
#include "store/stats.h"
#include "store/yourls_links.h"

enum {
    LIMIT_SECONDS = 60,
    BATCH_PASSWORDS_MAX = 100
};

/* What one call makes. */
struct making {
    struct session *session;
    const struct creator *creator;
    struct owner owner; /* id 0 until one is made for a creator with no key */
    bool reuses;
    size_t passwords;
    struct links made, alone; /* `alone` are those whose fold had no link before */
    struct texts joined_folds;
};

struct turns {
    struct limit_turn taken[2];
    size_t count;
};

static bool is_limited(const struct making *making)
{
    return making->session->config->create_limit && making->creator->address &&
           !making->owner.admin;
}

static const struct err *take_turn(struct making *making, const char *subject, struct turns *turns)
{
    const struct limit limit = { "new links", making->session->config->create_limit,
                                 LIMIT_SECONDS };

    TRY(limits_take(making->session, &limit, subject, &turns->taken[turns->count]));
    turns->count++;
    return NULL;
}

/* Keys are free in public mode, so a self-made owner is held to its address's limit too. */
static const struct err *take_turns(struct making *making, struct turns *turns)
{
    struct arena *arena = making->session->arena;

    if (making->owner.self_made)
        TRY(take_turn(making, limits_client(arena, making->creator->address), turns));
    return take_turn(making, arena_printf(arena, "owner %" PRId64, making->owner.id), turns);
}

static void note_made(struct making *making, const struct link *link, bool has_kin)
{
    making->made.items[making->made.count++] = *link;
    if (has_kin)
        texts_add(making->session->arena, &making->joined_folds, link->fold);
    else
        making->alone.items[making->alone.count++] = *link;
}

static const struct err *insert(struct making *making, const struct draft *draft, struct link *link)
{
    struct session *session = making->session;
    bool has_kin;

    if (link->has_password) {
        if (++making->passwords > BATCH_PASSWORDS_MAX)
            return err_new(session->arena, ERR_INVALID,
                           "At most %d links of a batch can have a password.", BATCH_PASSWORDS_MAX);
        TRY(password_hash(session, draft->password, &link->password_hash));
    }
    link->owner_id = making->owner.id;
    TRY(insert_link(session, link, draft->alias, &has_kin));
    note_made(making, link, has_kin);
    return NULL;
}

static const struct err *prepare(const struct making *making, const struct draft *draft,
                                 struct link *link)
{
    struct session *session = making->session;

    *link = (struct link){ .owner_id = making->owner.id };
    return draft_apply(session->arena, session->config, session->now, draft, link);
}

static const struct err *make_new(struct making *making, const struct draft *draft,
                                  struct creation *out)
{
    struct session *session = making->session;
    struct turns turns = { 0 };

    TRY(prepare(making, draft, &out->link));
    if (making->reuses) {
        TRY(yourls_existing_link(session, making->owner.id, &out->link, &out->is_reused));
        if (out->is_reused)
            return NULL;
    }
    if (making->owner.id == 0)
        TRY(owners_add_self_made(session, &making->owner, &out->owner_key));

    const struct err *err = is_limited(making) ? take_turns(making, &turns) : NULL;
    if (!err)
        err = insert(making, draft, &out->link);
    for (size_t i = 0; err && !err_is_ours(err) && i < turns.count; i++)
        TRY(limits_give_back(session, &turns.taken[i]));
    return err;
}

/* Strangers may share an address, so a key of theirs stands only for the very same destination. */
static const char *scoped_key(const struct making *making, const struct draft *draft)
{
    struct arena *arena = making->session->arena;
    const struct creator *creator = making->creator;

    if (creator->owner)
        return arena_printf(arena, "owner %" PRId64 "\n%s", creator->owner->id,
                            creator->idempotency_key);
    return arena_printf(arena, "%s\n%s\n%s", limits_client(arena, creator->address),
                        creator->idempotency_key, draft->long_url ? draft->long_url : "");
}

static const struct err *make(struct making *making, const struct draft *draft, size_t position,
                              struct creation *out)
{
    struct session *session = making->session;
    struct idempotency claim;
    const char *code;

    if (text_is_empty(making->creator->idempotency_key))
        return make_new(making, draft, out);

    TRY(idempotency_claim(session, scoped_key(making, draft), position, &claim, &code));
    if (!code) {
        TRY(make_new(making, draft, out));
        return idempotency_settle(session, &claim, out->link.code);
    }
    TRY(links_named(session, code, &out->link));
    /* The code may have been released and taken by someone else since. */
    TRY(links_check_owner(session,
                          making->creator->owner ? making->creator->owner
                                                 : &(struct owner){ .id = out->link.owner_id },
                          &out->link));
    return stats_fill_clicks(session, (struct links){ &out->link, 1 });
}

/* Whether the link's row is all that there is to write and to check. */
static bool is_plain(const struct making *making, const struct draft *draft)
{
    return making->creator->owner && !making->reuses && text_is_empty(draft->alias) &&
           text_is_empty(making->creator->idempotency_key);
}

static bool may_share(const struct making *making, const struct draft *draft)
{
    return is_plain(making, draft) && !is_limited(making) && text_is_empty(draft->password);
}

static size_t run_length(const struct making *making, const struct draft *drafts, size_t count)
{
    size_t length = 0;

    while (length < count && may_share(making, &drafts[length]))
        length++;
    return length;
}

/* Tries the drafts in one statement. Those that it leaves out have no created_at. */
static const struct err *make_run(struct making *making, const struct draft *drafts,
                                  struct creation *out, size_t count)
{
    struct links run = { ARENA_NEW(making->session->arena, struct link, count), 0 };

    for (size_t i = 0; i < count; i++) {
        if (!out[i].refusal)
            out[i].refusal = prepare(making, &drafts[i], &run.items[run.count]);
        run.count += !out[i].refusal;
    }
    TRY(insert_together(making->session, run));
    for (size_t i = 0; i < count; i++) {
        if (!out[i].refusal)
            out[i].link = *run.items++;
        if (out[i].link.created_at)
            note_made(making, &out[i].link, false);
    }
    return NULL;
}

static const struct err *make_all(struct making *making, const struct draft *drafts,
                                  struct creation *out, size_t count)
{
    struct session *session = making->session;
    int64_t patience = session->deadline - clock_ticks();

    for (size_t i = 0, run_end = 0; i < count; i++) {
        if (i >= run_end) {
            run_end = i + run_length(making, &drafts[i], count - i);
            if (run_end - i > 1)
                TRY(make_run(making, &drafts[i], &out[i], run_end - i));
        }
        if (out[i].refusal || out[i].link.created_at)
            continue;
        out[i].refusal = make(making, &drafts[i], i, &out[i]);
        /* A lone refusal is rolled back, with the owner that was made for it. */
        if (err_is_ours(out[i].refusal) || (out[i].refusal && count == 1))
            return out[i].refusal;
        if (session->deadline && count > 1)
            session->deadline = clock_ticks() + patience;
    }
    if (making->owner.subscribed)
        TRY(events_raise_links(session, CHANGE_CREATED, making->made));
    return changes_record_folds(session, making->joined_folds);
}

const struct err *create_check_owner(struct session *session, const struct owner *owner)
{
    if (session->config->public || (owner && !owner->self_made))
        return NULL;
    if (owner)
        return err_new(session->arena, ERR_FORBIDDEN,
                       "This service is no longer open to everyone. Ask its operator for a key.");
    return err_new(session->arena, ERR_UNAUTHORIZED,
                   "Making a link needs a key: send it as \"Authorization: Bearer KEY\".");
}

static void cache_new(struct session *session, const struct cache_mark *mark, struct links links)
{
    if (links.count > 0 && !cache_add(session->store->cache, session->arena, mark, links, NULL))
        board_forget_unknown(session->store->board);
}

const struct err *create_together(struct session *session, struct links links)
{
    struct links made = { ARENA_NEW(session->arena, struct link, links.count), 0 };
    struct cache_mark mark;

    TRY(follow_mark(session, &mark));
    TRY(insert_together(session, links));
    for (size_t i = 0; i < links.count; i++)
        if (links.items[i].created_at)
            made.items[made.count++] = links.items[i];
    cache_new(session, &mark, made);
    return NULL;
}

static const struct err *leave_to_share(const struct making *making, const struct draft *draft)
{
    static const struct err left = { ERR_DEFERRED, "the link waits for a statement", NULL, 0 };
    struct link *link = ARENA_NEW(making->session->arena, struct link, 1);

    TRY(prepare(making, draft, link));
    making->session->wanted_link = link;
    return &left;
}

static const struct err *create(struct session *session, const struct creator *creator,
                                const struct draft *drafts, struct creation *out, size_t count,
                                bool reuses)
{
    struct making making = {
        .session = session,
        .creator = creator,
        .owner = creator->owner ? *creator->owner : (struct owner){ 0 },
        .reuses = reuses,
        .made.items = ARENA_NEW(session->arena, struct link, count),
        .alone.items = ARENA_NEW(session->arena, struct link, count),
    };
    struct cache_mark mark;

    TRY(create_check_owner(session, creator->owner));
    bool is_one_row = count == 1 && is_plain(&making, drafts) && !making.owner.subscribed;
    if (is_one_row && session->shares_inserts && may_share(&making, drafts))
        return leave_to_share(&making, drafts);

    TRY(follow_mark(session, &mark));
    if (is_one_row) {
        TRY(make_all(&making, drafts, out, count));
    } else {
        TRY(db_begin(session));
        TRY(db_end(session, make_all(&making, drafts, out, count)));
    }
    cache_new(session, &mark, making.alone);
    return making.joined_folds.count > 0 ? follow_changes(session) : NULL;
}

const struct err *create_link(struct session *session, const struct creator *creator,
                              const struct draft *draft, struct creation *out)
{
    *out = (struct creation){ 0 };
    if (!session->wanted_link)
        return create(session, creator, draft, out, 1, false);
    out->link = *session->wanted_link;
    return NULL;
}

const struct err *create_or_reuse(struct session *session, const struct creator *creator,
                                  const struct draft *draft, struct creation *out)
{
    *out = (struct creation){ 0 };
    return create(session, creator, draft, out, 1, true);
}

const struct err *create_batch(struct session *session, const struct creator *creator,
                               const struct draft *drafts, struct creation *out, size_t count)
{
    const struct err *err = create(session, creator, drafts, out, count, false);

    return count == 1 && err == out->refusal && !err_is_ours(err) ? NULL : err;
}

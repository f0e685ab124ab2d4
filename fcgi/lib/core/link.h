/* A link, and what may be done with it. */
#pragma once

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "core/code.h"
#include "core/owner.h"

/* Absent texts are NULL; absent times and limits are 0. */
struct link {
    /* What a redirect needs, and all that the cache keeps. */
    const char *fold, *code;
    enum code_kind kind;
    int64_t id, owner_id;
    const char *long_url; /* NULL in a tombstone */
    moment starts_at, expires_at, used_up_at;
    int64_t max_clicks;
    bool has_password, forward_query;
    bool blocked;  /* by the blocklist */
    bool disabled; /* by an admin, or with its owner */

    /* From the database only. */
    const char *host, *title, *password_hash;
    struct texts tags;
    moment created_at;
    int64_t used_clicks, imported_clicks;
    int64_t clicks; /* by people, with the imported ones; see stats_fill_clicks */
};

struct links {
    struct link *items;
    size_t count;
};

enum link_state {
    LINK_ACTIVE,
    LINK_SCHEDULED,
    LINK_EXPIRED,
    LINK_USED_UP,
    LINK_BLOCKED,
    LINK_DELETED,
};

enum link_state link_state(const struct link *link, moment now);

/* NULL if a visitor may open the link now, else the 404 or 410 that they get. */
const struct err *link_check_open(const struct link *link, moment now);
extern const struct err link_unknown;

/* Whether the destination must stay hidden until a click is really made. */
bool link_is_guarded(const struct link *link);

/* Whether a CDN may keep the redirect of a link that has started. */
bool link_is_cacheable(const struct link *link);

bool link_may_be_managed(const struct link *link, const struct owner *owner);

/* Among the links of one fold: the one that `code` names, or NULL. */
const struct link *link_named(struct arena *arena, struct links family, const char *code);

/* The same for a visitor, whose text may end in a stray slash or punctuation. */
const struct link *link_meant(struct arena *arena, struct links family, const char *text);

/* The link in the API's names, without its clicks. The caller owns the result. */
json_object *link_describe(struct arena *arena, const char *base_url, const struct link *link);

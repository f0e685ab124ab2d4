/* Raising events: each is queued for its subscribers in the caller's transaction, so it is sent
 * if and only if its cause commits. */
#pragma once

#include "base/json.h"
#include "core/event.h"
#include "store/changes.h"

/* The links must be whole rows. Skip CHANGE_CREATED for an owner who is not `subscribed`. */
const struct err *events_raise_links(struct session *session, enum change change,
                                     struct links links);

/* The ids of the owners who subscribe to the kind. */
const struct err *events_listeners(struct session *session, enum event_kind kind, bool admins_only,
                                   struct texts *owner_ids);

/* An import takes many transactions. Each notes its new links, and the last raises one event for
 * all that are noted, if any: those of an interrupted run too. */
const struct err *events_note_import(struct session *session, int64_t owner_id, int64_t count);
const struct err *events_raise_import(struct session *session, int64_t owner_id);

/* For the link's owner, and for admins. */
const struct err *events_raise_report(struct session *session, const struct link *link,
                                      const char *reason);

/* Each power of ten that the link has passed. The totals are without its imported clicks. */
const struct err *events_raise_clicks(struct session *session, const struct link *link,
                                      int64_t before, int64_t after);

/* For admins, at most once an hour for each host. */
const struct err *events_raise_clicks_lost(struct session *session, int64_t lost);

/* The links that have expired by session->now, or will within 3 days; each only once. Call it
 * before expired links are removed. */
const struct err *events_raise_endings(struct session *session);

/* For one subscription, whatever its events. It takes over `data`; `key` may be NULL. */
const struct err *events_raise_for(struct session *session, enum event_kind kind, int64_t owner_id,
                                   int64_t subscription_id, const char *key, json_object *data);

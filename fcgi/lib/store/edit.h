/* Changing links. A change is in force on this host when the call returns, and on the others
 * within a second. */
#pragma once

#include "core/draft.h"
#include "store/session.h"

const struct err *edit_link(struct session *session, const struct owner *owner, const char *code,
                            const struct draft *draft, struct link *out);

/* Leaves a tombstone. */
const struct err *edit_delete(struct session *session, const struct owner *owner, const char *code);

/* Frees a deleted, expired or used-up code. ERR_CONFLICT for a live one. */
const struct err *edit_release(struct session *session, const char *code);

/* Stops a link, or all of an owner's, from opening; or lets them open again. For admins. */
const struct err *edit_set_disabled(struct session *session, const char *code, bool disabled);
const struct err *edit_set_owner_disabled(struct session *session, int64_t owner_id, bool disabled,
                                          int64_t *count);

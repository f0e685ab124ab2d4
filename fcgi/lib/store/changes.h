/* The change log, which every host's cache follows. Record a change in the transaction that makes
 * it, as late as possible (the log's counter is locked until the commit), and follow the commit
 * with follow_changes (store/follow.h). */
#pragma once

#include "core/link.h"
#include "store/session.h"

enum change {
    CHANGE_CREATED,
    CHANGE_EDITED,
    CHANGE_DELETED,
    CHANGE_BLOCKED,
    CHANGE_UNBLOCKED,
    CHANGE_USED_UP,
    CHANGE_RELEASED,
};

/* Logs the links, and queues the alerts and CDN purges that the change calls for. */
const struct err *changes_record(struct session *session, enum change change, struct links links);

/* Only logs these folds. A new link needs it when its fold already had one. */
const struct err *changes_record_folds(struct session *session, struct texts folds);

/* Tells the hosts that many links came in: they forget unknown codes, and cron warms them. */
const struct err *changes_record_import(struct session *session);

const struct err *changes_prune(struct session *session);

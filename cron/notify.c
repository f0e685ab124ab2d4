#include "notify.h"

#include "store/events.h"

const struct err *notify_run_due(struct session *session)
{
    return events_raise_endings(session);
}

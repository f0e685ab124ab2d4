#include "store/losses.h"

#include "store/board.h"
#include "store/events.h"

const struct err *losses_report(struct session *session)
{
    struct board *board = session->store->board;
    uint64_t told = board->clicks_lost_told;
    uint64_t lost = board->counters[COUNT_CLICKS_LOST];

    if (lost <= told)
        return NULL;
    TRY(events_raise_clicks_lost(session, (int64_t)(lost - told)));
    board->clicks_lost_told = lost;
    return NULL;
}

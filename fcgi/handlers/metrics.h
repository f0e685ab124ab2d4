/* /-/health and /-/metrics. Counts are kept on the board, so they cover all the host's processes.
 */
#pragma once

#include "handlers/call.h"
#include "store/board.h"

/* Starts the counts by route over if the board's are from a program with other routes. */
void metrics_adopt(struct board *board);

void metrics_count(const struct call *call);

const struct err *metrics_show(struct call *call);
const struct err *health_show(struct call *call);

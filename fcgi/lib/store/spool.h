/* Clicks that the database does not have yet, in state_dir/spool/.
 *
 * All processes append to the file `open`, each holding a shared lock on it. Closing it renames it
 * to a segment with a random name. Writers then let go, and whoever gets the exclusive lock knows
 * that the segment is complete. */
#pragma once

#include "store/click.h"
#include "store/state.h"

struct spool *spool_open(struct arena *arena, struct state *state, int64_t most_bytes);

/* One write. A click that cannot be kept is counted as lost, and logged once. */
void spool_append(struct spool *spool, const struct click *click);

/* Gives up the open file until the next click, so that it can be shipped. */
void spool_let_go(struct spool *spool);

/* Closes the open file if it holds at least `least_bytes`, and lists the closed segments. */
struct texts spool_close(struct spool *spool, struct arena *arena, int64_t least_bytes);

enum {
    SPOOL_BUSY = -1,
    SPOOL_GONE = -2
};

/* A descriptor of the segment, locked until it is closed; or one of the two above. */
int spool_claim(struct spool *spool, const char *segment);
void spool_remove(struct spool *spool, const char *segment, int64_t size);

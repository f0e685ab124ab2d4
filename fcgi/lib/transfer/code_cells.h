/* The code that a row gives, as such or within a short link. */
#pragma once

#include "base/config.h"
#include "transfer/columns.h"

/* Whether a column of codes holds short links without a scheme, such as bit.ly/x. An imported code
 * may look like that too, so it takes more than one row, and all with one host. It starts zeroed.
 */
struct shared_host {
    char name[256];
    int64_t rows;
    bool is_refuted;
};

void code_cells_survey(struct arena *arena, struct shared_host *shared, const char *cell);

/* The host, or NULL. */
const char *code_cells_host(const struct shared_host *shared);

struct code_rules {
    const struct config *config;
    unsigned traits; /* of the source */
    const char *shared_host;
};

/* `cells` are by field. Leaves the code NULL if the row has none. */
const struct err *code_cells_read(struct arena *arena, const struct code_rules *rules,
                                  const char *const *cells, const char **code);

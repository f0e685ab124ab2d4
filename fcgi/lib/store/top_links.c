#include "store/top_links.h"

#include <stdlib.h>

#include "store/links.h"
#include "store/stats.h"

enum {
    CANDIDATES = 30
};

static int busiest_first(const void *first, const void *second)
{
    const struct link *a = first;
    const struct link *b = second;

    if (a->clicks != b->clicks)
        return a->clicks < b->clicks ? 1 : -1;
    return (a->id < b->id) - (a->id > b->id);
}

static void add_clicked(struct links *all, struct links more)
{
    for (size_t i = 0; i < more.count; i++) {
        bool is_known = false;

        for (size_t j = 0; j < all->count; j++)
            is_known |= text_equals(all->items[j].code, more.items[i].code);
        if (!is_known && more.items[i].clicks)
            all->items[all->count++] = more.items[i];
    }
}

/* The index knows only what cron has rolled up, so the newest links are looked at too. */
const struct err *top_links_of_owner(struct session *session, int64_t owner_id, size_t most,
                                     struct links *out)
{
    struct arena *arena = session->arena;
    const struct link_filter filter = { .owner_id = owner_id, .limit = CANDIDATES };
    struct links newest;
    struct rows *rows;
    const char *next;

    TRY(links_list(session, &filter, &newest, &next));
    TRY(db_query(session, &Q_TOP_LINKS_ROLLED_UP,
                 PARAMS(param_int(arena, owner_id), param_int(arena, CANDIDATES)), &rows));
    struct links busiest = links_from_rows(arena, rows);
    TRY(stats_fill_clicks(session, busiest));

    *out = (struct links){ ARENA_NEW(arena, struct link, newest.count + busiest.count), 0 };
    add_clicked(out, busiest);
    add_clicked(out, newest);
    qsort(out->items, out->count, sizeof *out->items, busiest_first);
    if (out->count > most)
        out->count = most;
    return NULL;
}

#include "handlers/page_chart.h"

#include "base/timestamp.h"
#include "core/tally.h"
#include "handlers/page_view.h"

enum {
    DAILY_BARS_MAX = 400, /* beyond it, a bar is a week */
    GRID_STEPS = 4,
    DATE_LABELS_MAX = 6,
    BREAKDOWN_ROWS = 8,
};

#define BAR_SHARE_OF_SLOT 0.72
#define LEAST_BAR_HEIGHT 0.6

static void set_percent(struct arena *arena, json_object *view, const char *key, double percent)
{
    json_set_text(view, key, arena_printf(arena, "%.2f%%", percent));
}

static double percent_of(int64_t part, int64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

enum date_style {
    FULL_DATE,     /* 2 Jan 2027 */
    DAY_AND_MONTH, /* 2 Jan */
    MONTH_AND_YEAR /* Jan 2027 */
};

static const char *spell_date(struct arena *arena, const char *date, enum date_style style)
{
    static const char *const formats[] = {
        [FULL_DATE] = "%e %b %Y", [DAY_AND_MONTH] = "%e %b", [MONTH_AND_YEAR] = "%b %Y"
    };
    char text[sizeof "31 Dec 9999"];
    moment when = 0;
    struct tm parts;

    (void)timestamp_parse(date, &when);
    gmtime_r(&(time_t){ when / SECOND }, &parts);
    size_t length = strftime(text, sizeof text, formats[style], &parts);
    return text_trim(arena, arena_strndup(arena, text, length));
}

static struct stats_counts by_week(struct arena *arena, struct stats_counts days)
{
    struct stats_counts weeks = { .count = (days.count + 6) / 7 };

    weeks.items = ARENA_NEW(arena, struct stats_count, weeks.count);
    for (size_t i = 0; i < days.count; i++) {
        if (i % 7 == 0)
            weeks.items[i / 7].name = days.items[i].name;
        weeks.items[i / 7].clicks += days.items[i].clicks;
    }
    return weeks;
}

/* The smallest round distance between grid lines that leaves room for the highest bar. */
static int64_t grid_step(struct stats_counts bars)
{
    static const int64_t leading_digits[] = { 1, 2, 3, 4, 5, 6, 8 };
    int64_t highest = 0;

    for (size_t i = 0; i < bars.count; i++)
        if (bars.items[i].clicks > highest)
            highest = bars.items[i].clicks;
    for (int64_t power = 1;; power *= 10)
        for (size_t i = 0; i < COUNT(leading_digits); i++)
            if (leading_digits[i] * power * GRID_STEPS >= highest)
                return leading_digits[i] * power;
}

/* "800", "1.2k", "40M" */
static const char *spell_briefly(struct arena *arena, int64_t number)
{
    static const char *const units[] = { "", "k", "M", "G", "T", "P", "E" };
    double value = (double)number;
    size_t unit = 0;

    while (value >= 1000) {
        value /= 1000;
        unit++;
    }
    return arena_printf(arena, "%g%s", value, units[unit]);
}

static void view_grid(struct arena *arena, int64_t step, json_object *lines)
{
    for (int64_t i = 0; i <= GRID_STEPS; i++) {
        json_object *line = json_add_object(lines);

        set_percent(arena, line, "y", 100 - percent_of(i, GRID_STEPS));
        json_set_text(line, "label", spell_briefly(arena, i * step));
    }
}

static void view_bars(struct arena *arena, struct stats_counts bars, enum date_style labels,
                      json_object *chart)
{
    int64_t step = grid_step(bars);
    double slot = percent_of(1, (int64_t)bars.count);
    size_t label_every = (bars.count + DATE_LABELS_MAX) / (DATE_LABELS_MAX + 1);
    json_object *list = json_set_array(chart, "bars");

    view_grid(arena, step, json_set_array(chart, "grid"));
    set_percent(arena, chart, "slot_width", slot);
    set_percent(arena, chart, "bar_width", slot * BAR_SHARE_OF_SLOT);
    for (size_t i = 0; i < bars.count; i++) {
        const struct stats_count *count = &bars.items[i];
        json_object *bar = json_add_object(list);
        double height = percent_of(count->clicks, step * GRID_STEPS);

        if (count->clicks && height < LEAST_BAR_HEIGHT)
            height = LEAST_BAR_HEIGHT;
        json_set_text(bar, "date", spell_date(arena, count->name, FULL_DATE));
        json_set_text(bar, "clicks", page_count(arena, count->clicks));
        set_percent(arena, bar, "slot_x", slot * (double)i);
        set_percent(arena, bar, "x", slot * ((double)i + ((1 - BAR_SHARE_OF_SLOT) / 2)));
        set_percent(arena, bar, "y", 100 - height);
        set_percent(arena, bar, "height", height);
        if (i % label_every != label_every / 2)
            continue;
        json_set_text(bar, "label", spell_date(arena, count->name, labels));
        json_set_bool(bar, "is_minor", i / label_every % 2);
        set_percent(arena, bar, "middle", slot * ((double)i + 0.5));
    }
}

static json_object *add_row(struct arena *arena, json_object *rows, struct stats_count count,
                            int64_t total)
{
    json_object *row = json_add_object(rows);
    double share = percent_of(count.clicks, total);

    json_set_text(row, "name", count.name);
    json_set_text(row, "clicks", page_count(arena, count.clicks));
    json_set_text(row, "share", share < 1 ? "<1%" : arena_printf(arena, "%.0f%%", share));
    set_percent(arena, row, "width", share);
    return row;
}

/* The rows add up to the total: after the largest come all the others, and the clicks that did not
 * tell. */
static json_object *view_breakdown(struct arena *arena, json_object *list, const char *heading,
                                   struct stats_counts counts, const char *untold, int64_t total)
{
    json_object *breakdown = json_add_object(list);
    json_object *rows = json_set_array(breakdown, "rows");
    struct stats_count others = { "Others", 0 };
    struct stats_count rest = { untold, total };

    json_set_text(breakdown, "heading", heading);
    for (size_t i = 0; i < counts.count; i++) {
        struct stats_count count = counts.items[i];

        rest.clicks -= count.clicks;
        if (i < BREAKDOWN_ROWS && !text_equals(count.name, TALLY_OTHER))
            json_set_bool(add_row(arena, rows, count, total), "is_named", true);
        else
            others.clicks += count.clicks;
    }
    if (others.clicks > 0)
        add_row(arena, rows, others, total);
    if (rest.clicks > 0)
        add_row(arena, rows, rest, total);
    return breakdown;
}

void page_chart_view(struct arena *arena, const struct stats *stats, json_object *view)
{
    json_object *chart = json_set_object(view, "chart");
    json_object *list = json_set_array(view, "breakdowns");
    bool is_weekly = stats->days.count > DAILY_BARS_MAX;
    int64_t total = stats->total;

    json_set_text(view, "total", page_count(arena, total));
    json_set_text(view, "bots", page_count(arena, stats->bots));
    json_set_text(chart, "period", is_weekly ? "week" : "day");
    json_set_text(
        chart, "span",
        arena_printf(arena, "%s to %s", spell_date(arena, stats->days.items[0].name, FULL_DATE),
                     spell_date(arena, stats->days.items[stats->days.count - 1].name, FULL_DATE)));
    json_set_bool(chart, "is_weekly", is_weekly);
    view_bars(arena, is_weekly ? by_week(arena, stats->days) : stats->days,
              is_weekly ? MONTH_AND_YEAR : DAY_AND_MONTH, chart);
    if (!total)
        return;

    view_breakdown(arena, list, "Referrers", stats->referrers, "Direct or hidden", total);
    json_set_text(view_breakdown(arena, list, "Countries", stats->countries, "Unknown", total),
                  "kind", "country");
    view_breakdown(arena, list, "Browsers", stats->browsers, "Unknown", total);
    json_set_text(view_breakdown(arena, list, "Devices", stats->devices, "Unknown", total), "kind",
                  "device");
}

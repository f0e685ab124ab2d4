/* The statistics of one link, and of all an owner's, as pages and as CSV. */
#include <inttypes.h>

#include "base/csv_out.h"
#include "base/timestamp.h"
#include "handlers/page.h"
#include "handlers/page_chart.h"
#include "handlers/page_handlers.h"
#include "handlers/page_input.h"
#include "handlers/page_view.h"
#include "store/top_links.h"
#include "store/wall_clock.h"

enum {
    TOP_LINKS = 8
};

/* The field `days` chooses one. They end today; the last goes back to the subject's beginning. */
static const struct preset {
    const char *value, *label;
    int64_t days;
} presets[] = {
    { "7", "7 days", 7 },   { "30", "30 days", 30 },          { "90", "90 days", 90 },
    { "365", "Year", 365 }, { "all", "All", STATS_MAX_DAYS },
};

struct survey {
    const struct link *link;     /* NULL for all the owner's */
    const struct preset *preset; /* NULL if dates were given */
    struct stats_range range;
    struct stats stats;
};

static const struct preset *find_preset(const char *value)
{
    for (size_t i = 0; i < COUNT(presets); i++)
        if (text_equals(value, presets[i].value))
            return &presets[i];
    return &presets[1];
}

static const struct err *apply_preset(struct call *call, struct survey *survey)
{
    struct session *session = &call->session;
    moment born = survey->link ? survey->link->created_at : call->owner->created_at;
    moment today;

    TRY(wall_clock_at(session, survey->range.zone, session->now, &today));
    moment first = today - ((survey->preset->days - 1) * DAY);
    if (survey->preset->days == STATS_MAX_DAYS) {
        TRY(wall_clock_at(session, survey->range.zone, born, &born));
        if (born > first)
            first = born < today ? born : today;
    }
    survey->range.from = timestamp_format_date(call->arena, first);
    survey->range.to = timestamp_format_date(call->arena, today);
    return NULL;
}

static const struct err *take_survey(struct call *call, const struct form *form,
                                     struct survey *survey)
{
    struct stats_range *range = &survey->range;

    range->from = page_field(call, form, "from");
    range->to = page_field(call, form, "to");
    TRY(page_zone(call, form, &range->zone));
    survey->preset = *range->from || *range->to ? NULL : find_preset(form_value(form, "days"));
    if (survey->preset)
        TRY(apply_preset(call, survey));
    if (survey->link)
        return stats_of_link(&call->session, survey->link, range, &survey->stats);
    return stats_of_owner(&call->session, call->owner->id, range, &survey->stats);
}

static void view_survey(struct arena *arena, const struct survey *survey, json_object *data)
{
    const struct stats_counts days = survey->stats.days;
    json_object *choices = json_set_array(data, "presets");

    for (size_t i = 0; i < COUNT(presets); i++) {
        json_object *choice = json_add_object(choices);

        json_set_text(choice, "value", presets[i].value);
        json_set_text(choice, "label", presets[i].label);
        json_set_bool(choice, "is_chosen", survey->preset == &presets[i]);
    }
    json_set_text(data, "from", days.items[0].name);
    json_set_text(data, "to", days.items[days.count - 1].name);
    json_set_text(data, "zone", survey->range.zone);
    json_set_text(data, "zone_encoded", text_percent_encode(arena, survey->range.zone, "/"));
    page_chart_view(arena, &survey->stats, data);
}

/* Gives the page's status. A range that is refused is shown with its cause, over the usual one. */
static const struct err *view_statistics(struct call *call, const struct form *form,
                                         const struct link *link, json_object *data, int *status)
{
    struct survey survey = { .link = link };
    const struct err *err = take_survey(call, form, &survey);

    *status = err ? err_table[err->kind].status : 200;
    if (err && err->kind == ERR_INVALID) {
        json_set_text(data, "range_error", page_message(call->arena, err));
        page_view_typed(form, data);
        err = take_survey(call, &(struct form){ 0 }, &survey);
    }
    TRY(err);
    view_survey(call->arena, &survey, data);
    return NULL;
}

const struct err *page_link_stats(struct call *call)
{
    struct form form;
    struct link link;
    int status;

    TRY(page_link_input(call, &form, &link));

    json_object *data = page_data(call, link.title ? link.title : link.code, "links");
    json_object *view = json_set_object(data, "link");

    TRY(view_statistics(call, &form, &link, data, &status));
    TRY(stats_fill_clicks(&call->session, (struct links){ &link, 1 }));
    page_view_link(call, &link, view);
    TRY(page_view_qr(call, &link, view));
    page_view_done(&form, data);
    return page_render(call, status, "link", data);
}

const struct err *page_overview(struct call *call)
{
    json_object *data = page_data(call, "Overview", "overview");
    struct form form;
    struct links top;
    int status;

    TRY(page_input(call, &form));
    TRY(view_statistics(call, &form, NULL, data, &status));
    TRY(top_links_of_owner(&call->session, call->owner->id, TOP_LINKS, &top));
    if (top.count)
        page_view_links(call, top, json_set_array(json_set_object(data, "top"), "links"));
    return page_render(call, status, "overview", data);
}

static void add_rows(struct buf *out, const char *kind, struct stats_counts counts)
{
    for (size_t i = 0; i < counts.count; i++)
        CSV_OUT_ROW(out, kind, counts.items[i].name,
                    arena_printf(out->arena, "%" PRId64, counts.items[i].clicks));
}

static const struct err *send_csv(struct call *call, const struct form *form,
                                  const struct link *link)
{
    struct survey survey = { .link = link };
    const struct stats *stats = &survey.stats;
    struct buf *out = &call->reply.body;

    TRY(take_survey(call, form, &survey));
    struct stats_count totals[] = { { "people", stats->total }, { "bots", stats->bots } };

    call->reply.content_type = "text/csv; charset=utf-8";
    reply_header(
        &call->reply, "Content-Disposition",
        arena_printf(call->arena, "attachment; filename*=UTF-8''clicks-%s.csv",
                     link ? text_percent_encode(call->arena, link->code, "") : "overview"));
    CSV_OUT_ROW(out, "kind", "name", "clicks");
    add_rows(out, "total", (struct stats_counts){ totals, COUNT(totals) });
    add_rows(out, "day", stats->days);
    add_rows(out, "country", stats->countries);
    add_rows(out, "device", stats->devices);
    add_rows(out, "browser", stats->browsers);
    add_rows(out, "referrer", stats->referrers);
    return NULL;
}

const struct err *page_link_csv(struct call *call)
{
    struct form form;
    struct link link;

    TRY(page_link_input(call, &form, &link));
    return send_csv(call, &form, &link);
}

const struct err *page_overview_csv(struct call *call)
{
    struct form form;

    TRY(page_input(call, &form));
    return send_csv(call, &form, NULL);
}

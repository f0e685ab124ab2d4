/* Admins review what visitors have reported. */
#include "core/host.h"
#include "handlers/page.h"
#include "handlers/page_handlers.h"
#include "handlers/page_input.h"
#include "handlers/page_view.h"
#include "store/blocks.h"
#include "store/edit.h"
#include "store/links.h"
#include "store/owners.h"
#include "store/reports.h"

static const struct err *view_report(struct call *call, const struct report *report,
                                     json_object *view)
{
    struct link link;
    const struct err *err = links_named(&call->session, report->code, &link);

    if (err && err_is_ours(err))
        return err;
    /* Its code may have been released and given to another since. */
    if (err || link.id != report->link_id)
        link = (struct link){ .code = report->code };
    page_view_link(call, &link, view);
    json_set_text(view, "host", link.host);
    json_set_int(view, "link_id", report->link_id);
    json_set_text(view, "times", report->times > 1 ? page_count(call->arena, report->times) : "");
    page_view_time(call->arena, view, "reported", report->reported_at);
    json_set_texts(view, "reasons", report->reasons);
    json_set_text(view, "owner", report->owner_name);
    json_set_bool(view, "owner_is_admin", report->owner_is_admin);
    return NULL;
}

const struct err *page_reports(struct call *call)
{
    json_object *data = page_data(call, "Reports", "admin");
    json_object *list = json_set_array(data, "reports");
    struct form form;
    struct reports reports;
    int64_t below;

    TRY(page_input(call, &form));
    if (!text_to_int(page_field(call, &form, "below"), 1, INT64_MAX, &below))
        below = INT64_MAX;
    TRY(reports_list(&call->session, below, &reports));
    for (size_t i = 0; i < reports.count; i++)
        TRY(view_report(call, &reports.items[i], json_add_object(list)));
    if (reports.has_more)
        json_set_int(data, "next", reports.items[reports.count - 1].link_id);
    json_set_bool(data, "tab_reports", true);
    page_view_done(&form, data);
    return page_render(call, 200, "reports", data);
}

static const struct err *disable_link(struct call *call, const struct form *form)
{
    struct link link;

    TRY(page_managed_link(call, form, &link));
    return edit_set_disabled(&call->session, link.code, true);
}

static const struct err *block_domain(struct call *call, const struct form *form)
{
    const char *domain;

    TRY(host_parse_domain(call->arena, page_field(call, form, "domain"), &domain));
    return blocks_add(&call->session, (struct texts){ &domain, 1 }, NULL, NULL);
}

static const struct err *revoke_owner(struct call *call, const struct form *form)
{
    struct session *session = &call->session;
    struct owner owner;
    int64_t disabled;

    TRY(owners_by_name(session, page_field(call, form, "owner"), &owner));
    if (owner.admin)
        return err_new(call->arena, ERR_FORBIDDEN,
                       "An admin's key is revoked only with: terse key revoke NAME");
    TRY(owners_revoke(session, owner.name, &owner));
    TRY(edit_set_owner_disabled(session, owner.id, true, &disabled));
    return reports_close_of_owner(session, owner.id);
}

static const struct verdict {
    const char *name;
    const struct err *(*carry_out)(struct call *call, const struct form *form);
} verdicts[] = {
    { "dismiss", NULL },
    { "disable", disable_link },
    { "block", block_domain },
    { "revoke", revoke_owner },
};

/* The report is closed last, so a verdict that was cut short can be given again. */
const struct err *page_review(struct call *call)
{
    const struct verdict *verdict = NULL;
    struct form form;
    int64_t link_id;

    TRY(page_input(call, &form));
    for (size_t i = 0; i < COUNT(verdicts); i++)
        if (text_equals(form_value(&form, "verdict"), verdicts[i].name))
            verdict = &verdicts[i];
    if (!verdict || !text_to_int(page_field(call, &form, "link"), 0, INT64_MAX, &link_id))
        return err_new(call->arena, ERR_INVALID, "Choose a report, and what to do about it.");

    call->session.deadline = clock_ticks() + PAGE_LONG_JOB;
    if (verdict->carry_out)
        TRY(verdict->carry_out(call, &form));
    TRY(reports_close(&call->session, link_id));
    return page_redirect(call, arena_printf(call->arena, "/-/reports?done=%s", verdict->name));
}

const struct err *page_set_disabled(struct call *call)
{
    struct form form;
    struct link link;

    TRY(page_link_input(call, &form, &link));
    TRY(edit_set_disabled(&call->session, link.code, *page_field(call, &form, "disabled") != '\0'));
    return page_redirect(call, page_link_path(call->arena, "/-/link", link.code));
}

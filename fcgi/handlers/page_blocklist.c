/* The blocklist, for admins. */
#include <string.h>

#include "core/host.h"
#include "handlers/page.h"
#include "handlers/page_handlers.h"
#include "handlers/page_input.h"
#include "handlers/page_view.h"
#include "store/blocks.h"

enum {
    DOMAINS_PER_PAGE = 50
};

/* Sorts just before everything that begins with the text. Domains are ASCII and hold no DEL. */
static const char *just_before(struct arena *arena, const char *text)
{
    char *before = arena_printf(arena, "%s\x7f", text_lower(arena, text));
    size_t length = strlen(before) - 1;

    if (length == 0 || (unsigned char)before[length - 1] > '~' || before[length - 1] < ' ')
        return "";
    before[length - 1]--;
    return before;
}

static const struct err *view_list(struct call *call, const struct form *form, json_object *data)
{
    const char *from = page_field(call, form, "from");
    struct texts domains;

    TRY(blocks_list(&call->session, just_before(call->arena, from), DOMAINS_PER_PAGE + 1,
                    &domains));
    if (domains.count > DOMAINS_PER_PAGE)
        json_set_text(data, "next",
                      text_percent_encode(call->arena, domains.items[--domains.count], ""));
    json_set_bool(data, "tab_blocklist", true);
    json_set_bool(data, "has_domains", domains.count > 0);
    json_set_texts(data, "domains", domains);
    return NULL;
}

const struct err *page_blocklist(struct call *call)
{
    json_object *data = page_data(call, "Blocklist", "admin");
    struct form form;

    TRY(page_input(call, &form));
    TRY(view_list(call, &form, data));
    page_view_typed(&form, data);
    page_view_done(&form, data);
    return page_render(call, 200, "blocklist", data);
}

static const struct err *read_domains(struct call *call, const struct form *form, struct texts *out)
{
    struct texts words = text_split(call->arena, page_field(call, form, "domain"), " \t\r\n");

    *out = (struct texts){ 0 };
    for (size_t i = 0; i < words.count; i++) {
        /* A comma in a URL separates nothing. */
        struct texts items =
            text_split(call->arena, words.items[i], strchr(words.items[i], '/') ? "" : ",");

        for (size_t j = 0; j < items.count; j++) {
            const char *domain;

            TRY(host_parse_listed(call->arena, items.items[j], &domain));
            texts_add(call->arena, out, domain);
        }
    }
    if (!out->count)
        return err_new(call->arena, ERR_INVALID, "Give a domain, such as spam.example.");
    return NULL;
}

const struct err *page_block(struct call *call)
{
    struct form form;
    struct texts domains;

    TRY(page_input(call, &form));

    const struct err *err =
        err_in_field(call->arena, "domain", read_domains(call, &form, &domains));
    if (err) {
        json_object *data = page_data(call, "Blocklist", "admin");

        TRY(view_list(call, &form, data));
        return page_refuse(call, "blocklist", data, &form, err);
    }
    call->session.deadline = clock_ticks() + PAGE_LONG_JOB;
    TRY(blocks_add(&call->session, domains, NULL, NULL));
    return page_redirect(call, "/-/blocklist?done=blocked");
}

const struct err *page_unblock(struct call *call)
{
    struct form form;
    const char *domain;

    TRY(page_input(call, &form));
    TRY(host_parse_domain(call->arena, page_field(call, &form, "domain"), &domain));
    call->session.deadline = clock_ticks() + PAGE_LONG_JOB;

    const struct err *err = blocks_remove(&call->session, domain, NULL);
    /* The second of a double click finds it gone, which is what was asked for. */
    if (err && !err_is(err, ERR_NOT_FOUND))
        return err;
    return page_redirect(call, "/-/blocklist?done=unblocked");
}

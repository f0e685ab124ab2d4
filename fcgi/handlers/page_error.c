#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "handlers/page.h"
#include "handlers/page_account.h"
#include "handlers/page_frame.h"

static const struct wording {
    const char *heading, *advice;
} wordings[ERR_KIND_COUNT] = {
    [ERR_INVALID] = { "That did not work", NULL },
    [ERR_FORBIDDEN] = { "Not allowed", NULL },
    [ERR_NOT_FOUND] = { "Nothing here", "Check the address: capital letters can matter." },
    [ERR_GONE] = { "This link has ended", "Whoever gave it to you may have a newer one." },
    [ERR_TOO_LARGE] = { "That is too large", NULL },
    [ERR_LIMITED] = { "A short pause, please", NULL },
    [ERR_INTERNAL] = { "Something went wrong", "The fault is ours, not yours." },
    [ERR_UNAVAILABLE] = { "Back in a moment", "The fault is ours, not yours." },
};

/* The page of an unknown code is the same for everyone, and scanners ask for it all day. */
static _Atomic(char *) unknown_code_page;

static void remember_unknown_code_page(const char *page)
{
    char *copy = strdup(page);
    char *none = NULL;

    if (!atomic_compare_exchange_strong(&unknown_code_page, &none, copy))
        free(copy);
}

static void render_error(struct call *call, enum frame frame, const struct err *err)
{
    const struct wording *wording = &wordings[err->kind];
    json_object *data =
        page_data(call, wording->heading ? wording->heading : wordings[ERR_INVALID].heading, NULL);

    json_set_int(data, "status", err_table[err->kind].status);
    json_set_text(data, "message", err_public_message(err));
    json_set_text(data, "advice", wording->advice);
    (void)page_frame_render(call, frame, "error", data);
}

void page_error(struct call *call, const struct err *err)
{
    enum frame frame = call->owner ? FRAME_SITE : FRAME_VISITOR;
    bool is_unknown_code = err == &link_unknown && frame == FRAME_VISITOR;
    const char *known = is_unknown_code ? atomic_load(&unknown_code_page) : NULL;

    page_frame_headers(call, frame, err_table[err->kind].status);
    if (known) {
        buf_add_text(&call->reply.body, known);
    } else if (err->kind == ERR_UNAUTHORIZED) {
        (void)page_frame_render(call, FRAME_SITE, "sign_in", page_sign_in_data(call));
    } else {
        render_error(call, frame, err);
        if (is_unknown_code)
            remember_unknown_code_page(buf_text(&call->reply.body));
    }
}

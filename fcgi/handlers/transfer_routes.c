/* Moving in and out on the pages: the admins' upload, and the download of one's own links. */
#include "handlers/page.h"
#include "handlers/routes.h"
#include "transfer/export.h"
#include "transfer/import.h"

enum {
    JOB_MILLISECONDS = 10 * 60 * 1000,
    ROWS_SHOWN_MAX = 1000
};

static json_object *import_page(struct call *call, const char *owner)
{
    json_object *data = page_data(call, "Import", "admin");

    json_set_bool(data, "tab_import", true);
    json_set_text(data, "owner", owner);
    json_set_int(data, "megabytes", BODY_LARGE_MAX >> 20);
    return data;
}

static const struct err *import_form(struct call *call)
{
    return page_render(call, 200, "import", import_page(call, call->owner->name));
}

/* NULL once the list is full. */
static json_object *add_row(json_object *data, const char *list, const char *overflow)
{
    json_object *rows = json_object_object_get(data, list);

    if (json_object_array_length(rows) < ROWS_SHOWN_MAX)
        return json_add_object(rows);
    json_set_int(data, overflow, json_object_get_int64(json_object_object_get(data, overflow)) + 1);
    return NULL;
}

static void list_notice(void *data, const struct import_notice *notice)
{
    json_object *row;

    if (notice->long_url && (row = add_row(data, "codes", "more_codes"))) {
        json_set_bool(data, "has_codes", true);
        json_set_text(row, "short_url", notice->short_url);
        json_set_text(row, "long_url", notice->long_url);
    }
    if (notice->message && (row = add_row(data, "notices", "more_notices"))) {
        json_set_bool(data, "has_notices", true);
        json_set_int(row, "line", notice->line);
        json_set_text(row, "name", notice->name);
        json_set_bool(row, "is_refused", notice->is_refused);
        json_set_text(row, "message", notice->message);
    }
}

static const char *given(const struct form *form, const char *name)
{
    const char *value = form_value(form, name);

    return text_is_empty(value) ? NULL : value;
}

static const struct err *import_file(struct call *call, const struct form *form,
                                     const struct import_options *options, json_object *data)
{
    const struct form_field *upload = form_find(form, "file");
    struct import import;

    if (!upload || !upload->length)
        return err_new(call->arena, ERR_INVALID, "Choose a file that is not empty.");
    FILE *file = fmemopen((char *)upload->value, upload->length, "r");
    if (!file)
        return err_system(call->arena, "read", "the upload");
    const struct err *err = import_open(&call->session, file, options, &import);
    fclose(file);
    TRY(err);

    json_set_text(data, "caution", import.caution);
    if (import.caution && !options->is_dry && !given(form, "yes"))
        return err_new(call->arena, ERR_CONFLICT,
                       "Nothing was imported. To go on, choose the file again and agree below.");
    json_set_array(data, "codes");
    json_set_array(data, "notices");
    TRY(import_run(&import, &(struct import_listener){ list_notice, NULL, data }));
    json_set_text(data, "summary", import_summary(&import));
    json_set_int(data, "refused", import.totals.refused);
    return NULL;
}

static const struct err *import_upload(struct call *call)
{
    struct form form = { 0 };

    TRY(form_add_body(&form, &call->request));
    const struct import_options options = {
        .owner = given(&form, "owner") ? given(&form, "owner") : call->owner->name,
        .encoding = given(&form, "encoding"),
        .dates = given(&form, "dates"),
        .is_dry = given(&form, "dryRun") != NULL,
    };
    json_object *data = import_page(call, options.owner);

    json_set_text(data, "encoding", options.encoding);
    json_set_bool(data, "day_first", text_equals(options.dates, "day-first"));
    json_set_bool(data, "month_first", text_equals(options.dates, "month-first"));
    call->session.deadline = clock_ticks() + JOB_MILLISECONDS;
    const struct err *err = import_file(call, &form, &options, data);
    if (err_is_ours(err))
        return err;
    json_set_text(data, "error", err ? err->message : NULL);
    return page_render(call, err ? err_table[err->kind].status : 200, "import", data);
}

static const struct err *send_part(void *context, const char *bytes, size_t length)
{
    static const struct err gone = { ERR_INVALID, "The download was broken off.", NULL, 0 };
    struct reply *reply = context;

    buf_add(&reply->body, bytes, length);
    return reply_flush(reply) ? NULL : &gone;
}

static const struct err *export_download(struct call *call)
{
    const struct export_format *format;
    struct form form = { 0 };

    TRY(form_add_query(&form, &call->request));
    TRY(export_format_named(call->arena, given(&form, "format"), &format));
    call->reply.content_type = format->content_type;
    reply_header(&call->reply, "Content-Disposition",
                 arena_printf(call->arena, "attachment; filename=\"links.%s\"", format->name));

    /* The body must not grow while a row is in hand: the arena is rewound after each. */
    buf_reserve(&call->reply.body, EXPORT_PART_MAX);
    call->session.deadline = clock_ticks() + JOB_MILLISECONDS;
    const struct err *err = export_run(&call->session, format, call->owner->id,
                                       &(struct export_sink){ send_part, &call->reply });
    /* The 200 has gone out, so only the file itself can tell, and an import will report it. */
    if (err && call->reply.is_begun)
        buf_add_text(&call->reply.body, "\nERROR: this export is incomplete. Download it again.\n");
    return err;
}

const struct route transfer_routes[] = {
    { HTTP_GET, "/-/import", ACCESS_ADMIN, FORMAT_HTML, import_form, 0 },
    { HTTP_POST, "/-/import", ACCESS_ADMIN, FORMAT_HTML, import_upload, ROUTE_LARGE_BODY },
    { HTTP_GET, "/-/export", ACCESS_OWNER, FORMAT_HTML, export_download, 0 },
    { 0 },
};

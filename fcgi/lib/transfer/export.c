#include "transfer/export.h"

#include "base/csv_out.h"
#include "base/log.h"
#include "base/timestamp.h"
#include "store/links.h"
#include "store/owners.h"
#include "store/ship.h"
#include "transfer/json_lines.h"

enum {
    SHIP_PATIENCE = 1000
};

static const struct export_format formats[] = {
    { "csv", "text/csv; charset=utf-8", false },
    { "jsonl", "application/jsonl", true },
};

struct writer {
    struct session *session;
    const struct export_sink *sink;
    int64_t owner_id;
    struct buf pending; /* in an arena of its own, as the session's is rewound after each row */
    int64_t last_id;    /* a link or an owner has a row for each day of clicks */
};

const struct err *export_format_named(struct arena *arena, const char *name,
                                      const struct export_format **out)
{
    for (*out = formats; *out < formats + COUNT(formats); ++*out)
        if (!name || text_equals(name, (*out)->name))
            return NULL;
    return err_new(arena, ERR_USAGE, "The format is csv or jsonl.");
}

static const struct err *send_pending(struct writer *writer)
{
    struct buf *pending = &writer->pending;

    for (size_t sent = 0; sent < pending->length; sent += EXPORT_PART_MAX) {
        size_t left = pending->length - sent;

        TRY(writer->sink->write(writer->sink->context, pending->data + sent,
                                left < EXPORT_PART_MAX ? left : EXPORT_PART_MAX));
    }
    pending->length = 0;
    return NULL;
}

static const struct err *send_if_due(struct writer *writer)
{
    return writer->pending.length > EXPORT_PART_MAX / 2 ? send_pending(writer) : NULL;
}

static const char *kind_name(enum code_kind kind)
{
    return kind == CODE_GENERATED ? "generated" : kind == CODE_ALIAS ? "alias" : "imported";
}

static const char *time_cell(struct arena *arena, moment when)
{
    return when ? timestamp_format(arena, when) : NULL;
}

static const char *truth_cell(bool value)
{
    return value ? "true" : "false";
}

static const struct err *write_csv_link(struct rows *row, void *context)
{
    struct writer *writer = context;
    struct arena *arena = writer->session->arena;
    const struct link link = link_from_row(row);

    /* The blocklist does not travel in CSV, so a blocked link must stay closed by itself. */
    CSV_OUT_ROW(&writer->pending, link.code, link.long_url, link.title,
                text_join(arena, link.tags, ","), time_cell(arena, link.created_at),
                param_int(arena, link.imported_clicks + row_int(row, "counted")),
                time_cell(arena, link.starts_at), time_cell(arena, link.expires_at),
                param_int_or_null(arena, link.max_clicks),
                param_int_or_null(arena, link.used_clicks), time_cell(arena, link.used_up_at),
                truth_cell(link.forward_query), truth_cell(link.disabled || link.blocked),
                kind_name(link.kind), link.password_hash);
    return send_if_due(writer);
}

static const struct err *write_csv(struct writer *writer)
{
    struct session *session = writer->session;

    /* Without the byte-order mark, Excel would garble the titles. */
    buf_add_text(&writer->pending,
                 BYTE_ORDER_MARK "code,longUrl,title,tags,createdAt,clicks,startsAt,expiresAt,"
                                 "maxClicks,usedClicks,usedUpAt,forwardQuery,disabled,kind,"
                                 "passwordHash\r\n");
    return db_stream(session, &Q_EXPORT_LINKS, PARAMS(param_int(session->arena, writer->owner_id)),
                     write_csv_link, writer);
}

static json_object *new_line(const char *type)
{
    json_object *line = json_object_new_object();

    json_set_text(line, "type", type);
    return line;
}

static void add_line(struct writer *writer, json_object *line)
{
    buf_add_text(&writer->pending, json_text(line));
    buf_add_char(&writer->pending, '\n');
    json_object_put(line);
}

static const struct err *write_day(struct writer *writer, const struct rows *row, const char *key,
                                   const char *name)
{
    struct tally tally = { .arena = writer->session->arena };

    if (!row_is_null(row, "tally"))
        tally_add_text(&tally, row_text(row, "tally"));
    if (tally.count) {
        json_object *line = new_line("clicks");

        /* As the rollup will, so that it makes no difference whether cron has run. */
        tally_bound_referrers(&tally);
        json_set_text(line, key, name);
        json_set_text(line, "day", timestamp_format_date(tally.arena, row_int(row, "day") * DAY));
        json_lines_set_quarters(line, &tally);
        add_line(writer, line);
    }
    return send_if_due(writer);
}

static const struct err *write_owner(struct rows *row, void *context)
{
    struct writer *writer = context;
    const struct owner owner = owner_from_row(row);

    if (owner.id != writer->last_id) {
        json_object *line = new_line("owner");

        json_set_text(line, "name", owner.name);
        json_set_time(line, "createdAt", owner.created_at);
        json_set_bool(line, "admin", owner.admin);
        json_set_bool(line, "selfMade", owner.self_made);
        json_set_text(line, "keyHash", row_text(row, "key_hex"));
        json_set_text(line, "yourlsToken", row_text(row, "yourls_token"));
        add_line(writer, line);
        writer->last_id = owner.id;
    }
    return write_day(writer, row, "owner", owner.name);
}

static const struct err *write_block(struct rows *row, void *context)
{
    json_object *line = new_line("block");

    json_set_text(line, "domain", row_text(row, "domain"));
    add_line(context, line);
    return send_if_due(context);
}

/* Most links have none of these, and their lines do without. */
static void set_options(json_object *line, const struct link *link)
{
    if (link->starts_at)
        json_set_time(line, "startsAt", link->starts_at);
    if (link->expires_at)
        json_set_time(line, "expiresAt", link->expires_at);
    if (link->max_clicks)
        json_set_int(line, "maxClicks", link->max_clicks);
    if (link->used_clicks)
        json_set_int(line, "usedClicks", link->used_clicks);
    if (link->used_up_at)
        json_set_time(line, "usedUpAt", link->used_up_at);
    if (link->password_hash)
        json_set_text(line, "passwordHash", link->password_hash);
    if (link->forward_query)
        json_set_bool(line, "forwardQuery", true);
    if (link->blocked)
        json_set_bool(line, "blocked", true);
    if (link->disabled)
        json_set_bool(line, "disabled", true);
}

static const struct err *write_json_link(struct rows *row, void *context)
{
    struct writer *writer = context;
    const struct link link = link_from_row(row);

    if (link.id != writer->last_id) {
        json_object *line = new_line("link");

        json_set_text(line, "code", link.code);
        json_set_text(line, "kind", kind_name(link.kind));
        /* One owner's file goes to whichever owner its importer names. */
        if (!writer->owner_id)
            json_set_text(line, "owner", row_text(row, "owner"));
        json_set_text(line, "longUrl", link.long_url);
        json_set_text(line, "title", link.title);
        json_set_texts(line, "tags", link.tags);
        json_set_time(line, "createdAt", link.created_at);
        json_set_int(line, "clicks", link.imported_clicks + row_int(row, "counted"));
        json_set_int(line, "importedClicks", link.imported_clicks);
        set_options(line, &link);
        add_line(writer, line);
        writer->last_id = link.id;
    }
    return write_day(writer, row, "code", link.code);
}

static const struct err *write_json_lines(struct writer *writer)
{
    struct session *session = writer->session;
    json_object *first = new_line("terse");

    json_set_int(first, "version", JSON_LINES_VERSION);
    add_line(writer, first);
    if (!writer->owner_id) {
        TRY(db_stream(session, &Q_EXPORT_OWNERS, NO_PARAMS, write_owner, writer));
        TRY(db_stream(session, &Q_EXPORT_BLOCKS, NO_PARAMS, write_block, writer));
    }
    writer->last_id = -1;
    return db_stream(session, &Q_EXPORT_LINKS_WITH_DAYS,
                     PARAMS(param_int(session->arena, writer->owner_id)), write_json_link, writer);
}

static const struct err *write_all(struct writer *writer, const struct export_format *format)
{
    TRY(db_script(writer->session, Q_EXPORT_SETTINGS.name, Q_EXPORT_SETTINGS.sql));
    TRY(format->is_complete ? write_json_lines(writer) : write_csv(writer));
    return send_pending(writer);
}

const struct err *export_run(struct session *session, const struct export_format *format,
                             int64_t owner_id, const struct export_sink *sink)
{
    struct arena own = { 0 };
    struct writer writer = { session, sink, owner_id, .pending = { .arena = &own } };

    /* A database that can only be read must still let its links out. */
    const struct err *err = ship_spool(session, SHIP_PATIENCE);
    if (err)
        log_line("the export lacks this host's latest clicks: %s", err->message);

    TRY(db_begin(session));
    err = db_end(session, write_all(&writer, format));
    arena_free(&own);
    return err;
}

/* The API's links, under /v1/. */
#include <string.h>

#include "base/asset.h"
#include "handlers/link_json.h"
#include "handlers/metrics.h"
#include "handlers/routes.h"
#include "http/qr.h"
#include "store/create.h"
#include "store/edit.h"
#include "store/links.h"

enum {
    IDEMPOTENCY_KEY_MAX = 255
};

static const struct err *send_json(struct call *call, int status, json_object *json)
{
    reply_json(&call->reply, status, json_keep(call->arena, json));
    return NULL;
}

static const struct err *read_json(struct call *call, json_object **json)
{
    return json_parse_object(call->arena, call->request.body, call->request.body_length, json);
}

/* `curl -d '{...}'` calls its JSON a form, so the body's first character has a say too. */
static const struct err *read_draft(struct call *call, struct draft *draft)
{
    const char *type = request_variable(&call->request, "CONTENT_TYPE");
    const char *body = call->request.body + text_mark_length(call->request.body);
    struct form form = { 0 };
    json_object *json;

    if ((type && strcasestr(type, "json")) || body[strspn(body, " \t\r\n")] == '{') {
        TRY(read_json(call, &json));
        return draft_from_json(call->arena, json, draft);
    }
    TRY(form_add_body(&form, &call->request));
    return draft_from_form(call->arena, &form, draft);
}

static const struct err *read_creator(struct call *call, struct creator *creator)
{
    struct in6_addr *client = ARENA_NEW(call->arena, struct in6_addr, 1);
    const char *key = request_variable(&call->request, "HTTP_IDEMPOTENCY_KEY");

    if (key && strlen(key) > IDEMPOTENCY_KEY_MAX)
        return err_new(call->arena, ERR_INVALID, "Idempotency-Key can be at most %d bytes long.",
                       IDEMPOTENCY_KEY_MAX);
    *client = call_client(call);
    *creator = (struct creator){ call->owner, client, key };
    return create_check_owner(&call->session, call->owner);
}

static const struct err *link_create(struct call *call)
{
    struct creator creator;
    struct creation made;
    struct draft draft;

    TRY(read_creator(call, &creator));
    TRY(read_draft(call, &draft));
    TRY(create_link(&call->session, &creator, &draft, &made));

    const char *short_url = code_short_url(call->arena, call->config->base_url, made.link.code);
    reply_header(&call->reply, "Location", short_url);
    if (request_accepts(&call->request, "text/plain") && !request_accepts(&call->request, "json")) {
        if (made.owner_key)
            reply_header(&call->reply, "Owner-Key", made.owner_key);
        reply_text(&call->reply, 201, "text/plain; charset=utf-8", short_url);
        buf_add_char(&call->reply.body, '\n');
        return NULL;
    }

    json_object *json = link_to_json(call, &made.link);
    if (made.owner_key)
        json_set_text(json, "ownerKey", made.owner_key);
    return send_json(call, 201, json);
}

static const struct err *link_create_batch(struct call *call)
{
    struct creator creator;
    json_object *body;

    TRY(read_creator(call, &creator));

    const struct err *err = read_json(call, &body);
    if (err_is(err, ERR_TOO_LARGE))
        return err_new(call->arena, ERR_TOO_LARGE, "A batch can hold at most %d links. %s",
                       BATCH_MAX, err->message);
    TRY(err);

    json_object *links = json_object_object_get(body, "links");
    if (!json_object_is_type(links, json_type_array) || json_object_object_length(body) != 1)
        return err_new(call->arena, ERR_INVALID, "A batch must be {\"links\": [...]} and no more.");

    size_t count = json_object_array_length(links);
    if (count > BATCH_MAX)
        return err_new(call->arena, ERR_INVALID, "A batch can hold at most %d links.", BATCH_MAX);

    struct draft *drafts = ARENA_NEW(call->arena, struct draft, count);
    struct creation *made = ARENA_NEW(call->arena, struct creation, count);
    for (size_t i = 0; i < count; i++)
        made[i].refusal =
            draft_from_json(call->arena, json_object_array_get_idx(links, i), &drafts[i]);
    TRY(create_batch(&call->session, &creator, drafts, made, count));

    json_object *json = json_object_new_object();
    json_object *results = json_set_array(json, "results");
    for (size_t i = 0; i < count; i++)
        json_object_array_add(results, made[i].refusal ? reply_problem(made[i].refusal)
                                                       : link_to_json(call, &made[i].link));
    return send_json(call, 200, json);
}

static const struct err *link_list(struct call *call)
{
    struct form query = { 0 };
    struct links links;
    const char *next;

    TRY(form_add_query(&query, &call->request));

    const char *limit = form_value(&query, "limit");
    struct link_filter filter = {
        .owner_id = call->owner->admin ? 0 : call->owner->id,
        .search = form_value(&query, "q"),
        .tag = form_value(&query, "tag"),
        .cursor = form_value(&query, "cursor"),
        .limit = LIST_DEFAULT,
    };
    if (!text_is_empty(limit) && !text_to_int(limit, 1, LIST_MAX, &filter.limit))
        return err_new(call->arena, ERR_INVALID, "limit must be a number from 1 to %d.", LIST_MAX);
    TRY(links_list(&call->session, &filter, &links, &next));

    json_object *json = json_object_new_object();
    json_object *array = json_set_array(json, "links");
    for (size_t i = 0; i < links.count; i++)
        json_object_array_add(array, link_to_json(call, &links.items[i]));
    json_set_text(json, "next", next);
    return send_json(call, 200, json);
}

static const struct err *link_show(struct call *call)
{
    struct link link;

    TRY(links_owned(&call->session, call->owner, call->wildcard, &link));
    TRY(stats_fill_clicks(&call->session, (struct links){ &link, 1 }));
    return send_json(call, 200, link_to_json(call, &link));
}

static const struct err *link_change(struct call *call)
{
    struct draft draft;
    struct link link;

    TRY(read_draft(call, &draft));
    TRY(edit_link(&call->session, call->owner, call->wildcard, &draft, &link));
    return send_json(call, 200, link_to_json(call, &link));
}

static const struct err *link_delete(struct call *call)
{
    call->reply.status = 204;
    return edit_delete(&call->session, call->owner, call->wildcard);
}

static const struct err *link_stats(struct call *call)
{
    struct form query = { 0 };
    struct stats stats;
    struct link link;

    TRY(form_add_query(&query, &call->request));
    TRY(links_owned(&call->session, call->owner, call->wildcard, &link));

    const struct stats_range range = { form_value(&query, "from"), form_value(&query, "to"),
                                       form_value(&query, "tz") };
    TRY(stats_of_link(&call->session, &link, &range, &stats));

    json_object *json = stats_to_json(&stats);
    json_set_text(json, "code", link.code);
    return send_json(call, 200, json);
}

/* It shows no more than the short URL that the caller knows already, so it needs no key. */
static const struct err *link_qr(struct call *call)
{
    bool is_svg = text_ends_with(call->route->pattern, ".svg");
    struct link link;

    TRY(links_named(&call->session, call->wildcard, &link));
    if (!link.long_url)
        return link_check_open(&link, call->session.now);
    call->reply.content_type = is_svg ? "image/svg+xml" : "image/png";
    return (is_svg ? qr_svg : qr_png)(
        code_short_url(call->arena, call->config->base_url, link.code), &call->reply.body);
}

static const struct err *openapi_show(struct call *call)
{
    const struct asset *file = asset_find("www/openapi.json");
    json_object *json;

    TRY(json_parse_object(call->arena, file->data, file->size, &json));
    json_set_text(json_add_object(json_set_array(json, "servers")), "url", call->config->base_url);
    reply_json(&call->reply, 200, json);
    return NULL;
}

const struct route api_routes[] = {
    { HTTP_POST, "/v1/urls", ACCESS_OPTIONAL, FORMAT_JSON, link_create, ROUTE_SHARED },
    { HTTP_GET, "/v1/urls", ACCESS_OWNER, FORMAT_JSON, link_list, 0 },
    { HTTP_GET, "/v1/urls/*/stats", ACCESS_OWNER, FORMAT_JSON, link_stats, 0 },
    { HTTP_GET, "/v1/urls/*/qr.svg", ACCESS_ANYONE, FORMAT_JSON, link_qr, 0 },
    { HTTP_GET, "/v1/urls/*/qr.png", ACCESS_ANYONE, FORMAT_JSON, link_qr, 0 },
    { HTTP_POST, "/v1/urls/batch", ACCESS_OWNER, FORMAT_JSON, link_create_batch, ROUTE_LARGE_BODY },
    { HTTP_GET, "/v1/urls/*", ACCESS_OWNER, FORMAT_JSON, link_show, 0 },
    { HTTP_PATCH, "/v1/urls/*", ACCESS_OWNER, FORMAT_JSON, link_change, 0 },
    { HTTP_DELETE, "/v1/urls/*", ACCESS_OWNER, FORMAT_JSON, link_delete, 0 },
    { HTTP_GET, "/v1/openapi.json", ACCESS_ANYONE, FORMAT_JSON, openapi_show, 0 },
    { HTTP_GET, "/-/health", ACCESS_ANYONE, FORMAT_JSON, health_show, ROUTE_QUICK },
    { HTTP_GET, "/-/metrics", ACCESS_ANYONE, FORMAT_JSON, metrics_show, 0 },
    { 0 },
};

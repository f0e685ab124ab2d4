/* The four formats of an answer. */
#include <ctype.h>
#include <string.h>
#include <unistr.h>

#include "handlers/yourls.h"

#define JSON_TYPE "application/json; charset=utf-8"

/* As PHP writes it: slashes escaped, and nothing but ASCII. */
static void add_json(struct buf *out, json_object *fields)
{
    const char *text = json_object_to_json_string_ext(fields, JSON_C_TO_STRING_PLAIN);
    ucs4_t c;

    for (const uint8_t *at = (const uint8_t *)text; (at = u8_next(&c, at));) {
        if (c < 0x80)
            buf_add_char(out, (char)c);
        else if (c < 0x10000)
            buf_printf(out, "\\u%04x", c);
        else
            buf_printf(out, "\\u%04x\\u%04x", 0xd800 + ((c - 0x10000) >> 10), 0xdc00 + (c & 0x3ff));
    }
}

static void add_xml_text(struct buf *out, const char *text)
{
    ucs4_t c;

    for (const uint8_t *at = (const uint8_t *)text, *next; (next = u8_next(&c, at)); at = next) {
        if (c == '&' || c == '<' || c == '>')
            buf_add_text(out, c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&gt;");
        else if (c < ' ' || c == 0xfffe || c == 0xffff) /* XML has no way to write most of these */
            buf_add_text(out, "\ufffd");
        else
            buf_add(out, at, (size_t)(next - at));
    }
}

static void add_xml(struct buf *out, const char *name, json_object *value)
{
    buf_printf(out, "<%s>", name);
    if (json_object_is_type(value, json_type_object)) {
        for (struct lh_entry *member = json_object_get_object(value)->head; member;
             member = member->next)
            add_xml(out, lh_entry_k(member), lh_entry_v(member));
    } else {
        add_xml_text(out, json_object_get_string(value));
    }
    buf_printf(out, "</%s>", name);
}

/* The name that the answer echoes, and that jsonp calls; NULL if none was sent. */
static const char *callback_of(const struct yourls *yourls)
{
    const char *name = form_find(&yourls->form, "callback") ? "callback" : "jsonp";

    return form_find(&yourls->form, name) ? yourls_parameter(yourls, name) : NULL;
}

static bool is_safe_callback(const char *name)
{
    for (; *name; name++) {
        bool is_escape = *name == 'u' && strspn(name + 1, "0123456789abcdefABCDEF") >= 4;

        if (is_escape || !(isalnum((unsigned char)*name) || strchr("_$.", *name)))
            return false;
    }
    return true;
}

bool yourls_refuse_callback(struct yourls *yourls)
{
    const char *callback = callback_of(yourls);

    if (!text_equals(yourls_parameter(yourls, "format"), "jsonp") || !callback ||
        is_safe_callback(callback))
        return false;
    reply_text(&yourls->call->reply, 400, JSON_TYPE,
               "{\"errorCode\":\"400\",\"error\":\"Invalid callback parameter\"}");
    return true;
}

void yourls_reply(struct yourls *yourls)
{
    struct reply *reply = &yourls->call->reply;
    const char *format = yourls_parameter(yourls, "format");
    const char *callback = callback_of(yourls);

    if (callback)
        json_set_text(yourls->fields, "callback", callback);
    reply->status = yourls->status;
    if (text_equals(format, "json")) {
        reply->content_type = JSON_TYPE;
        add_json(&reply->body, yourls->fields);
    } else if (text_equals(format, "jsonp")) {
        reply->content_type = "application/javascript; charset=utf-8";
        buf_printf(&reply->body, "%s(", callback ? callback : "");
        add_json(&reply->body, yourls->fields);
        buf_add_char(&reply->body, ')');
    } else if (text_equals(format, "xml") || !*format) {
        reply->content_type = "application/xml; charset=utf-8";
        buf_add_text(&reply->body, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        add_xml(&reply->body, "root", yourls->fields);
    } else {
        reply->content_type = "text/plain; charset=utf-8";
        buf_add_text(&reply->body, yourls->simple ? yourls->simple : "");
    }
}

/* Named values from a query string or a posted form. */
#pragma once

#include "http/request.h"

struct form_field {
    const char *name, *value; /* UTF-8 with no NUL, but a file's value is any bytes */
    size_t length;
    const char *file_name; /* NULL unless it is an upload */
};

struct form {
    struct form_field *fields;
    size_t count;
};

enum {
    FORM_FIELDS_MAX = 200
};

/* Each adds to the form, which starts zeroed. The body may be URL-encoded or multipart. */
const struct err *form_add_query(struct form *form, const struct request *request);
const struct err *form_add_body(struct form *form, const struct request *request);

/* Whether the body's Content-Type is one that form_add_body takes. */
bool form_is_posted(const struct request *request);

/* The last field of that name, or NULL. */
const struct form_field *form_find(const struct form *form, const char *name);
const char *form_value(const struct form *form, const char *name);

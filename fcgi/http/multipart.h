/* Bodies of the type multipart/form-data (RFC 7578). */
#pragma once

#include "http/form.h"

struct multipart {
    struct arena *arena;
    const char *delimiter; /* a line end, two dashes and the boundary */
    const char *at, *end;  /* what follows the last delimiter that was read */
};

const struct err *multipart_open(struct arena *arena, const char *content_type, const char *body,
                                 size_t length, struct multipart *out);

/* The next part, whose texts are still unchecked. After the last one, the name is NULL. */
const struct err *multipart_next(struct multipart *parts, struct form_field *field);

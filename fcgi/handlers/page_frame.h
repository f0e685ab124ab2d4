/* What surrounds every page: head, navigation and security headers. */
#pragma once

#include "handlers/call.h"

enum frame {
    FRAME_SITE,    /* with the navigation */
    FRAME_VISITOR, /* for someone who only followed a link */
    FRAME_GATE,    /* the same, with a form that may lead to another site */
};

/* Adds the whole document to the reply's body. It asks no database, and takes a NULL config. */
const struct err *page_frame_render(struct call *call, enum frame frame, const char *name,
                                    json_object *data);

void page_frame_headers(struct call *call, enum frame frame, int status);

/* A link's fields as someone typed them, and the rules that turn them into a link. */
#pragma once

#include "base/config.h"
#include "core/link.h"

enum {
    TITLE_MAX = 500,
    TAG_MAX = 64,
    TAGS_MAX = 20,
    PASSWORD_MAX = 200
};

/* NULL leaves a field as it is; "" clears it. All text is UTF-8. */
struct draft {
    const char *long_url, *alias, *title, *password;
    const char *starts_at, *expires_at; /* RFC 3339 with an offset, or a date */
    const char *max_clicks;
    const char *forward_query; /* "true", "on" or "1"; "false", "off" or "0" */
    const struct texts *tags;
};

/* Checks the draft and writes it over the link, which is zeroed for a new one. An error names its
 * field. A new password sets has_password and leaves password_hash NULL, for the store to fill. */
const struct err *draft_apply(struct arena *arena, const struct config *config, moment now,
                              const struct draft *draft, struct link *link);

/* The single rules, for links that come from elsewhere. */
const struct err *draft_set_destination(struct arena *arena, const struct config *config,
                                        const char *input, struct link *link);
const struct err *draft_set_title(struct arena *arena, const char *title, struct link *link);
const struct err *draft_set_tags(struct arena *arena, struct texts tags, struct link *link);

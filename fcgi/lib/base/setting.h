/* One key of the config file, and how its kind of value is read. */
#pragma once

#include "base/config.h"

enum setting_kind {
    SETTING_TEXT,
    SETTING_PATH, /* from the config file's folder, or from ~/ */
    SETTING_URL,
    SETTING_HEADER,
    SETTING_BOOL,
    SETTING_NUMBER,
    SETTING_SIZE, /* bytes, or with K, M or G */
    SETTING_URLS,
    SETTING_RANGES,
};

struct setting {
    const char *name;
    enum setting_kind kind;
    size_t offset; /* in struct config */
    const char *fallback;
    int64_t least, most;
};

/* Ends in a zeroed row. */
extern const struct setting settings[];

bool setting_is_list(const struct setting *setting);

/* Stores the values, which are none if the key is not set. */
const struct err *setting_read(struct arena *arena, const struct setting *setting,
                               struct texts values, struct config *config);

/* Small files and folders, with the modes asked for whatever the umask. */
#pragma once

#include <sys/stat.h>

#include "base/err.h"

/* By a rename, so that nobody sees half of it. */
const struct err *files_replace(struct arena *arena, const char *path, const char *content,
                                mode_t mode);

/* Makes what is missing of the path, and leaves what exists as it is. */
const struct err *files_make_folder(struct arena *arena, const char *path, mode_t mode);
const struct err *files_make_private_folder(struct arena *arena, const char *path, uid_t uid,
                                            gid_t gid);

/* The first few kilobytes, or NULL if there is no such file. */
const char *files_read_start(struct arena *arena, const char *path);

bool files_are_same(const char *path, const char *other);

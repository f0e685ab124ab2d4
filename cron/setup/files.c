#include "files.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    START_SIZE = 4096
};

const struct err *files_replace(struct arena *arena, const char *path, const char *content,
                                mode_t mode)
{
    char *temporary = arena_printf(arena, "%s.XXXXXX", path);
    int fd = mkostemp(temporary, O_CLOEXEC);
    const struct err *err = NULL;

    if (fd < 0)
        return err_system(arena, "write", path);
    bool is_written = dprintf(fd, "%s", content) >= 0 && fchmod(fd, mode) == 0 && fsync(fd) == 0;
    /* Closed first: a program cannot be run while it is open for writing. */
    if (close(fd) != 0 || !is_written || rename(temporary, path) != 0) {
        err = err_system(arena, "write", path);
        unlink(temporary);
    }
    return err;
}

const struct err *files_make_folder(struct arena *arena, const char *path, mode_t mode)
{
    const char *parent = dirname(arena_strdup(arena, path));

    if (access(path, F_OK) == 0)
        return NULL;
    if (strcmp(parent, path) != 0)
        TRY(files_make_folder(arena, parent, mode));
    if (mkdir(path, mode) != 0 || chmod(path, mode) != 0)
        return err_system(arena, "create", path);
    return NULL;
}

const struct err *files_make_private_folder(struct arena *arena, const char *path, uid_t uid,
                                            gid_t gid)
{
    if (access(path, F_OK) == 0)
        return NULL;
    TRY(files_make_folder(arena, dirname(arena_strdup(arena, path)), 0755));
    if (mkdir(path, 0700) != 0 || lchown(path, uid, gid) != 0)
        return err_system(arena, "create", path);
    return NULL;
}

const char *files_read_start(struct arena *arena, const char *path)
{
    char *start = arena_alloc(arena, START_SIZE + 1);
    FILE *file = fopen(path, "re");

    if (!file)
        return access(path, F_OK) == 0 ? start : NULL;
    start[fread(start, 1, START_SIZE, file)] = '\0';
    fclose(file);
    return start;
}

bool files_are_same(const char *path, const char *other)
{
    struct stat one;
    struct stat two;

    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev &&
           one.st_ino == two.st_ino;
}

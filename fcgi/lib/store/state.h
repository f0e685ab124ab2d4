/* state_dir, and whose it is. The web process owns it. A command uses it as that user, or not at
 * all: its changes then reach the cache through the change log. */
#pragma once

#include <sys/types.h>

#include "store/board.h"
#include "store/store.h"

struct state {
    const char *dir, *board_path;
    enum store_role role;
    struct board *board; /* private memory while the folder cannot be used */
    _Atomic bool is_usable;
    _Atomic bool is_remote; /* on a network file system, where LMDB is not safe */
    int failure;            /* why it is not usable: an errno */
    bool is_borrowed;       /* root is acting for `user` */
    uid_t user;
    gid_t group;
    ino_t board_inode;
};

struct state *state_open(struct arena *arena, const char *dir, enum store_role role);

/* Takes up a folder that was deleted, replaced or mended since. */
void state_tend(struct state *state);

/* Between these two, the thread opens and makes files as the folder's owner. */
void state_enter(const struct state *state);
void state_leave(const struct state *state);

bool state_is_on_network(const char *path);

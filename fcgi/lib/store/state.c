#include "store/state.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/fsuid.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/log.h"
#include "store/fault.h"

bool state_is_on_network(const char *path)
{
    static const uint32_t
        remote[] = { NFS_SUPER_MAGIC, SMB_SUPER_MAGIC,       CEPH_SUPER_MAGIC,
                     AFS_SUPER_MAGIC, 0xFF534D42 /* CIFS */, 0xFE534D42 /* SMB2 */ };
    struct statfs system;

    if (statfs(path, &system) != 0)
        return false;
    for (size_t i = 0; i < COUNT(remote); i++)
        if ((uint32_t)system.f_type == remote[i])
            return true;
    return false;
}

void state_enter(const struct state *state)
{
    if (state->is_borrowed) {
        setfsgid(state->group);
        setfsuid(state->user);
    }
}

void state_leave(const struct state *state)
{
    if (state->is_borrowed) {
        setfsuid(0);
        setfsgid(getegid());
    }
}

/* The web process's user: the board's owner. Before there is a board, only a warmer guesses: the
 * owner of the nearest folder, if nobody else could make state_dir there. */
static bool find_owner(const struct state *state, struct stat *owner)
{
    char path[PATH_MAX];

    if (lstat(state->board_path, owner) == 0)
        return true;
    if (state->role != STORE_WARMER)
        return false;
    snprintf(path, sizeof path, "%s", state->dir);
    for (char *folder = path; stat(folder, owner) != 0; folder = dirname(folder))
        if (errno != ENOENT)
            return false;
    return !(owner->st_mode & S_IWOTH);
}

static bool act_as_owner(struct state *state)
{
    struct stat owner;

    if (state->role == STORE_WEB)
        return true;
    if (!find_owner(state, &owner))
        return false;
    state->user = owner.st_uid;
    state->group = owner.st_gid;
    state->is_borrowed = geteuid() == 0 && owner.st_uid != 0;
    errno = EACCES;
    return state->is_borrowed || geteuid() == owner.st_uid;
}

static int create_board(const struct state *state)
{
    char path[PATH_MAX];
    int fd = open(state->board_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);

    if (fd >= 0 || errno != ENOENT)
        return fd;
    snprintf(path, sizeof path, "%s", state->board_path);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST)
            return -1;
    }
    return open(state->board_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
}

/* Ticks start over with the machine, and the cache is not synced, so a power cut may have damaged
 * it. A new board names a new cache. */
static void reset_after_boot(struct board *board)
{
    char boot_id[sizeof board->boot_id] = "unknown";
    int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    bool is_known = fd >= 0 && read(fd, boot_id, sizeof boot_id - 1) > 0;

    if (fd >= 0)
        close(fd);
    if (is_known ? memcmp(board->boot_id, boot_id, sizeof boot_id) == 0 : *board->boot_id != '\0')
        return;

    int64_t highest_id = board->highest_id;
    memset(board, 0, sizeof *board);
    memcpy(board->boot_id, boot_id, sizeof boot_id);
    board->highest_id = highest_id;
}

/* Once ready, the file takes the place of what was mapped, so pointers into the board stay good. */
static bool map_board(struct state *state, int fd)
{
    struct stat file;
    const size_t size = sizeof(struct board);

    if (fstat(fd, &file) != 0)
        return false;
    if (file.st_size < (off_t)size && (errno = posix_fallocate(fd, 0, (off_t)size)))
        return false;

    struct board *fresh = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (fresh == MAP_FAILED)
        return false;
    reset_after_boot(fresh);
    board_raise(&fresh->highest_id, state->board->highest_id);
    if (mremap(fresh, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, state->board) == MAP_FAILED) {
        munmap(fresh, size);
        return false;
    }
    state->board_inode = file.st_ino;
    return true;
}

static void attach(struct state *state)
{
    int fd = -1;

    if (act_as_owner(state)) {
        state_enter(state);
        fd = create_board(state);
        state_leave(state);
    }
    bool is_usable = fd >= 0 && flock(fd, LOCK_EX) == 0 && map_board(state, fd);
    state->failure = is_usable ? 0 : errno;
    if (fd >= 0) {
        flock(fd, LOCK_UN); /* the mapping would keep it */
        close(fd);
    }
    state->is_remote = is_usable && state_is_on_network(state->dir);
    if (!is_usable && state->role == STORE_WEB &&
        !atomic_exchange(&state->board->troubles[TROUBLE_STATE], true))
        log_line("cannot use state_dir %s: %s. Until that is mended, every redirect asks the "
                 "database and clicks are lost.",
                 state->dir, strerror(state->failure));
    state->is_usable = is_usable;
}

void state_tend(struct state *state)
{
    struct stat file;
    bool was_usable = state->is_usable;

    if (was_usable && stat(state->board_path, &file) == 0 && file.st_ino == state->board_inode &&
        file.st_size >= (off_t)sizeof(struct board) && *state->board->boot_id)
        return;
    attach(state);
    if (was_usable && state->is_usable && state->role == STORE_WEB &&
        !atomic_exchange(&state->board->troubles[TROUBLE_STATE], true))
        log_line("files in %s were deleted or cut short; the cache is being rebuilt", state->dir);
}

static void unmap_board(void *board)
{
    munmap(board, sizeof(struct board));
}

struct state *state_open(struct arena *arena, const char *dir, enum store_role role)
{
    struct state *state = ARENA_NEW(arena, struct state, 1);

    state->dir = dir;
    state->board_path = arena_printf(arena, "%s/board", dir);
    state->role = role;
    state->board = mmap(NULL, sizeof(struct board), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (state->board == MAP_FAILED)
        abort();
    arena_defer(arena, unmap_board, state->board);
    fault_catch(state->board, sizeof(struct board));
    attach(state);
    return state;
}

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <libgen.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "../setup/plan.h"
#include "exam.h"
#include "store/state.h"

#define SPOOL_TOLERANCE (20 * MINUTE)
#define MEGABYTE ((int64_t)1 << 20)

static const char *user_name(struct arena *arena, uid_t uid)
{
    const struct passwd *account = getpwuid(uid);

    return account ? arena_strdup(arena, account->pw_name) : arena_printf(arena, "%u", uid);
}

/* Whether it lies below a folder that web servers commonly serve, or one that holds a site's
 * terse.fcgi and .htaccess. */
static bool looks_served(struct arena *arena, const char *path)
{
    static const char *const roots[] = { "/public_html", "/htdocs", "/httpdocs", "/var/www/html" };

    for (char *folder = arena_strdup(arena, plan_absolute(arena, path)); strlen(folder) > 1;
         folder = dirname(folder)) {
        for (size_t i = 0; i < COUNT(roots); i++)
            if (text_ends_with(folder, roots[i]))
                return true;
        if (access(arena_printf(arena, "%s/.htaccess", folder), F_OK) == 0 &&
            access(arena_printf(arena, "%s/terse.fcgi", folder), F_OK) == 0)
            return true;
    }
    return false;
}

static void check_not_served(struct exam *exam, const char *subject, const char *path)
{
    if (looks_served(exam->arena, path))
        exam_fail(exam, subject,
                  arena_printf(exam->arena,
                               "%s lies in a document root, where it may be downloaded", path),
                  "move it out of the folders that the web server serves.");
}

void check_config_file(struct exam *exam)
{
    const struct config *config = exam->config;
    struct stat status;

    exam_pass("config", "%s", config->path);
    if (stat(config->path, &status) == 0 && (status.st_mode & (S_IROTH | S_IWOTH)))
        exam_fail(exam, "permissions", "every user of this machine can open the config file",
                  arena_printf(exam->arena,
                               "chmod o-rw %s, and let terse.fcgi's user or group own it.",
                               config->path));
    check_not_served(exam, "permissions", config->path);
    if (config->country_database && access(config->country_database, R_OK) != 0)
        exam_fail(exam, "config",
                  err_system(exam->arena, "read", config->country_database)->message,
                  "correct or remove `country_database`. Until then clicks have no country.");
}

/* What a walk through state_dir found. */
struct contents {
    const char *foreign; /* a file of another user than the folder's */
    int64_t spool_bytes;
    moment oldest_segment;
};

static struct contents walk_state_dir(const struct exam *exam)
{
    char *roots[] = { arena_strdup(exam->arena, exam->config->state_dir), NULL };
    const char *spool = arena_printf(exam->arena, "%s/spool/", roots[0]);
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    struct contents found = { 0 };
    uid_t owner = 0;

    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        const struct stat *status = entry->fts_statp;

        if (entry->fts_info == FTS_NS)
            continue;
        if (entry->fts_level == FTS_ROOTLEVEL)
            owner = status->st_uid;
        if (status->st_uid != owner)
            found.foreign = arena_strdup(exam->arena, entry->fts_path);
        if (entry->fts_info == FTS_F && status->st_size > 0 &&
            text_starts_with(entry->fts_path, spool)) {
            found.spool_bytes += status->st_size;
            if (!found.oldest_segment || status->st_mtime * SECOND < found.oldest_segment)
                found.oldest_segment = status->st_mtime * SECOND;
        }
    }
    if (walk)
        fts_close(walk);
    return found;
}

static void check_file_system(struct exam *exam, const char *path)
{
    struct statfs system;

    if (state_is_on_network(path))
        exam_fail(exam, "state_dir",
                  arena_printf(exam->arena,
                               "%s is on a network file system, where terse runs without its cache",
                               path),
                  "set `state_dir` to a folder on a local disk.");
    if (statfs(path, &system) == 0 && (int64_t)system.f_bavail * system.f_bsize < 16 * MEGABYTE)
        exam_fail(exam, "state_dir", arena_printf(exam->arena, "the disk of %s is full", path),
                  "free some space. Until then clicks may be lost; redirects go on.");
}

void check_state_dir(struct exam *exam)
{
    struct arena *arena = exam->arena;
    const char *path = exam->config->state_dir;
    int faults = exam->faults;
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        exam_fail(exam, "state_dir",
                  arena_printf(arena, "terse.fcgi has not made the folder %s", path),
                  "it does so as it starts. If the site answers, set `state_dir` to a path that "
                  "terse.fcgi's user may create, so that it and cron mean the same folder.");
        return;
    }

    const char *owner = user_name(arena, status.st_uid);
    const char *foreign = walk_state_dir(exam).foreign;
    if ((status.st_mode & ACCESSPERMS) != S_IRWXU)
        exam_fail(exam, "permissions",
                  arena_printf(arena, "%s has mode %o", path, status.st_mode & ACCESSPERMS),
                  arena_printf(arena, "chmod 700 %s", path));
    if (foreign)
        exam_fail(exam, "permissions",
                  arena_printf(arena, "%s does not belong to %s", foreign, owner),
                  arena_printf(arena, "chown -R %s %s", owner, path));
    check_not_served(exam, "state_dir", path);
    check_file_system(exam, path);
    if (exam->faults == faults)
        exam_pass("state_dir", "%s, of the user %s", path, owner);
}

void check_spool(struct exam *exam)
{
    struct arena *arena = exam->arena;
    const char *path = exam->config->state_dir;

    if (access(path, R_OK | X_OK) != 0) {
        if (errno == EACCES)
            exam_warn("spool", arena_printf(arena, "this user may not look into %s", path),
                      "run `terse doctor`, like cron, as the user who owns it.");
        return;
    }

    struct contents found = walk_state_dir(exam);
    uint64_t lost = exam->session->store->board->counters[COUNT_CLICKS_LOST];
    if (found.spool_bytes > exam->config->spool_size / 2 ||
        (found.oldest_segment && clock_now() - found.oldest_segment > SPOOL_TOLERANCE))
        exam_fail(exam, "spool",
                  arena_printf(
                      arena, "%" PRId64 " bytes of clicks wait, the oldest for %" PRId64 " minutes",
                      found.spool_bytes, (clock_now() - found.oldest_segment) / MINUTE),
                  "run `terse cron` on this host, as the user who owns state_dir, and keep it in "
                  "that user's crontab.");
    else
        exam_pass("spool", "no backlog");
    if (lost > 0)
        exam_warn(
            "spool",
            arena_printf(arena, "%" PRIu64 " clicks were lost since this machine started", lost),
            "raise `spool_size` or free the disk, so that the next outage fits.");
}

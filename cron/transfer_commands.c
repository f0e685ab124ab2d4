#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "store/owners.h"
#include "stream.h"
#include "transfer/export.h"
#include "transfer/import.h"

enum {
    BAR_WIDTH = 30
};

static void erase_bar(bool *has_bar)
{
    if (*has_bar)
        fputs("\r\033[K", stderr);
    *has_bar = false;
}

static void draw_bar(void *has_bar, double share, const struct import_totals *totals)
{
    char bar[BAR_WIDTH + 1] = { 0 };

    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    fflush(stdout);
    fprintf(stderr, "\r[%-*s] %3d%%  %" PRId64 " rows", BAR_WIDTH, bar, (int)(share * 100),
            totals->added + totals->present + totals->refused);
    *(bool *)has_bar = true;
}

static void print_notice(void *has_bar, const struct import_notice *notice)
{
    erase_bar(has_bar);
    if (notice->long_url)
        printf("%s\t%s\n", notice->short_url ? notice->short_url : "(new)", notice->long_url);
    if (!notice->message)
        return;

    struct arena arena = { 0 };
    char *text = arena_printf(&arena, "line %" PRId64 "%s: %s: %s", notice->line,
                              notice->name ? arena_printf(&arena, " (%.255s)", notice->name) : "",
                              notice->is_refused ? "refused" : "note", notice->message);
    /* It quotes the file, which must not steer the terminal. */
    for (char *c = text; *c; c++)
        if (char_is_control(*c))
            *c = '?';
    fprintf(stderr, "%s\n", text);
    arena_free(&arena);
}

static const struct err *ask_to_go_on(struct arena *arena)
{
    /* Standard input may have been the file. */
    FILE *terminal = stream_keep(arena, isatty(STDIN_FILENO) ? fdopen(dup(STDIN_FILENO), "r")
                                                             : fopen("/dev/tty", "re"));
    char answer[16];

    if (!terminal || !isatty(STDERR_FILENO))
        return err_new(arena, ERR_INVALID, "Nothing was imported. Add --yes to go on.");
    fputs("Import it all the same? [y/N] ", stderr);
    if (!fgets(answer, sizeof answer, terminal) || rpmatch(answer) != 1)
        return err_new(arena, ERR_INVALID, "Nothing was imported.");
    return NULL;
}

static const struct err *run_import(const struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    const struct import_options options = {
        .owner = command_option(invocation, "owner"),
        .encoding = command_option(invocation, "encoding"),
        .dates = command_option(invocation, "dates"),
        .is_dry = command_option(invocation, "dry-run") != NULL,
    };
    struct import import;
    FILE *file;

    TRY(stream_open(arena, invocation->operands.items[0], &file));
    TRY(import_open(invocation->session, file, &options, &import));
    if (import.caution)
        fprintf(stderr, "%s\n", import.caution);
    if (import.caution && !options.is_dry && !command_option(invocation, "yes"))
        TRY(ask_to_go_on(arena));

    bool has_bar = false;
    const struct import_listener listener = { print_notice, isatty(STDERR_FILENO) ? draw_bar : NULL,
                                              &has_bar };
    const struct err *err = import_run(&import, &listener);
    erase_bar(&has_bar);
    if (err)
        return err_new(arena, err->kind,
                       "%s\nThe import stopped after %" PRId64
                       " new links. Run it again to finish.",
                       err->message, import.totals.added);
    fflush(stdout);
    if (import.totals.refused)
        return err_new(arena, ERR_INVALID, "%s", import_summary(&import));
    fprintf(stderr, "%s\n", import_summary(&import));
    return NULL;
}

static const struct err *write_out(void *arena, const char *bytes, size_t length)
{
    if (fwrite(bytes, 1, length, stdout) != length || fflush(stdout) != 0)
        return err_system(arena, "write", "the export");
    return NULL;
}

static const struct err *run_export(const struct invocation *invocation)
{
    const struct export_sink sink = { write_out, invocation->session->arena };
    const char *name = command_option(invocation, "owner");
    const struct export_format *format;
    struct owner owner = { 0 };

    TRY(export_format_named(invocation->arena, command_option(invocation, "format"), &format));
    if (name)
        TRY(owners_by_name(invocation->session, name, &owner));
    return export_run(invocation->session, format, owner.id, &sink);
}

static const struct command_option import_options[] = {
    { "owner", "NAME", "who gets the links; made if there is no such owner" },
    { "dry-run", NULL, "report what would happen, and write nothing" },
    { "yes", NULL, "go on without asking when links may lose a protection" },
    { "encoding", "NAME", "the file's encoding if it is not UTF-8, such as WINDOWS-1252" },
    { "dates", "ORDER", "day-first or month-first: how to read 01/02/2024" },
    { 0 },
};

static const struct command_option export_options[] = {
    { "format", "FORMAT", "csv (the default), or jsonl for everything" },
    { "owner", "NAME", "only this owner's links" },
    { 0 },
};

const struct command transfer_commands[] = {
    { "import", "FILE", "Import links from another shortener, a spreadsheet or terse", run_import,
      import_options, 0 },
    { "export", NULL, "Write every link to standard output", run_export, export_options, 0 },
    { 0 },
};

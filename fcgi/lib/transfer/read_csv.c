#include <csv.h>
#include <inttypes.h>
#include <string.h>

#include "base/timestamp.h"
#include "transfer/backslashes.h"
#include "transfer/cells.h"
#include "transfer/reader.h"

enum {
    HEADER_LINES_MAX = 100,
    ROW_KIB_MAX = 1024,
    LINE_MIB_MAX = 64,
    NEVER_IN_UTF8 = 0xFF
};

struct csv_reader {
    struct reader reader;
    struct csv_parser parser;
    struct texts header;
    struct columns columns;
    struct input_place first_row;
    bool has_escapes;
};

struct row {
    struct arena *arena;
    struct texts cells;
    int64_t line;
    const struct err *fault;
    bool has_text, is_whole, has_escapes;
};

static void on_cell(void *bytes, size_t length, void *context)
{
    struct row *row = context;

    if (row->has_escapes)
        backslashes_reveal(bytes, length);
    /* Fixed-width exports pad with NULs. */
    while (length && ((const char *)bytes)[length - 1] == '\0')
        length--;
    const char *cell = length ? arena_strndup(row->arena, bytes, length) : "";

    if (length && !text_is_utf8(cell, length)) {
        row->fault = err_new(row->arena, ERR_INVALID,
                             "Column %zu holds a NUL or other bytes that are not text.",
                             row->cells.count + 1);
        cell = "";
    }
    row->has_text |= cell[strspn(cell, " \t")] != '\0';
    texts_add(row->arena, &row->cells, cell);
}

static void on_row_end(int terminator, void *context)
{
    (void)terminator;
    ((struct row *)context)->is_whole = true;
}

static bool parse_line(struct csv_reader *csv, struct row *row, unsigned char options)
{
    struct input *input = csv->reader.input;

    if (csv->has_escapes)
        row->has_escapes |= backslashes_hide(input);
    csv_set_opts(&csv->parser, CSV_REPALL_NL | options);
    return csv_parse(&csv->parser, input->text, input->length, on_cell, on_row_end, row) ==
           input->length;
}

static void drop_row(struct csv_reader *csv)
{
    csv_set_opts(&csv->parser, 0);
    csv_fini(&csv->parser, NULL, NULL, NULL);
}

/* Database clients write tabs and no quoting, so there a title may start with a quote. Only in the
 * last cell could that quote still open a text that goes on to the next line. */
static bool is_unquoted_row(struct csv_reader *csv)
{
    const char *last_cell = csv->reader.input->text;
    size_t cells = 1;

    for (const char *tab; (tab = strchr(last_cell, '\t')); cells++)
        last_cell = tab + 1;
    return csv_get_delim(&csv->parser) == '\t' && cells == csv->columns.count && *last_cell != '"';
}

/* A stray quote within one line is text, as in a spreadsheet. A row that goes on to another line
 * must be quoted properly, or a quote left open would swallow the rows after it. */
static bool read_row(struct csv_reader *csv, struct arena *arena, struct row *row)
{
    struct input *input = csv->reader.input;
    int64_t most = input->place.offset + ROW_KIB_MAX * 1024;

    if (!input_next(input))
        return false;
    struct input_place second_line = input->place;
    *row = (struct row){ .arena = arena, .line = input->place.line };
    if (input->place.offset > most) {
        row->fault = err_new(arena, ERR_INVALID, "The row is longer than %d KiB.", ROW_KIB_MAX);
        return true;
    }
    /* MySQL quotes every text or none. */
    bool is_bare = csv->has_escapes && csv_get_delim(&csv->parser) == '\t' && *input->text != '"';
    csv_set_quote(&csv->parser, is_bare ? NEVER_IN_UTF8 : '"');
    bool is_sound = parse_line(csv, row, 0);
    if (!row->is_whole && !csv->has_escapes && is_unquoted_row(csv)) {
        drop_row(csv);
        *row = (struct row){ .arena = arena, .line = row->line };
        csv_set_quote(&csv->parser, NEVER_IN_UTF8);
        is_sound = parse_line(csv, row, 0);
    }
    while (is_sound && !row->is_whole)
        is_sound =
            input_next(input) && input->place.offset <= most && parse_line(csv, row, CSV_STRICT);
    if (!is_sound) {
        drop_row(csv);
        input_seek(input, second_line);
        row->fault =
            err_new(arena, ERR_INVALID,
                    "A quote is opened and not closed. Within quotes, write a quote twice.");
    }
    return true;
}

static bool repeats_header(const struct csv_reader *csv, struct texts cells)
{
    for (size_t i = 0; i < cells.count && i < csv->header.count; i++)
        if (strcmp(cells.items[i], csv->header.items[i]) != 0)
            return false;
    return cells.count == csv->header.count;
}

/* Also the fence that closes a table pasted from Markdown. */
static bool is_filler(const struct csv_reader *csv, const struct row *row)
{
    return !row->has_text || repeats_header(csv, row->cells) ||
           (row->cells.count == 1 && text_equals(row->cells.items[0], "```"));
}

static const struct err *check_width(struct csv_reader *csv, const struct row *row)
{
    size_t width = csv->columns.count;

    if (row->cells.count > width)
        return err_new(row->arena, ERR_INVALID,
                       "The row has too many fields: %zu, not %zu. Put quotes around a value that "
                       "holds the separator.",
                       row->cells.count, width);
    if (csv->reader.source->traits & SOURCE_IS_HANDMADE)
        return NULL;
    for (size_t i = row->cells.count; i < width; i++)
        if (csv->columns.fields[i] != FIELD_IGNORED)
            return err_new(row->arena, ERR_INVALID,
                           "The row has too few fields: %zu, not %zu. Is the file cut short?",
                           row->cells.count, width);
    return NULL;
}

static bool next_record(struct reader *reader, struct arena *arena, struct record *out)
{
    struct csv_reader *csv = (struct csv_reader *)reader;
    struct arena mark = *arena;
    struct row row;

    do {
        arena_rewind(arena, mark);
        if (!read_row(csv, arena, &row))
            return false;
    } while (!row.fault && is_filler(csv, &row));

    *out = (struct record){ .line = row.line };
    if (row.has_escapes)
        out->note = "Its backslashes are read as MySQL's escapes.";
    out->fault = row.fault ? row.fault : check_width(csv, &row);
    for (size_t i = 0; !out->fault && i < row.cells.count; i++)
        out->cells[csv->columns.fields[i]] = row.cells.items[i];
    return true;
}

static void rewind_rows(struct reader *reader)
{
    input_seek(reader->input, ((struct csv_reader *)reader)->first_row);
}

static bool is_url(const char *text)
{
    return strstr(text, "://") != NULL;
}

static bool holds_url(struct texts cells)
{
    for (size_t i = 0; i < cells.count; i++)
        if (is_url(cells.items[i]))
            return true;
    return false;
}

/* The header of a file that starts without one, if its first row leaves no doubt. */
static struct texts implied_header(struct arena *arena, struct texts cells, const char *line)
{
    if (cells.count == 6 && is_url(cells.items[1]) &&
        (timestamp_parse(cells.items[3], &(moment){ 0 }) == TIMESTAMP_LOCAL ||
         text_equals(cells.items[3], "0000-00-00 00:00:00")))
        return text_split(arena, "keyword url title timestamp ip clicks", " ");
    if (cells.count == 1 && is_url(cells.items[0]) && !strpbrk(line, ",;|\t "))
        return text_split(arena, "url", " ");
    return (struct texts){ 0 };
}

/* Of the rows above the first URL, read with each separator, the header is the one that names the
 * most known columns. */
static const struct err *find_header(struct csv_reader *csv, struct arena *arena)
{
    struct input *input = csv->reader.input;
    const struct err *doubt = NULL;
    unsigned char best_separator = ',';

    csv->header = (struct texts){ 0 };
    csv->columns = (struct columns){ 0 };
    for (const char *separator = ",;\t|"; *separator; separator++) {
        struct row row;

        csv_set_delim(&csv->parser, (unsigned char)*separator);
        input_seek(input, (struct input_place){ 0 });
        for (bool is_first = true; input->place.line < HEADER_LINES_MAX;
             is_first &= !row.has_text) {
            struct input_place start = input->place;
            struct columns columns;

            if (!read_row(csv, arena, &row))
                break;
            bool is_data = holds_url(row.cells);
            if (is_data && csv->columns.known > 1)
                break;
            if (row.fault || (is_data && !is_first))
                continue;
            struct texts names =
                is_data ? implied_header(arena, row.cells, input->text) : row.cells;
            const struct err *rivalry = columns_recognise(arena, NULL, names, &columns);
            if (columns.known <= csv->columns.known)
                continue;
            csv->header = names;
            csv->columns = columns;
            csv->first_row = is_data ? start : input->place;
            best_separator = (unsigned char)*separator;
            doubt = rivalry;
        }
    }
    csv_set_delim(&csv->parser, best_separator);
    csv->reader.decimal_mark = best_separator == ';' ? ',' : '.';
    return doubt;
}

/* Only a table of YOURLS is likely to come from MySQL. */
static const struct err *find_dialect(struct csv_reader *csv, struct arena *arena)
{
    csv->has_escapes = backslashes_are_escapes(csv->reader.input);
    const struct err *doubt = find_header(csv, arena);

    if (!csv->has_escapes)
        return doubt;
    for (size_t i = 0; i < csv->header.count; i++)
        if (cells_is_one_of(csv->header.items[i], "keyword"))
            return doubt;
    csv->has_escapes = false;
    return find_header(csv, arena);
}

static bool is_sql_dump(struct input *input)
{
    input_seek(input, (struct input_place){ 0 });
    while (input->place.line < HEADER_LINES_MAX && input_next(input))
        if (text_starts_with(input->text, "CREATE TABLE `") ||
            text_starts_with(input->text, "INSERT INTO `"))
            return true;
    return false;
}

static const struct err *no_header(struct arena *arena, struct input *input)
{
    input_seek(input, (struct input_place){ 0 });
    if (!input_next(input))
        return err_new(arena, ERR_INVALID, "The file is empty.");
    if (memchr(input->text, '\0', input->length))
        return err_new(arena, ERR_INVALID,
                       "The file holds NUL bytes. If it is text, name its encoding with "
                       "--encoding, such as UTF-16LE.");
    return err_new(arena, ERR_INVALID,
                   "No header names a destination column. Start the file with a line such as "
                   "\"url,code,title\". From a database, export only the table of links, with its "
                   "column names in the first row.");
}

/* With tabs for separators, libcsv's own idea of a space would swallow empty cells. */
static int is_space(unsigned char c)
{
    return c == ' ';
}

static void free_parser(void *parser)
{
    csv_free(parser);
}

const struct err *reader_open_csv(struct arena *arena, struct input *input, struct reader **out)
{
    struct csv_reader *csv = ARENA_NEW(arena, struct csv_reader, 1);

    if (input->longest_line > LINE_MIB_MAX << 20)
        return err_new(arena, ERR_TOO_LARGE, "A line is longer than %d MiB.", LINE_MIB_MAX);
    if (is_sql_dump(input))
        return err_new(
            arena, ERR_INVALID,
            "The file is an SQL dump. Export the table of links as CSV or JSON instead.");
    csv->reader = (struct reader){ .input = input, .next = next_record, .rewind = rewind_rows };
    csv_init(&csv->parser, 0);
    arena_defer(arena, free_parser, &csv->parser);
    csv_set_space_func(&csv->parser, is_space);
    csv_set_blk_size(&csv->parser, 16 * 1024);

    TRY(find_dialect(csv, arena));
    if (!csv->columns.known)
        return no_header(arena, input);
    csv->reader.source = csv->columns.source;
    csv->reader.ignored = csv->columns.ignored;
    *out = &csv->reader;
    rewind_rows(*out);
    return NULL;
}

#include "domain_list.h"

#include <csv.h>
#include <inttypes.h>
#include <string.h>

#include "base/address.h"
#include "base/log.h"
#include "core/host.h"

#define BLANKS " \t"
#define SEPARATORS BLANKS ",;|\"'"

enum {
    REPORTS_MAX = 10
};

static void skip(struct domain_list *list, const char *why)
{
    if (++list->skipped <= REPORTS_MAX)
        log_line("%s:%" PRId64 ": skipped: %s", list->name, list->line_number, why);
}

/* Keeps the start of a long line, which is where a URL has its host. */
static const struct err *read_line(struct domain_list *list, bool *ended)
{
    size_t length = 0;
    int c;

    while ((c = getc_unlocked(list->file)) != EOF && c != '\n' && c != '\r') {
        if (c == '\0')
            return err_new(list->arena, ERR_INVALID,
                           "%s is not plain text. Unpack it, or save it as UTF-8.", list->name);
        if (length < sizeof list->line - 1)
            list->line[length++] = (char)c;
    }
    if (c == '\r' && (c = getc_unlocked(list->file)) != '\n')
        ungetc(c, list->file);
    if (ferror_unlocked(list->file))
        return err_system(list->arena, "read", list->name);
    list->line[length] = '\0';
    list->line_number++;
    *ended = c == EOF && length == 0;
    return NULL;
}

static char *without_comment(char *line)
{
    line += strspn(line, BLANKS "\"");
    /* example.com##.advert hides part of a page, and says nothing against the domain. */
    char *hash = strchrnul(line, '#');
    bool is_page_rule = *hash && hash[1] && strchr("#@?$", hash[1]) &&
                        strcspn(line, BLANKS "/") > (size_t)(hash - line);
    bool is_comment = *line == '!' || text_starts_with(line, "//") ||
                      (*line == ';' && line[strspn(line, ";")] == ' ');

    *(is_comment || is_page_rule ? line : hash) = '\0';
    return line;
}

static const char *read_domain(struct domain_list *list, const char *field)
{
    const char *domain;
    const struct err *err = host_parse_listed(list->arena, field, &domain);

    if (err) {
        skip(list, err->message);
        return NULL;
    }
    return domain;
}

/* The names by which a hosts file keeps its own machine working. */
static bool is_own_name(const char *name)
{
    struct in6_addr address;

    return !strchr(name, '.') || strcasecmp(name, "localhost.localdomain") == 0 ||
           text_ends_with(name, ".localdomain4") || text_ends_with(name, ".localdomain6") ||
           address_parse(name, &address);
}

static const char *next_hosts_name(struct domain_list *list)
{
    const char *name = strtok_r(NULL, BLANKS, &list->more_names);

    if (!name)
        list->more_names = NULL;
    return name && !is_own_name(name) ? read_domain(list, name) : NULL;
}

/* A blocking hosts file sends names to 0.0.0.0, loopback or a private server. */
static bool is_hosts_line(struct arena *arena, const char *line)
{
    const char *after = line + strcspn(line, BLANKS);
    struct in6_addr address;

    return after[strspn(after, BLANKS)] &&
           address_parse(arena_strndup(arena, line, strcspn(line, BLANKS "%")), &address) &&
           address_is_private(&address);
}

static const char *read_rule(struct domain_list *list, char *rule)
{
    char *end = rule + strcspn(rule, "^/*$");

    if (*end != '^' || end[1 + strspn(end + 1, BLANKS)]) {
        skip(list, "the rule is not for a whole domain");
        return NULL;
    }
    *end = '\0';
    return read_domain(list, rule);
}

/* A row's number or date, which a browser might take for an address: 12345 for 0.0.48.57. */
static bool is_figure(struct arena *arena, const char *field)
{
    struct in6_addr address;

    return !field[strspn(field, "0123456789.-:/")] &&
           !address_parse(arena_strndup(arena, field, strcspn(field, "/")), &address);
}

/* The domain comes first, but for figures. Notes or further columns may follow it. */
static const char *read_entry(struct domain_list *list, char *line)
{
    char *rest;
    const char *other;

    if (text_starts_with(line, "||"))
        return read_rule(list, line + 2);
    if (text_starts_with(line, "@@")) {
        skip(list, "the rule is an exception");
        return NULL;
    }
    if (is_hosts_line(list->arena, line)) {
        list->more_names = line + strcspn(line, BLANKS);
        return NULL;
    }

    const char *first = strtok_r(line, SEPARATORS, &rest);
    while (first && is_figure(list->arena, first))
        if (!(first = strtok_r(NULL, SEPARATORS, &rest)))
            skip(list, "it has only figures");

    const char *domain = first ? read_domain(list, first) : NULL;
    const char *second = domain && !strchr(first, '/') ? strtok_r(NULL, SEPARATORS, &rest) : NULL;

    if (second && !host_parse_domain(list->arena, second, &other) && strchr(other, '.') &&
        strpbrk(other, "abcdefghijklmnopqrstuvwxyz") && strcmp(other, domain) != 0)
        skip(list, arena_printf(list->arena, "%s needs a line of its own", other));
    return domain;
}

struct row {
    struct arena *arena;
    struct texts cells;
};

static void add_cell(void *bytes, size_t length, void *context)
{
    struct row *row = context;

    texts_add(row->arena, &row->cells, length ? arena_strndup(row->arena, bytes, length) : "");
}

static struct texts cells_of(struct arena *arena, const char *line, char separator)
{
    struct row row = { .arena = arena };
    struct csv_parser parser;

    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_parse(&parser, line, strlen(line), add_cell, NULL, &row);
    csv_fini(&parser, add_cell, NULL, &row);
    csv_free(&parser);
    return row.cells;
}

/* Takes a table's heading, which says where its domains are. */
static bool read_heading(struct domain_list *list, const char *line)
{
    static const char *const names[] = { "domain", "host", "hostname", "url" };
    char separator = line[strcspn(line, ",;\t")];
    struct texts cells = cells_of(list->arena, line, separator);

    for (size_t i = 0; separator && i < cells.count; i++)
        for (size_t j = 0; j < COUNT(names); j++)
            if (strcasecmp(cells.items[i], names[j]) == 0) {
                list->separator = separator;
                list->column = i;
                return true;
            }
    return false;
}

static const char *read_domain_of_line(struct domain_list *list)
{
    char *line = list->line + text_mark_length(list->line);
    bool may_be_row = !strchr("#!/", line[strspn(line, BLANKS)]);

    if (may_be_row && !list->separator && list->domains == 0 && read_heading(list, line))
        return NULL;
    if (may_be_row && list->column > 0) {
        struct texts cells = cells_of(list->arena, line, list->separator);

        if (cells.count > list->column)
            line = arena_strdup(list->arena, cells.items[list->column]);
    }
    return read_entry(list, without_comment(line));
}

const struct err *domain_list_next(void *context, const char **domain)
{
    struct domain_list *list = context;
    struct arena mark = *list->arena;
    bool ended = false;

    for (*domain = NULL; !*domain && !ended;) {
        arena_rewind(list->arena, mark);
        if (list->more_names) {
            *domain = next_hosts_name(list);
        } else {
            TRY(read_line(list, &ended));
            *domain = read_domain_of_line(list);
        }
    }
    if (*domain)
        list->domains++;
    else if (list->domains == 0)
        return err_new(list->arena, ERR_INVALID,
                       "%s names no domain. Each line must begin with a domain or a URL.",
                       list->name);
    return NULL;
}

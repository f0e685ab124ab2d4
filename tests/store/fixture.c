#include "fixture.h"

#include <ftw.h>
#include <libpq-fe.h>
#include <stdio.h>
#include <stdlib.h>

#include "store/citus.h"
#include "store/lookup.h"
#include "store/owners.h"
#include "store/schema.h"

struct arena *arena;
struct host *here;
struct session *session;
struct owner ann;

static PGconn *inspector;
static char *folder;
static unsigned host_count;
static uint64_t seed;

const char *message_of(const struct err *err)
{
    return err ? err->message : "no error";
}

const char *kind_of(const struct err *err)
{
    return err ? err_table[err->kind].name : "no error";
}

const char *sql(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    PGresult *result = PQexec(inspector, arena_vprintf(arena, format, args));
    va_end(args);

    const char *value = arena_strdup(arena, PQntuples(result) > 0 ? PQgetvalue(result, 0, 0) : "");
    PQclear(result);
    assert_string_equal(PQerrorMessage(inspector), "");
    return value;
}

int64_t sql_number(const char *query)
{
    return strtoll(sql("%s", query), NULL, 10);
}

static void close_host(void *host)
{
    session_close(&((struct host *)host)->session);
}

struct host *open_host(const char *settings)
{
    struct host *host = ARENA_NEW(arena, struct host, 1);
    const char *name = arena_printf(arena, "%s/host%u", folder, ++host_count);
    const char *path = arena_printf(arena, "%s.conf", name);
    FILE *file = fopen(path, "we");

    assert_non_null(file);
    fprintf(file, "database = \"%s\"\nbase_url = \"https://sho.rt\"\nstate_dir = \"%s\"\n%s\n",
            getenv("TERSE_TEST_DATABASE"), name, settings);
    assert_int_equal(fclose(file), 0);
    assert_ok(config_load(arena, path, &host->config));
    host->session = session_open(store_open(arena, &host->config, STORE_WEB), arena, 0);
    arena_defer(arena, close_host, host);
    return host;
}

int fixture_set_up(void **state)
{
    static struct arena memory;
    const char *database = getenv("TERSE_TEST_DATABASE");
    int64_t found = 0;

    (void)state;
    assert_non_null(database);
    arena = &memory;
    seed = 1;
    folder = mkdtemp(arena_strdup(arena, "/tmp/terse-store-XXXXXX"));
    inspector = PQconnectdb(database);
    sql("SET client_min_messages = error; DROP OWNED BY current_user");

    here = open_host("create_limit = 0");
    session = &here->session;
    assert_ok(schema_migrate(session, &found));
    if (text_equals(getenv("TERSE_TEST_INIT_ARGS"), "--citus"))
        assert_ok(citus_distribute(session));
    ann = make_owner("ann", false);
    return 0;
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place)
{
    (void)file;
    (void)type;
    (void)place;
    return remove(path);
}

int fixture_tear_down(void **state)
{
    int failed = nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);

    (void)state;
    arena_free(arena);
    PQfinish(inspector);
    return failed;
}

struct owner make_owner(const char *name, bool admin)
{
    struct owner owner = { 0 };
    const char *key = NULL;

    assert_ok(owners_add(session, name, admin, &key));
    assert_ok(owners_by_key(session, key, &owner));
    return owner;
}

const struct err *try_create(struct draft draft, struct link *out)
{
    struct creation made = { 0 };

    if (!draft.long_url)
        draft.long_url = DESTINATION;
    TRY(create_link(session, &(struct creator){ .owner = &ann }, &draft, &made));
    if (out)
        *out = made.link;
    return NULL;
}

struct link create(struct draft draft)
{
    struct link link = { 0 };

    assert_ok(try_create(draft, &link));
    return link;
}

static const char *visit_as(struct host *host, const char *code, bool may_wait)
{
    struct session visitor = session_open(host->session.store, arena, 0);
    struct link link;

    visitor.may_wait = may_wait;
    const struct err *err = lookup_link(&visitor, code, &link);
    session_close(&visitor);
    if (!err)
        err = link_check_open(&link, host->session.now);
    return err ? kind_of(err) : link.long_url;
}

const char *visit(struct host *host, const char *code)
{
    return visit_as(host, code, true);
}

const char *visit_cached(struct host *host, const char *code)
{
    return visit_as(host, code, false);
}

struct click click_on(const struct link *link, moment at)
{
    return (struct click){
        .at = at,
        .link_id = link->id,
        .owner_id = link->owner_id,
        .fold = link->fold,
        .referrer = "",
    };
}

uint32_t seeded(uint32_t bound)
{
    seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(seed >> 33) % bound;
}

#include "store/country.h"

#include <ctype.h>
#include <errno.h>
#include <maxminddb.h>
#include <string.h>

#include "base/log.h"

struct countries {
    MMDB_s database;
};

static void close_database(void *database)
{
    MMDB_close(database);
}

struct countries *country_open(struct arena *arena, const char *path)
{
    if (text_is_empty(path))
        return NULL;

    struct countries *countries = ARENA_NEW(arena, struct countries, 1);
    int status = MMDB_open(path, MMDB_MODE_MMAP, &countries->database);
    if (status != MMDB_SUCCESS) {
        log_line("cannot read country_database %s: %s", path,
                 status == MMDB_FILE_OPEN_ERROR ? strerror(errno) : MMDB_strerror(status));
        return NULL;
    }
    arena_defer(arena, close_database, &countries->database);
    return countries;
}

static MMDB_lookup_result_s look_up(const MMDB_s *database, const struct in6_addr *address)
{
    struct sockaddr_in6 ipv6 = { .sin6_family = AF_INET6, .sin6_addr = *address };
    struct sockaddr_in ipv4 = { .sin_family = AF_INET, .sin_addr.s_addr = address->s6_addr32[3] };
    int status;

    /* Not every database files its IPv4 addresses under their mapped form as well. */
    MMDB_lookup_result_s result = MMDB_lookup_sockaddr(
        database,
        IN6_IS_ADDR_V4MAPPED(address) ? (struct sockaddr *)&ipv4 : (struct sockaddr *)&ipv6,
        &status);
    result.found_entry &= status == MMDB_SUCCESS;
    return result;
}

void country_of(const struct countries *countries, const struct in6_addr *address,
                char code[static 3])
{
    /* Where MaxMind and DB-IP keep the code, and where IPinfo and others do. */
    static const char *const paths[][3] = { { "country", "iso_code" }, { "country_code" } };

    *code = '\0';
    if (!countries)
        return;

    MMDB_lookup_result_s result = look_up(&countries->database, address);
    for (size_t i = 0; result.found_entry && i < COUNT(paths); i++) {
        MMDB_entry_data_s data;

        if (MMDB_aget_value(&result.entry, &data, paths[i]) == MMDB_SUCCESS && data.has_data &&
            data.type == MMDB_DATA_TYPE_UTF8_STRING && data.data_size == 2 &&
            isupper((unsigned char)data.utf8_string[0]) &&
            isupper((unsigned char)data.utf8_string[1])) {
            memcpy(code, data.utf8_string, 2);
            code[2] = '\0';
            return;
        }
    }
}

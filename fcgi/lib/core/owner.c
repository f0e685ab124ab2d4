#include "core/owner.h"

#include <sodium.h>
#include <string.h>

#include "base/text.h"

enum {
    NAME_MAX_CHARACTERS = 100,
    KEY_RANDOM_BYTES = 30,
    KEY_MIN = 32,
    KEY_MAX = 200
};

const struct err *owner_check_name(struct arena *arena, const char *name)
{
    if (!text_is_utf8(name, strlen(name)) || text_has_control(name) || !*text_trim(arena, name) ||
        text_characters(name) > NAME_MAX_CHARACTERS)
        return err_new(arena, ERR_INVALID,
                       "An owner's name must be one line of 1 to %d characters.",
                       NAME_MAX_CHARACTERS);
    return NULL;
}

char *owner_new_key(struct arena *arena)
{
    enum {
        VARIANT = sodium_base64_VARIANT_URLSAFE_NO_PADDING
    };
    size_t size = sodium_base64_encoded_len(KEY_RANDOM_BYTES, VARIANT);
    char *key = arena_alloc(arena, size);
    uint8_t random[KEY_RANDOM_BYTES];

    /* With a leading dash it would look like an option to a command. */
    do {
        randombytes_buf(random, sizeof random);
        sodium_bin2base64(key, size, random, sizeof random, VARIANT);
    } while (*key == '-');
    return key;
}

bool owner_key_is_well_formed(const char *key)
{
    size_t length = strspn(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");

    return !key[length] && length >= KEY_MIN && length <= KEY_MAX;
}

void owner_hash_key(const char *key, uint8_t hash[static KEY_HASH_SIZE])
{
    crypto_hash_sha256(hash, (const uint8_t *)key, strlen(key));
}

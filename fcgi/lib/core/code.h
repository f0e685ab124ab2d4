/* The part of a short link after the slash. */
#pragma once

#include <stdint.h>

#include "base/err.h"

enum {
    CODE_KEY_SIZE = 16,
    CODE_GENERATED_LENGTH = 7,
    CODE_MAX = 255
};

/* 62^7 - 36^7: the strings of 7 base62 characters that have a capital letter. */
#define CODE_SPACE INT64_C(3443250442112)

/* The values are stored, in links.kind. */
enum code_kind {
    CODE_GENERATED = 'g', /* opens only as spelled */
    CODE_ALIAS = 'a',     /* opens in any case */
    CODE_IMPORTED = 'i',  /* opens in any case unless another code has the same letters */
};

/* A keyed one-to-one map of 0..size-1 onto itself. */
uint64_t code_permute(const uint8_t key[static CODE_KEY_SIZE], uint64_t size, uint64_t number);

/* The code of an id in 0..CODE_SPACE-1. */
char *code_generate(struct arena *arena, const uint8_t key[static CODE_KEY_SIZE], int64_t id);

bool code_looks_generated(const char *code);

/* Checks an alias, and gives it as it is stored and shown. */
const struct err *code_from_alias(struct arena *arena, const char *alias, const char **code);

/* Whether any link could have this code: 1 to 255 bytes of UTF-8, no control characters. */
bool code_is_possible(const char *bytes, size_t length);

/* Checks a code from another shortener: possible, and hidden by no route or web server. */
const struct err *code_check_imported(struct arena *arena, const char *code);

/* The length without a final slash or sentence punctuation; at least 1. */
size_t code_stem_length(const char *code);

/* The stem in lower case. All codes that one request might mean share it, so it leads every
 * table's key and names the cache's entries. */
char *code_fold(struct arena *arena, const char *code);

char *code_short_url(struct arena *arena, const char *base_url, const char *code);

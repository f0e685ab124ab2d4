/* The backslash escapes that MySQL's tools write in place of CSV's quoting. */
#pragma once

#include "transfer/input.h"

/* Whether the file has such escapes, and no backslash that cannot be one. */
bool backslashes_are_escapes(struct input *input);

/* Turns the escapes of the input's line into bytes that mean nothing to a CSV parser. False if it
 * had none. \N stays, to be taken for an empty cell. */
bool backslashes_hide(struct input *input);

/* Turns those bytes into the characters that they stand for. */
void backslashes_reveal(char *cell, size_t length);

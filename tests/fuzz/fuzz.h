/* A target defines fuzz_one, and states what must hold with assert. */
#pragma once

#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "base/buf.h"
#include "base/text.h"

/* The bytes have a NUL after them, and may hold more. */
void fuzz_one(struct arena *arena, const char *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

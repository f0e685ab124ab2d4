#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };

    fuzz_one(&arena, arena_strndup(&arena, (const char *)data, size), size);
    arena_free(&arena);
    return 0;
}

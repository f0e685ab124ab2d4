#include "base/json.h"
#include "fuzz.h"
#include "handlers/link_json.h"

void fuzz_one(struct arena *arena, const char *bytes, size_t length)
{
    json_object *object;
    struct draft draft;

    if (json_parse_object(arena, bytes, length, &object) || draft_from_json(arena, object, &draft))
        return;
    /* The database takes nothing else. */
    assert(!draft.title || text_is_utf8(draft.title, strlen(draft.title)));
}

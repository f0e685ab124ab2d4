#include "transfer/family.h"

#include <ctype.h>
#include <string.h>

/* Puts the link in the array's next place, and does not count it yet. */
static void place(struct arena *arena, struct links *members, const struct link *link)
{
    size_t size = members->count * sizeof *link;

    if ((members->count & (members->count - 1)) == 0)
        members->items = arena_grow(arena, members->items, size, size ? 2 * size : sizeof *link);
    members->items[members->count] = *link;
}

void family_add_stored(struct arena *arena, struct family *family, const struct link *link,
                       const char *spelling)
{
    place(arena, &family->members, link);
    family->strangers = ++family->members.count;
    family->has_alias_slot |= !*spelling;
    family->was_stored = true;
}

static bool lacks_protection(const struct link *stored, const struct link *link)
{
    return (link->has_password && !stored->has_password) ||
           (link->max_clicks && !stored->max_clicks) || (link->expires_at && !stored->expires_at) ||
           (link->starts_at && !stored->starts_at) ||
           ((link->disabled || link->blocked) && !stored->disabled && !stored->blocked);
}

/* Why the stored link is not the one that the file has under its code, or NULL. */
static const char *difference(const struct link *stored, const struct link *link, moment now)
{
    bool has_ended = !link->long_url || link->used_up_at || link_state(link, now) == LINK_EXPIRED;

    if (!stored->long_url)
        return has_ended ? NULL
                         : "The code was deleted here, or has expired. `terse release` frees it.";
    if (stored->owner_id != link->owner_id)
        return "The code is taken by another owner's link.";
    if (!text_equals(stored->long_url, link->long_url))
        return "The code is taken by a link to another destination.";
    if (lacks_protection(stored, link))
        return "The link is here already, but without this row's password, limit, times or ban.";
    return NULL;
}

void family_check_present(const struct family *family, struct entry *entry)
{
    for (size_t i = 0; i < family->members.count; i++) {
        const struct link *stored = &family->members.items[i];

        if (strcmp(stored->code, entry->link.code) != 0)
            continue;
        entry->message = difference(stored, &entry->link, clock_now());
        entry->outcome = entry->message ? OUTCOME_REFUSED : OUTCOME_PRESENT;
    }
}

static const char *upper(struct arena *arena, const char *text)
{
    char *raised = arena_strdup(arena, text);

    for (char *c = raised; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return raised;
}

/* Tries the ways a visitor may spell a member, with and without the newcomer that stands after
 * them. Gives a text that opens another owner's link, or a deleted one, only without it. */
static const char *spelling_taken(struct arena *arena, struct links before, size_t strangers,
                                  const struct link **victim)
{
    const struct link *link = &before.items[before.count];
    struct links after = { before.items, before.count + 1 };
    const char *ending = link->code + code_stem_length(link->code);
    const char *lower = text_lower(arena, link->code);
    struct texts texts = { 0 };

    texts_add(arena, &texts, link->code);
    texts_add(arena, &texts, lower);
    texts_add(arena, &texts, upper(arena, lower));
    for (size_t i = 0; i < strangers; i++) {
        const struct link *member = &before.items[i];
        int stem = (int)code_stem_length(member->code);

        if (member->owner_id == link->owner_id)
            continue;
        texts_add(arena, &texts, text_lower(arena, member->code));
        texts_add(arena, &texts, upper(arena, member->code));
        texts_add(arena, &texts, arena_printf(arena, "%s/", member->code));
        texts_add(arena, &texts, arena_printf(arena, "%.*s%s", stem, member->code, ending));
    }
    for (size_t i = 0; i < texts.count; i++) {
        const struct link *opened = *victim = link_meant(arena, before, texts.items[i]);

        if (!opened || opened >= before.items + strangers ||
            link_meant(arena, after, texts.items[i]) == opened)
            continue;
        if (opened->owner_id != link->owner_id || (i == 0 && !opened->long_url))
            return texts.items[i];
    }
    return NULL;
}

static bool has_rival(const struct family *family, const struct link *link)
{
    for (size_t i = 0; i < family->strangers; i++)
        if (family->members.items[i].owner_id != link->owner_id ||
            !family->members.items[i].long_url)
            return true;
    return false;
}

void family_admit(struct arena *arena, struct family *family, struct entry *entry, bool are_kin)
{
    const struct link *link = &entry->link;
    const struct link *victim;

    if (family->members.count >= FAMILY_MAX) {
        entry_refuse(entry, arena_printf(arena, "There are %d codes with these letters already.",
                                         FAMILY_MAX));
        return;
    }
    place(arena, &family->members, link);
    const char *taken = has_rival(family, link)
                            ? spelling_taken(arena, family->members, family->strangers, &victim)
                            : NULL;
    if (taken) {
        entry_refuse(entry, arena_printf(arena, "The spelling \"%s\" opens \"%s\", %s.", taken,
                                         victim->code,
                                         victim->long_url ? "another owner's link"
                                                          : "which was deleted or has expired"));
        return;
    }
    family->members.count++;
    if (!are_kin)
        family->strangers = family->members.count;

    /* An alias with these letters would have the spelling '', so the primary key stops one that is
     * being made just now. Once this row is there, creates see it. */
    bool takes_alias_slot = !family->has_alias_slot && link->kind != CODE_GENERATED &&
                            !link->code[code_stem_length(link->code)];
    family->has_alias_slot |= takes_alias_slot;
    entry->spelling = takes_alias_slot ? "" : link->code;
    entry->joins_family = family->was_stored;
    entry->outcome = OUTCOME_NEW;
}

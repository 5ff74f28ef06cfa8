/* Asking the guards whether a change may be made: the author's own, then those of extensions. */
#ifndef SYN_WORLD_GUARDS_H
#define SYN_WORLD_GUARDS_H

#include "world/world.h"

static inline bool syn_is_guarded(const syn_world *world, const syn_author *author) {
    return !author->trusted && (world->guarded || author->guard);
}

static inline syn_status syn_ask_guards(syn_world *world, const syn_write *write) {
    const syn_author *author = write->author;
    if (author->trusted) {
        return SYN_OK;
    }
    SYN_TRY(author->guard ? author->guard(author->self, write) : SYN_OK);
    uint32_t left = syn_origin_is_own(author->origin) ? world->extensions.guarding : 0;
    for (; left; left &= left - 1) {
        const syn_extension *extension = &world->extensions.items[syn_lowest_bit(left)];
        SYN_TRY(extension->guard(extension->self, write));
    }
    return SYN_OK;
}

/** Asks the guards about a change other than a VALUE, if there are any. */
static inline syn_status syn_guard_write(syn_world *world, const syn_author *author,
                                         syn_entry_kind kind, uint32_t entity, syn_pool *pool) {
    if (!syn_is_guarded(world, author)) {
        return SYN_OK;
    }
    syn_lifetime lifetime = syn_slot_lifetime(&world->entities, entity);
    return syn_ask_guards(world, &(syn_write){author, kind, entity, lifetime, pool, NULL});
}

#endif

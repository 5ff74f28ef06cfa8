#include "world/partial.h"

#include "syntity/interest.h"

bool syn_is_partial(const syn_world *world, uint32_t entity) {
    for (uint32_t index = 0; index < world->extensions.count; index++) {
        const syn_extension *extension = &world->extensions.items[index];
        if (extension->type->is_partial && extension->type->is_partial(extension->self, entity)) {
            return true;
        }
    }
    return false;
}

syn_status syn_fail_partial(syn_world *world, uint32_t entity, const char *deed) {
    if (!entity) {
        return syn_fail(world, SYN_ERR_STATE,
                        "this world holds only the part of its space that its interest selects, so "
                        "it cannot be %s whole: export the space, or drop the interest first",
                        deed);
    }
    return syn_fail(world, SYN_ERR_STATE,
                    "%s has children outside this world's view, and a subtree that is held only in "
                    "part cannot be %s: add the subtree to the interest first",
                    syn_describe_entity(world, entity).text, deed);
}

/* The space may have it already, with components and children that have yet to arrive. */
static bool is_unconfirmed_ensure(const syn_world *world, uint32_t slot) {
    return (world->entities.slots[slot].flags & (SYN_FLAG_MADE_BY_SET | SYN_FLAG_FRESH)) &&
           syn_slot_is_derived(&world->entities, slot) &&
           syn_slot_lifetime(&world->entities, slot) != SYN_LIFETIME_LOCAL;
}

syn_status syn_require_whole(syn_world *world, uint32_t root, const char *deed) {
    if (!syn_is_partial(world, 0)) {
        return SYN_OK;
    }
    for (uint32_t slot = root; slot; slot = syn_subtree_next(&world->entities, root, slot)) {
        if (syn_is_partial(world, slot)) {
            return syn_fail_partial(world, slot, deed);
        }
        if (is_unconfirmed_ensure(world, slot)) {
            return syn_fail(world, SYN_ERR_STATE,
                            "%s has just been ensured and may exist outside this world's view, so "
                            "it cannot be %s yet: flush first",
                            syn_describe_entity(world, slot).text, deed);
        }
    }
    return root ? SYN_OK : syn_fail_partial(world, 0, deed);
}

syn_status syn_entity_is_partial(syn_world *world, syn_entity entity, bool *out_partial) {
    SYN_REQUIRE(world, out_partial);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity_or_none(world, entity, &slot));
    *out_partial = syn_is_partial(world, slot);
    return SYN_OK;
}

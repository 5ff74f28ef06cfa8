/* Handles for systems and queries. */
#include "systems/systems.h"

syn_status syn_registry_add(syn_world *world, syn_registry *registry, uint32_t kind, void *item,
                            uint64_t *out_handle) {
    uint32_t index = 0;
    while (index < registry->count &&
           (registry->items[index].item ||
            registry->items[index].stamp - world->ids.first_stamp >= SYN_STAMP_USES)) {
        index++;
    }
    if (index == registry->count &&
        (index == SYN_MAX_ROWS ||
         !SYN_PUSH(*registry, (syn_registry_slot){NULL, world->ids.first_stamp}))) {
        return syn_fail_memory(world);
    }
    registry->items[index].item = item;
    *out_handle = syn_handle(registry->items[index].stamp, kind, index);
    return SYN_OK;
}

void *syn_registry_find(const syn_registry *registry, uint32_t kind, uint64_t handle) {
    uint32_t index = syn_handle_row(handle);
    bool live = syn_handle_kind(handle) == kind && index < registry->count &&
                registry->items[index].stamp == syn_handle_stamp(handle);
    return live ? registry->items[index].item : NULL;
}

void syn_registry_remove(syn_registry *registry, uint64_t handle) {
    syn_registry_slot *slot = &registry->items[syn_handle_row(handle)];
    slot->item = NULL;
    slot->stamp++;
}

syn_status syn_resolve_system(syn_world *world, syn_system system, syn_system_state **out_system) {
    *out_system = syn_registry_find(&syn_systems_of(world)->systems, SYN_KIND_SYSTEM, system);
    if (*out_system) {
        return SYN_OK;
    }
    syn_fail_handle(world, system, SYN_KIND_SYSTEM);
    return SYN_ERR_HANDLE;
}

syn_status syn_resolve_query(syn_world *world, syn_query query, syn_query_state **out_query) {
    *out_query = syn_registry_find(&syn_systems_of(world)->queries, SYN_KIND_QUERY, query);
    if (*out_query) {
        return SYN_OK;
    }
    syn_fail_handle(world, query, SYN_KIND_QUERY);
    return SYN_ERR_HANDLE;
}

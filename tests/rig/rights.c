/* Works out who may read and write what from a server's world alone, by the rules as the manual has
 * them, in the plainest way. */
#include "base/hash.h"
#include "rig/rig.h"
#include "space/state.h"
#include "world/store.h"

static syn_text text_of(syn_ref access, uint32_t key) {
    return syn_blob_text(syn_column_cell(syn_pool_known_column(access.pool, key), access.row).blob);
}

static syn_ref next_access(const syn_world *world, syn_ref component) {
    while (component.pool && component.pool->type_id != SYN_ACCESS) {
        component = syn_next_component(world, component);
    }
    return component;
}

static bool is_inherited(syn_ref access) {
    return strstr(syn_blob_text(syn_ref_name(access)).data, "inherited ") != NULL;
}

static syn_text creator_of(const syn_space *space, uint32_t slot) {
    const syn_session *creator =
        syn_session_of_peer(space, syn_slot_creator(&space->world->entities, slot));
    return syn_blob_text(creator ? creator->user : NULL);
}

syn_text rig_owner(const syn_space *space, uint32_t entity) {
    const syn_world *world = space->world;
    const syn_entities *entities = &world->entities;
    for (uint32_t slot = entity; slot; slot = syn_slot_links(entities, slot).parent) {
        bool is_session = syn_slot_lifetime(entities, slot) == SYN_LIFETIME_SESSION;
        if (is_session && slot == entity) {
            return creator_of(space, slot);
        }
        for (syn_ref access = next_access(world, syn_first_component(world, slot)); access.pool;
             access = next_access(world, syn_next_component(world, access))) {
            syn_text named = is_session && !is_inherited(access)
                                 ? creator_of(space, slot)
                                 : text_of(access, SYN_ACCESS_OWNER);
            if (named.length) {
                return named;
            }
        }
    }
    return syn_text_of("");
}

static bool is_named(const syn_writer *who, syn_text owner) {
    return owner.length > 0 && syn_text_equal(owner, who->user);
}

static bool list_admits(const syn_writer *who, syn_text list, syn_text owner) {
    bool admits = false;
    for (const char *item = list.data; item < list.data + list.length; item += strlen(item) + 1) {
        admits |=
            strcmp(item, "all") == 0 || (strcmp(item, "owner") == 0 && is_named(who, owner)) ||
            (strncmp(item, "group:", 6) == 0 && syn_writer_in_group(who, syn_text_of(item + 6)));
    }
    return admits;
}

bool rig_type_admits(const syn_writer *who, const syn_access_rule *rule, syn_text owner) {
    bool admits = !rule->is_restricted || (rule->has_owner && is_named(who, owner));
    for (uint32_t index = 0; index < rule->group_count; index++) {
        admits |= syn_writer_in_group(who, rule->groups[index]);
    }
    return admits || who->role == SYN_ROLE_ADMIN;
}

bool rig_admits(const syn_space *space, const syn_writer *who, uint32_t entity,
                const syn_pool *pool, uint32_t key) {
    const syn_world *world = space->world;
    bool admits =
        !pool ||
        rig_type_admits(who, key == SYN_ACCESS_READ ? &pool->access.read : &pool->access.write,
                        rig_owner(space, entity));
    for (uint32_t slot = entity; slot; slot = syn_slot_links(&world->entities, slot).parent) {
        for (syn_ref access = next_access(world, syn_first_component(world, slot)); access.pool;
             access = next_access(world, syn_next_component(world, access))) {
            syn_text own = text_of(access, SYN_ACCESS_OWNER);
            admits &= list_admits(who, text_of(access, key),
                                  is_inherited(access) ? own : rig_owner(space, slot));
        }
    }
    return admits || who->role == SYN_ROLE_ADMIN;
}

uint64_t rig_rights_digest(const syn_space *space, uint32_t entity) {
    uint64_t digest = 0;
    for (uint32_t choice = 0; choice < 8; choice++) {
        syn_writer who = {.role = SYN_ROLE_WRITE,
                          .user = syn_text_of(choice & 1 ? "a" : "b"),
                          .groups = choice & 2 ? (syn_text){"red", 3} : syn_text_of("")};
        digest = 2 * digest + rig_admits(space, &who, entity, NULL,
                                         choice & 4 ? SYN_ACCESS_WRITE : SYN_ACCESS_READ);
    }
    return syn_hash_text(rig_owner(space, entity), digest);
}

/* The changes of edit.h that concern entities. Each also works outside an edit, as a single step
 * that publishes itself, which is how an unobserved world avoids the journal. */
#include "world/edit.h"
#include "world/guards.h"
#include "world/store.h"

static syn_status take_slot(syn_world *world, const syn_id *id, uint32_t *out_slot) {
    syn_entities *entities = &world->entities;
    if (syn_entities_reserve(entities, world->ids.first_stamp) &&
        (id || syn_ids_are_ready(&world->ids) || syn_ids_renew(&world->ids, entities))) {
        *out_slot = id ? syn_take_slot_of(&world->ids, entities, *id)
                       : syn_take_new_slot(&world->ids, entities);
        return *out_slot ? SYN_OK : syn_fail_memory(world);
    }
    if (entities->slot_count == SYN_MAX_ROWS) {
        return syn_fail(world, SYN_ERR_LIMIT, "a world holds at most %u entities",
                        SYN_MAX_ROWS - 1);
    }
    return syn_fail_memory(world);
}

static bool is_repeat_wanted(const syn_world *world, const syn_author *author,
                             const syn_entry *entry) {
    return !(entry->flags & SYN_ENTRY_IMPLIED) && syn_is_repeat_wanted(world, author, entry);
}

static syn_status set_name(syn_world *world, const syn_author *author, uint32_t entity,
                           syn_name *name, uint8_t flags) {
    syn_entry entry = {.kind = SYN_ENTRY_NAME, .flags = flags, .entity = entity};
    entry.before.name = syn_slot_name(&world->entities, entity);
    entry.after.name = name;
    if (entry.before.name != name || is_repeat_wanted(world, author, &entry)) {
        SYN_TRY(syn_reserve_entry(world));
        syn_commit_entry(world, author, &entry);
    }
    return SYN_OK;
}

static syn_status set_parent(syn_world *world, const syn_author *author, uint32_t entity,
                             uint32_t parent, uint8_t flags) {
    syn_entry entry = {.kind = SYN_ENTRY_PARENT, .flags = flags, .entity = entity};
    entry.before.parent = syn_slot_links(&world->entities, entity).parent;
    entry.after.parent = parent;
    if (entry.before.parent != parent || is_repeat_wanted(world, author, &entry)) {
        SYN_TRY(syn_reserve_entry(world));
        syn_commit_entry(world, author, &entry);
        if (world->journal.depth == 0) {
            syn_mark_moved(world, entity);
        }
    }
    return SYN_OK;
}

static syn_side maker_of(const syn_world *world, uint32_t entity) {
    return (syn_side){.maker = {syn_slot_lifetime(&world->entities, entity),
                                syn_slot_creator(&world->entities, entity)}};
}

static syn_status check_revival(syn_world *world, const syn_author *author, uint32_t slot,
                                syn_lifetime lifetime) {
    bool was_local = syn_slot_lifetime(&world->entities, slot) == SYN_LIFETIME_LOCAL;
    if (syn_slot_visible(&world->entities, slot)) {
        return syn_fail(world, SYN_ERR_STATE, "%s exists already",
                        syn_describe_entity(world, slot).text);
    }
    /* A shared entity that was decided elsewhere takes the place of a local one with its id. */
    if (was_local != (lifetime == SYN_LIFETIME_LOCAL) && !author->trusted) {
        return syn_fail(world, SYN_ERR_STATE,
                        "%s cannot change between local and shared until its destruction is final",
                        syn_describe_entity(world, slot).text);
    }
    return SYN_OK;
}

syn_status syn_edit_create(syn_world *world, const syn_author *author, const syn_id *id,
                           syn_lifetime lifetime, syn_peer creator, uint32_t *out_slot) {
    syn_entities *entities = &world->entities;
    SYN_TRY(syn_ask_guards(
        world, &(syn_write){.author = author, .kind = SYN_ENTRY_CREATE, .lifetime = lifetime}));
    if (id && !id->high && !id->low) {
        return syn_fail(world, SYN_ERR_VALUE, "an entity's id cannot be all zero");
    }
    if (creator && !syn_ensure_optional(&entities->creators, entities->capacity, sizeof creator)) {
        return syn_fail_memory(world);
    }
    uint32_t slot = id ? syn_entities_find_any(entities, *id) : 0;
    bool is_new = slot == 0;
    if (!is_new) {
        SYN_TRY(check_revival(world, author, slot, lifetime));
        SYN_TRY(set_name(world, author, slot, NULL, SYN_ENTRY_IMPLIED));
    }
    SYN_TRY(syn_reserve_entry(world));
    if (is_new) {
        SYN_TRY(take_slot(world, id, &slot));
        entities->slots[slot].flags = world->journal.depth > 0 ? SYN_FLAG_FRESH : 0;
    }
    syn_entry spare;
    syn_entry *entry = syn_next_entry(world, &spare);
    *entry = (syn_entry){.kind = SYN_ENTRY_CREATE,
                         .flags = is_new ? SYN_ENTRY_ALLOCATED : 0,
                         .entity = slot,
                         .before.maker = {lifetime, creator},
                         .after.maker = {lifetime, creator}};
    if (!is_new) {
        entry->before = maker_of(world, slot);
    }
    syn_commit_entry(world, author, entry);
    *out_slot = slot;
    return SYN_OK;
}

static syn_status hide(syn_world *world, const syn_author *author, uint32_t entity) {
    SYN_TRY(set_parent(world, author, entity, 0, SYN_ENTRY_IMPLIED));
    SYN_TRY(syn_reserve_entry(world));
    syn_entry entry = {.kind = SYN_ENTRY_DESTROY, .entity = entity};
    entry.before = entry.after = maker_of(world, entity);
    syn_commit_entry(world, author, &entry);
    if (world->journal.depth == 0) {
        syn_free_entity(world, entity);
    }
    return SYN_OK;
}

static syn_status remove_components(syn_world *world, const syn_author *author, uint32_t entity,
                                    bool local_too) {
    syn_ref next = {0};
    for (syn_ref component = syn_first_component(world, entity); component.pool; component = next) {
        next = syn_next_component(world, component);
        if (local_too || component.pool->replicate) {
            SYN_TRY(syn_remove_unguarded(world, author, component, SYN_ENTRY_IMPLIED));
        }
    }
    return SYN_OK;
}

/* Children go first. `with_shared` says that a shared ancestor is going too, so a change set must
 * be able to bring local entities back with it. */
static syn_status destroy_tree(syn_world *world, const syn_author *author, uint32_t root,
                               bool with_shared,
                               syn_status (*destroy)(syn_world *, const syn_author *, uint32_t)) {
    for (uint32_t entity = root;;) {
        syn_links links = syn_slot_links(&world->entities, entity);
        if (links.first_child) {
            entity = links.first_child;
            continue;
        }
        bool follows =
            with_shared && syn_slot_lifetime(&world->entities, entity) == SYN_LIFETIME_LOCAL;
        uint32_t first_entry = world->journal.entries.count;
        SYN_TRY(destroy(world, author, entity));
        for (uint32_t index = first_entry; follows && index < world->journal.entries.count;
             index++) {
            world->journal.entries.items[index].flags |= SYN_ENTRY_WITH_SHARED;
        }
        if (entity == root) {
            return SYN_OK;
        }
        entity = links.parent;
    }
}

static syn_status destroy_unguarded(syn_world *world, const syn_author *author, uint32_t entity) {
    SYN_TRY(remove_components(world, author, entity, true));
    for (uint32_t child = 0; (child = syn_slot_links(&world->entities, entity).first_child) != 0;) {
        SYN_TRY(world->entities.slots[child].flags & SYN_FLAG_FOLLOWS_PARENT
                    ? destroy_tree(world, author, child, true, destroy_unguarded)
                    : set_parent(world, author, child, 0, SYN_ENTRY_IMPLIED));
    }
    return hide(world, author, entity);
}

syn_status syn_edit_destroy(syn_world *world, const syn_author *author, uint32_t entity) {
    SYN_TRY(syn_guard_write(world, author, SYN_ENTRY_DESTROY, entity, NULL));
    return destroy_unguarded(world, author, entity);
}

syn_status syn_edit_destroy_tree(syn_world *world, const syn_author *author, uint32_t root) {
    bool shared = syn_slot_lifetime(&world->entities, root) != SYN_LIFETIME_LOCAL;
    return destroy_tree(world, author, root, shared, syn_edit_destroy);
}

syn_status syn_edit_restore(syn_world *world, const syn_author *author) {
    SYN_TRY(syn_guard_write(world, author, SYN_ENTRY_RESTORE, 0, NULL));
    SYN_TRY(syn_reserve_entry(world));
    syn_commit_entry(world, author, &(syn_entry){.kind = SYN_ENTRY_RESTORE});
    for (uint32_t slot = 1; slot < world->entities.slot_count; slot++) {
        if (syn_slot_visible(&world->entities, slot) &&
            syn_slot_lifetime(&world->entities, slot) == SYN_LIFETIME_PERSISTENT) {
            SYN_TRY(syn_edit_destroy(world, author, slot));
        }
    }
    return SYN_OK;
}

syn_status syn_edit_hide(syn_world *world, const syn_author *author, uint32_t entity) {
    SYN_ASSERT(world->journal.depth > 0);
    SYN_TRY(remove_components(world, author, entity, false));
    return hide(world, author, entity);
}

syn_status syn_edit_name(syn_world *world, const syn_author *author, uint32_t entity,
                         syn_text name) {
    SYN_TRY(syn_guard_write(world, author, SYN_ENTRY_NAME, entity, NULL));
    SYN_TRY(syn_check_text(world, "an entity's name", name, SYN_MAX_NAME_BYTES));
    syn_name *record = NULL;
    if (!syn_name_acquire(&world->entities, name, &record)) {
        return syn_fail_memory(world);
    }
    syn_status status = set_name(world, author, entity, record, 0);
    syn_name_release(&world->entities, record);
    return status;
}

/* Whether the last change of any parent took `entity` from `parent`. Making an entity again in its
 * place, with its children still under it, puts only a few entries in between. */
static bool has_just_left(const syn_journal *journal, uint32_t entity, uint32_t parent) {
    enum { MOST_ENTRIES_BACK = 8 };
    uint32_t count = journal->depth > 0 ? journal->entries.count : 0;
    for (uint32_t back = 1; back <= count && back <= MOST_ENTRIES_BACK; back++) {
        const syn_entry *entry = &journal->entries.items[count - back];
        if (entry->kind == SYN_ENTRY_PARENT) {
            return entry->entity == entity && entry->before.parent == parent;
        }
    }
    return false;
}

/* Climbs from `parent` and walks the subtree of `entity` in step, and stops with whichever ends
 * first: a descendant is never deeper than the subtree is large. So building a chain from either
 * end takes constant time a link. */
static bool would_cycle(syn_entities *entities, uint32_t entity, uint32_t parent) {
    for (uint32_t below = entity; parent && below;
         below = syn_subtree_next(entities, entity, below)) {
        if (parent == entity) {
            return true;
        }
        parent = syn_slot_links(entities, parent).parent;
        entities->cycle_steps++;
    }
    return false;
}

static syn_status check_parent(syn_world *world, uint32_t entity, uint32_t parent) {
    syn_entities *entities = &world->entities;
    const char *fault = NULL;
    if (!has_just_left(&world->journal, entity, parent) && would_cycle(entities, entity, parent)) {
        fault = "that would make a cycle";
    } else if (syn_slot_lifetime(entities, parent) == SYN_LIFETIME_LOCAL &&
               syn_slot_lifetime(entities, entity) != SYN_LIFETIME_LOCAL) {
        fault = "a local entity can have only local children";
    }
    if (fault) {
        return syn_fail(world, SYN_ERR_HIERARCHY, "%s cannot go under %s: %s",
                        syn_describe_entity(world, entity).text,
                        syn_describe_entity(world, parent).text, fault);
    }
    return SYN_OK;
}

static syn_status prepare_move(syn_world *world, const syn_author *author, uint32_t entity,
                               uint32_t parent) {
    syn_entities *entities = &world->entities;
    if (syn_is_guarded(world, author)) {
        SYN_TRY(syn_ask_guards(world, &(syn_write){.author = author,
                                                   .kind = SYN_ENTRY_PARENT,
                                                   .entity = entity,
                                                   .lifetime = syn_slot_lifetime(entities, entity),
                                                   .parent = parent}));
    }
    if (parent) {
        SYN_TRY(check_parent(world, entity, parent));
        if (!syn_ensure_optional(&entities->links, entities->capacity, sizeof(syn_links))) {
            return syn_fail_memory(world);
        }
    }
    return SYN_OK;
}

syn_status syn_edit_parent(syn_world *world, const syn_author *author, uint32_t entity,
                           uint32_t parent) {
    SYN_TRY(prepare_move(world, author, entity, parent));
    return set_parent(world, author, entity, parent, 0);
}

syn_status syn_edit_place(syn_world *world, const syn_author *author, uint32_t entity,
                          uint32_t parent, uint32_t next) {
    const syn_entities *entities = &world->entities;
    SYN_TRY(prepare_move(world, author, entity, parent));
    if (!parent || syn_slot_links(entities, entity).parent == parent) {
        SYN_TRY(set_parent(world, author, entity, 0, 0));
    }
    if (!parent) {
        return SYN_OK;
    }
    syn_entry entry = {.kind = SYN_ENTRY_PARENT, .entity = entity};
    entry.before.parent = syn_slot_links(entities, entity).parent;
    entry.after.parent = parent;
    if (syn_slot_links(entities, next).parent == parent && syn_entity_is_shared(world, next)) {
        entry.after.place = (syn_sibling_place){next, next};
    }
    SYN_TRY(syn_reserve_entry(world));
    syn_commit_entry(world, author, &entry);
    return SYN_OK;
}

#include "world/store.h"

void syn_link_component(syn_world *world, syn_ref component) {
    const syn_row *row = syn_row_of(component);
    const syn_component_index *index = syn_index_of(&world->entities, row->entity);
    if (index) {
        syn_link_after(world, syn_index_last_up_to(index, row->number), component);
        return;
    }
    syn_ref previous = {0};
    for (syn_ref other = syn_first_linked(world, row->entity);
         other.pool && syn_row_of(other)->number <= row->number;
         other = syn_next_linked(world, other)) {
        previous = other;
    }
    syn_link_after(world, previous, component);
}

static void unlink_component(syn_world *world, syn_ref component) {
    SYN_ASSERT(!syn_ref_visible(component));
    const syn_row *row = syn_row_of(component);
    syn_component_index *index = syn_index_of(&world->entities, row->entity);
    syn_row *previous = NULL;
    if (index) {
        syn_ref indexed = syn_index_remove(index, component);
        previous = indexed.pool ? syn_row_of(indexed) : NULL;
    } else {
        previous = syn_walk_to_previous(world, component);
    }
    syn_point_at(&world->entities.slots[row->entity], previous, row->next_pool, row->next_row);
}

void syn_free_component(syn_world *world, syn_ref component) {
    unlink_component(world, component);
    syn_pool_free_row(component.pool, component.row, world->ids.first_stamp);
}

void syn_free_entity(syn_world *world, uint32_t entity) {
    syn_index_drop(&world->entities, entity);
    for (syn_ref component = syn_first_linked(world, entity); component.pool;
         component = syn_first_linked(world, entity)) {
        syn_free_component(world, component);
    }
    syn_entities_release(&world->entities, entity, world->ids.first_stamp);
}

static void perform_existence(syn_world *world, const syn_entry *entry) {
    syn_entities *entities = &world->entities;
    entities->slots[entry->entity].lifetime = (uint8_t)entry->after.maker.lifetime;
    if (entities->creators) {
        entities->creators[entry->entity] = entry->after.maker.creator;
    }
    syn_entities_set_visible(entities, entry->entity, entry->kind == SYN_ENTRY_CREATE);
}

static void perform_presence(syn_world *world, const syn_entry *entry) {
    syn_ref component = syn_entry_component(world, entry);
    if (entry->kind == SYN_ENTRY_REMOVE) {
        syn_set_component_visible(world, component, false);
    }
    if (syn_row_of(component)->number != entry->after.label.number) {
        unlink_component(world, component);
        syn_row_of(component)->number = (uint16_t)entry->after.label.number;
        syn_link_component(world, component);
    }
    syn_blob *name = syn_ref_name(component);
    if (name != entry->after.label.name) {
        component.pool->names[component.row] = syn_blob_retain(entry->after.label.name);
        syn_blob_release(name);
    }
    if (entry->kind == SYN_ENTRY_ADD) {
        syn_set_component_visible(world, component, true);
    }
}

/* A column may have become known since the entry was made. No value then means its default, and
 * `present` is still kept up, since an undo may make the column an extra one again. */
static void perform_value(syn_world *world, const syn_entry *entry) {
    syn_column *column = syn_entry_column(world, entry);
    bool present = !(entry->flags & SYN_ENTRY_IS_ABSENT);
    syn_store_value(world, syn_entry_component(world, entry), column,
                    present ? entry->after.cell : column->default_cell, present);
    if (entry->flags & (SYN_ENTRY_WAS_ABSENT | SYN_ENTRY_IS_ABSENT)) {
        column->present[entry->row] = present;
    }
}

/* Whether an entry starts from the state that the world is in. */
static inline bool follows(const syn_world *world, const syn_entry *entry) {
    const syn_entities *entities = &world->entities;
    switch (entry->kind) {
    case SYN_ENTRY_CREATE:
    case SYN_ENTRY_DESTROY:
        return syn_slot_visible(entities, entry->entity) == (entry->kind == SYN_ENTRY_DESTROY);
    case SYN_ENTRY_NAME:
        return syn_slot_name(entities, entry->entity) == entry->before.name;
    case SYN_ENTRY_PARENT:
        return syn_slot_links(entities, entry->entity).parent == entry->before.parent;
    case SYN_ENTRY_ADD:
    case SYN_ENTRY_REMOVE:
        return syn_ref_visible(syn_entry_component(world, entry)) ==
               (entry->kind == SYN_ENTRY_REMOVE);
    case SYN_ENTRY_VALUE:
        return (entry->flags & SYN_ENTRY_WAS_ABSENT) ||
               syn_cell_equal(syn_entry_column(world, entry), entry->before.cell,
                              syn_column_cell(syn_entry_column(world, entry), entry->row));
    default:
        return true;
    }
}

void syn_perform(syn_world *world, const syn_entry *entry) {
    SYN_ASSERT(follows(world, entry));
    switch (entry->kind) {
    case SYN_ENTRY_CREATE:
    case SYN_ENTRY_DESTROY:
        perform_existence(world, entry);
        break;
    case SYN_ENTRY_NAME:
        if (entry->before.name != entry->after.name) {
            syn_entities_set_name(&world->entities, entry->entity, entry->after.name);
        }
        break;
    case SYN_ENTRY_PARENT:
        if (entry->before.parent != entry->after.parent) {
            syn_entities_set_parent(&world->entities, entry->entity, entry->after.parent,
                                    entry->after.place);
        }
        break;
    case SYN_ENTRY_ADD:
    case SYN_ENTRY_REMOVE:
        perform_presence(world, entry);
        break;
    case SYN_ENTRY_VALUE:
        perform_value(world, entry);
        break;
    default:
        break;
    }
}

syn_entry syn_entry_inverse(const syn_entry *entry) {
    static const uint8_t opposite[] = {
        [SYN_ENTRY_CREATE] = SYN_ENTRY_DESTROY, [SYN_ENTRY_DESTROY] = SYN_ENTRY_CREATE,
        [SYN_ENTRY_NAME] = SYN_ENTRY_NAME,      [SYN_ENTRY_PARENT] = SYN_ENTRY_PARENT,
        [SYN_ENTRY_ADD] = SYN_ENTRY_REMOVE,     [SYN_ENTRY_REMOVE] = SYN_ENTRY_ADD,
        [SYN_ENTRY_VALUE] = SYN_ENTRY_VALUE};
    syn_entry inverse = *entry;
    inverse.kind = syn_entry_changes_state(entry) ? opposite[entry->kind] : entry->kind;
    inverse.before = entry->after;
    inverse.after = entry->before;
    inverse.flags = (uint8_t)((entry->flags & SYN_ENTRY_WAS_ABSENT ? SYN_ENTRY_IS_ABSENT : 0) |
                              (entry->flags & SYN_ENTRY_IS_ABSENT ? SYN_ENTRY_WAS_ABSENT : 0));
    return inverse;
}

static void retain_name(syn_name *name) {
    if (name) {
        name->references++;
    }
}

/* A label's name and a cell's blob are both the first member of a side. */
void syn_entry_retain(const syn_world *world, const syn_entry *entry) {
    if (entry->kind == SYN_ENTRY_NAME) {
        retain_name(entry->before.name);
        retain_name(entry->after.name);
    } else if (syn_entry_holds_references(world, entry)) {
        syn_blob_retain(entry->before.cell.blob);
        syn_blob_retain(entry->after.cell.blob);
    }
}

void syn_entry_release(syn_world *world, const syn_entry *entry) {
    if (entry->kind == SYN_ENTRY_NAME) {
        syn_name_release(&world->entities, entry->before.name);
        syn_name_release(&world->entities, entry->after.name);
    } else if (syn_entry_holds_references(world, entry)) {
        syn_blob_release(entry->before.cell.blob);
        syn_blob_release(entry->after.cell.blob);
    }
}

static bool is_garbage(uint32_t stamp, uint32_t flags) {
    return (stamp & (SYN_VISIBLE | SYN_IN_USE)) == SYN_IN_USE && !(flags & SYN_FLAG_PINNED);
}

void syn_entry_reclaim(syn_world *world, const syn_entry *entry) {
    if (entry->kind == SYN_ENTRY_DESTROY) {
        const syn_slot *slot = &world->entities.slots[entry->entity];
        if (is_garbage(slot->stamp, slot->flags)) {
            syn_free_entity(world, entry->entity);
        }
    } else if (entry->kind == SYN_ENTRY_REMOVE) {
        syn_ref component = syn_entry_component(world, entry);
        if (is_garbage(syn_row_of(component)->stamp, syn_row_of(component)->flags)) {
            syn_free_component(world, component);
        }
    }
}

static syn_ref skip_hidden(const syn_world *world, syn_ref component) {
    while (component.pool && !syn_ref_visible(component)) {
        component = syn_next_linked(world, component);
    }
    return component;
}

syn_ref syn_first_component(const syn_world *world, uint32_t entity) {
    return skip_hidden(world, syn_first_linked(world, entity));
}

syn_ref syn_next_component(const syn_world *world, syn_ref component) {
    return skip_hidden(world, syn_next_linked(world, component));
}

syn_ref syn_find_component(const syn_world *world, uint32_t entity, const syn_pool *pool,
                           uint64_t id) {
    const syn_component_index *index = syn_index_of(&world->entities, entity);
    if (index && pool) {
        syn_ref found = syn_index_find(index, world->pools.items[pool->index], id);
        return found.pool && syn_ref_visible(found) ? found : (syn_ref){0};
    }
    syn_ref component = syn_first_component(world, entity);
    while (component.pool && (component.pool != pool || syn_ref_id(component) != id)) {
        component = syn_next_component(world, component);
    }
    return component;
}

syn_ref syn_match_component(const syn_world *world, uint32_t entity, const syn_type *wanted) {
    syn_ref component = syn_first_component(world, entity);
    while (component.pool && !syn_pool_matches(component.pool, wanted)) {
        component = syn_next_component(world, component);
    }
    return component;
}

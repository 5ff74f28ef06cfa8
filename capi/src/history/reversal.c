#include "history/reversal.h"

#include "history/values.h"
#include "world/edit.h"
#include "world/merge.h"
#include "world/partial.h"

/* What returns keeps its number, and any value that the space would take as a copy. */
static const syn_author restorer = {.origin = SYN_ORIGIN_LOCAL, .copied = true};

/* Finding. */

static syn_status check_present(syn_world *world, syn_id id) {
    return syn_entities_find(&world->entities, id)
               ? SYN_OK
               : syn_fail(world, SYN_ERR_STATE,
                          "this step needs entity %s, which has left this world's view: add it to "
                          "the interest first, or discard the step",
                          syn_id_format(id).text);
}

syn_status syn_check_in_view(syn_world *world, const syn_change_list *changes) {
    for (uint32_t index = 0; index < changes->count && syn_is_partial(world, 0); index++) {
        const syn_change *change = &changes->items[index];
        SYN_TRY(change->has_left ? check_present(world, change->entity) : SYN_OK);
        SYN_TRY(change->parent_left ? check_present(world, change->before.parent) : SYN_OK);
    }
    return SYN_OK;
}

/* Zero stands for no entity. */
static syn_status need_entity(syn_world *world, syn_id id, uint32_t *out_slot) {
    bool is_none = syn_same_id(id, (syn_id){0});
    *out_slot = is_none ? 0 : syn_entities_find(&world->entities, id);
    return is_none || (*out_slot && syn_entity_is_shared(world, *out_slot))
               ? SYN_OK
               : syn_fail(world, SYN_ERR_CONFLICT, "entity %s is gone", syn_id_format(id).text);
}

static syn_status need_component(syn_world *world, const syn_change *change,
                                 syn_ref *out_component) {
    uint32_t entity = 0;
    const syn_pool *pool = syn_change_pool(world, change);
    SYN_TRY(need_entity(world, change->entity, &entity));
    *out_component = syn_find_component(world, entity, pool, change->component);
    if (out_component->pool && pool->replicate) {
        return SYN_OK;
    }
    syn_fail(world, SYN_ERR_CONFLICT, "%s no longer has this %s",
             syn_describe_entity(world, entity).text, syn_describe_pool(pool).text);
    return SYN_ERR_CONFLICT;
}

/* Whether the schema has since given up its type or its key, whose data must not come back. */
static bool is_obsolete(const syn_world *world, const syn_change *change) {
    const syn_pool *pool = syn_change_pool(world, change);
    if (!syn_change_has_cell(change)) {
        return !pool->replicate || (change->was_known && !pool->type);
    }
    const syn_column *column = syn_change_column(world, change);
    return column->shadowed || (change->was_known && !column->property);
}

static syn_status check_current(syn_world *world, const syn_change *change) {
    const syn_pool *pool = syn_change_pool(world, change);
    return !is_obsolete(world, change)
               ? SYN_OK
               : syn_fail(world, SYN_ERR_CONFLICT, "the schema no longer has %s as it was",
                          (syn_change_has_cell(change)
                               ? syn_describe_column(pool, syn_change_column(world, change))
                               : syn_describe_pool(pool))
                              .text);
}

static syn_status fail_entity(syn_world *world, uint32_t entity, const char *what) {
    return syn_fail(world, SYN_ERR_CONFLICT, "%s %s since", syn_describe_entity(world, entity).text,
                    what);
}

/* Names and parents. */

static syn_status require_name(syn_world *world, uint32_t entity, const syn_blob *name) {
    return syn_text_equal(syn_name_text(syn_slot_name(&world->entities, entity)),
                          syn_blob_text(name))
               ? syn_edit_entity_condition(world, &syn_host, entity, SYN_ASPECT_NAME)
               : fail_entity(world, entity, "has been renamed");
}

static syn_status require_parent(syn_world *world, uint32_t entity, syn_id id) {
    uint32_t parent = syn_slot_links(&world->entities, entity).parent;
    return syn_same_id(parent ? syn_slot_id(&world->entities, parent) : (syn_id){0}, id)
               ? syn_edit_entity_condition(world, &syn_host, entity, SYN_ASPECT_PARENT)
               : fail_entity(world, entity, "has been moved");
}

static syn_status return_to_parent(syn_world *world, uint32_t entity, const syn_change *change) {
    uint32_t parent = 0;
    if (need_entity(world, change->before.parent, &parent) != SYN_OK) {
        return syn_fail(world, SYN_ERR_CONFLICT, "the former parent of %s is gone",
                        syn_describe_entity(world, entity).text);
    }
    return syn_edit_place(world, &syn_host, entity, parent,
                          syn_entities_find(&world->entities, change->next));
}

/* Bringing back. */

static syn_status restore_component(syn_world *world, uint32_t entity, const syn_change *change,
                                    const syn_change *end) {
    syn_pool *pool = syn_change_pool(world, change);
    syn_ref component = syn_find_component(world, entity, pool, change->component);
    if (component.pool) {
        return syn_fail(world, SYN_ERR_CONFLICT, "%s has this %s again",
                        syn_describe_entity(world, entity).text, syn_describe_pool(pool).text);
    }
    SYN_TRY(syn_edit_add(world, &restorer, entity, pool, change->component,
                         change->after.label.number, syn_blob_text(change->after.label.name),
                         &component));
    for (change++; change < end && change->kind == SYN_CHANGE_CELL; change++) {
        if (!is_obsolete(world, change)) {
            SYN_TRY(syn_edit_whole(world, &restorer, component, syn_change_column(world, change),
                                   change->after.cell));
        }
    }
    return SYN_OK;
}

static syn_status restore_entity(syn_world *world, const syn_change *change,
                                 const syn_change *end) {
    uint32_t entity = syn_entities_find(&world->entities, change->entity);
    if (entity) {
        return fail_entity(world, entity, "has been made again");
    }
    SYN_TRY(syn_edit_create(world, &syn_host, &change->entity, SYN_LIFETIME_PERSISTENT, world->peer,
                            &entity));
    /* Its slot may still be here for a pending edit, but to the server it will be new. */
    world->entities.slots[entity].flags |= SYN_FLAG_FRESH;
    SYN_TRY(syn_edit_name(world, &syn_host, entity, syn_blob_text(change->after.blob)));
    SYN_TRY(syn_same_id(change->before.parent, (syn_id){0})
                ? SYN_OK
                : return_to_parent(world, entity, change));
    for (change++; change < end; change++) {
        if (change->kind == SYN_CHANGE_REMOVED && !is_obsolete(world, change)) {
            SYN_TRY(restore_component(world, entity, change, end));
        }
    }
    return SYN_OK;
}

/* Taking away. */

static syn_cell expected_cell(const syn_column *column, const syn_change *added,
                              const syn_change *end, bool *out_is_kept) {
    const syn_change *cell = added + 1;
    while (cell < end && cell->kind == SYN_CHANGE_CELL && cell->column != column->index) {
        cell++;
    }
    *out_is_kept = cell < end && cell->kind == SYN_CHANGE_CELL;
    return *out_is_kept ? cell->after.cell : (syn_cell){0};
}

/* A key that it has gained since is nobody's change while it has no value of its own. */
static syn_status require_component(syn_world *world, const syn_change *added,
                                    const syn_change *end, syn_ref *out_component) {
    SYN_TRY(need_component(world, added, out_component));
    syn_ref component = *out_component;
    for (uint32_t index = 0; index < component.pool->columns.count; index++) {
        const syn_column *column = component.pool->columns.items[index];
        if (column->shadowed || !syn_column_has(column, component.row) ||
            syn_is_servers_mark(component.pool, column)) {
            continue;
        }
        bool is_kept = false;
        syn_cell expected = expected_cell(column, added, end, &is_kept);
        if (is_kept ? !syn_cell_equal(column, expected, syn_column_cell(column, component.row))
                    : !syn_column_is_default(column, component.row)) {
            return syn_fail_changed(world, component, column);
        }
        SYN_TRY(syn_edit_value_condition(world, &syn_host, component, column, NULL));
    }
    return SYN_OK;
}

static syn_status require_contents(syn_world *world, uint32_t entity, uint32_t component_count) {
    for (syn_ref each = syn_first_component(world, entity); each.pool;
         each = syn_next_component(world, each)) {
        component_count -= each.pool->replicate;
    }
    if (component_count != 0) {
        return fail_entity(world, entity, "has gained a component");
    }
    for (uint32_t child = syn_slot_links(&world->entities, entity).first_child; child;
         child = syn_slot_links(&world->entities, child).next) {
        if (syn_entity_is_shared(world, child)) {
            return fail_entity(world, entity, "has gained a child");
        }
    }
    return syn_edit_entity_condition(world, &syn_host, entity, SYN_ASPECT_CONTENTS);
}

static syn_status destroy_entity(syn_world *world, const syn_change *change,
                                 const syn_change *end) {
    uint32_t entity = 0;
    uint32_t component_count = 0;
    SYN_TRY(need_entity(world, change->entity, &entity));
    if (syn_slot_lifetime(&world->entities, entity) != SYN_LIFETIME_PERSISTENT) {
        return fail_entity(world, entity, "has been made again");
    }
    SYN_TRY(require_name(world, entity, change->after.blob));
    SYN_TRY(require_parent(world, entity, change->before.parent));
    for (change++; change < end; change++) {
        if (change->kind == SYN_CHANGE_ADDED) {
            syn_ref component;
            SYN_TRY(require_component(world, change, end, &component));
            component_count++;
        }
    }
    SYN_TRY(require_contents(world, entity, component_count));
    return syn_edit_destroy_tree(world, &syn_host, entity);
}

/* Parts. */

static syn_status reverse_subtree(syn_world *world, const syn_change *start,
                                  const syn_change *end) {
    for (const syn_change *change = end; change > start;) {
        if ((--change)->kind >= SYN_CHANGE_CREATED) {
            SYN_TRY((change->kind == SYN_CHANGE_CREATED ? destroy_entity
                                                        : restore_entity)(world, change, end));
            end = change;
        }
    }
    return SYN_OK;
}

static syn_status reverse_structure(syn_world *world, const syn_change *change,
                                    const syn_change *end) {
    if (change->kind >= SYN_CHANGE_CREATED) {
        return reverse_subtree(world, change, end);
    }
    uint32_t entity = 0;
    syn_ref component;
    SYN_TRY(need_entity(world, change->entity, &entity));
    switch (change->kind) {
    case SYN_CHANGE_ADDED:
        SYN_TRY(require_component(world, change, end, &component));
        return syn_edit_remove(world, &syn_host, component);
    case SYN_CHANGE_REMOVED:
        SYN_TRY(check_current(world, change));
        return restore_component(world, entity, change, end);
    case SYN_CHANGE_NAME:
        SYN_TRY(require_name(world, entity, change->after.blob));
        return syn_edit_name(world, &syn_host, entity, syn_blob_text(change->before.blob));
    default:
        SYN_TRY(require_parent(world, entity, change->after.parent));
        return return_to_parent(world, entity, change);
    }
}

/* A failed edit does not clear what restore_entity has set. */
static void forget_freshness(syn_world *world, const syn_change *start, const syn_change *end) {
    for (const syn_change *change = start; change < end; change++) {
        uint32_t slot = syn_entities_find_any(&world->entities, change->entity);
        world->entities.slots[slot].flags &= 0xFFU ^ SYN_FLAG_FRESH;
    }
}

static syn_status reverse(syn_reversal *reversal, const syn_change *start, const syn_change *end) {
    syn_world *world = reversal->world;
    if (syn_change_has_cell(start)) {
        syn_ref component;
        SYN_TRY(need_component(world, start, &component));
        SYN_TRY(check_current(world, start));
        return syn_reverse_value(reversal, component);
    }
    syn_edit_begin(world, SYN_EDIT_GROUP);
    syn_status status = syn_edit_end(world, reverse_structure(world, start, end));
    if (status != SYN_OK && start->kind == SYN_CHANGE_DESTROYED) {
        forget_freshness(world, start, end);
    }
    return status;
}

/* A drag that has come back to its start has nothing to take back. */
static bool is_idle(const syn_world *world, const syn_change *change) {
    return change->kind <= SYN_CHANGE_AMOUNT &&
           syn_cell_identical(syn_change_column(world, change), change->before.cell,
                              change->after.cell);
}

static void reverse_parts(syn_reversal *reversal, syn_change *first, syn_change *end,
                          bool is_last_try) {
    while (end > first) {
        syn_change *start = end;
        const syn_change *root = NULL;
        do {
            start--;
            root = !root && start->kind == SYN_CHANGE_DESTROYED ? start : root;
        } while (start->continues);
        reversal->part = root ? root : start;
        start->is_undone = start->is_undone || is_idle(reversal->world, start) ||
                           reverse(reversal, start, end) == SYN_OK;
        if (!start->is_undone && is_last_try) {
            reversal->skip(reversal);
        }
        end = start;
    }
}

/* An edit that makes an id again may have put it above or below what it made earlier. A part can
 * then be in the way of one that comes before it, which therefore gets a second try. */
void syn_reverse_changes(syn_reversal *reversal, syn_change_list *changes) {
    for (uint32_t end = changes->count, start = end; end > 0; end = start) {
        bool creates = false;
        bool destroys = false;
        for (; start > 0 && changes->items[start - 1].edit == changes->items[end - 1].edit;
             start--) {
            creates |= changes->items[start - 1].kind == SYN_CHANGE_CREATED;
            destroys |= changes->items[start - 1].kind == SYN_CHANGE_DESTROYED;
        }
        if (creates && destroys) {
            reverse_parts(reversal, changes->items + start, changes->items + end, false);
        }
        reverse_parts(reversal, changes->items + start, changes->items + end, true);
    }
    reversal->part = NULL;
}

/* Selects by the terms that name things: subtrees, types, and the entity to be near. */
#include "view/state.h"

/* Who names what. */

static syn_numbers *find_watchers(const syn_table *table, syn_id key) {
    const uint64_t *found = table->count ? syn_table_find(table, key.high, key.low) : NULL;
    return found ? (syn_numbers *)(uintptr_t)*found : NULL;
}

static void watch(syn_view *view, syn_table *table, syn_id key) {
    syn_numbers *watchers = find_watchers(table, key);
    if (!watchers && syn_table_reserve(table, 1) &&
        (watchers = syn_calloc(1, sizeof *watchers)) != NULL) {
        syn_table_put(table, key.high, key.low, (uintptr_t)watchers);
    }
    syn_views_survive(view->views, watchers && SYN_PUSH(*watchers, view->index));
}

static void unwatch(syn_view *view, syn_table *table, syn_id key) {
    syn_numbers *watchers = find_watchers(table, key);
    for (uint32_t index = watchers ? watchers->count : 0; index-- > 0;) {
        if (watchers->items[index] == view->index) {
            watchers->items[index] = watchers->items[--watchers->count];
            break;
        }
    }
    if (watchers && watchers->count == 0) {
        syn_table_remove(table, key.high, key.low);
        syn_free(watchers->items);
        syn_free(watchers);
    }
}

static bool has_target(const syn_interest *interest) {
    return !syn_same_id(interest->target, (syn_id){0});
}

static void for_each_name(syn_view *view, void (*visit)(syn_view *, syn_table *, syn_id)) {
    const syn_interest *interest = view->interest;
    for (uint32_t index = 0; index < interest->subtrees.count; index++) {
        visit(view, &view->views->by_entity, interest->subtrees.items[index].root);
    }
    for (uint32_t index = 0; index < interest->types.count; index++) {
        visit(view, &view->views->by_type, (syn_id){0, interest->types.items[index].type_id});
    }
    if (has_target(interest)) {
        visit(view, &view->views->by_entity, interest->target);
    }
}

/* Subtrees. */

static uint32_t levels_named(const syn_view *view, syn_id root) {
    const uint64_t *found = syn_table_find(&view->levels, root.high, root.low);
    return found ? (uint32_t)*found : 0;
}

static uint32_t levels_due(const syn_view *view, uint32_t slot) {
    uint32_t parent = syn_parent_of(view->views, slot);
    const syn_member *above = syn_find_member(view, parent);
    uint32_t levels = parent ? 0 : levels_named(view, (syn_id){0});
    if (above && above->levels > 0) {
        levels = above->levels - (above->levels != SYN_ANY_DEPTH);
    }
    uint32_t named =
        levels == SYN_ANY_DEPTH ? 0 : levels_named(view, syn_slot_id(view->views->entities, slot));
    return named > levels ? named : levels;
}

/* Gives whether its children's may have changed too. */
static bool update_levels(syn_view *view, uint32_t slot) {
    syn_member *member = syn_find_member(view, slot);
    uint32_t before = member ? member->levels : 0;
    uint32_t after = levels_due(view, slot);
    if (after == before) {
        return false;
    }
    if (after == 0) {
        syn_unselect(view, slot, member, SYN_BY_SUBTREE);
    } else if ((member = syn_select(view, slot, SYN_BY_SUBTREE)) != NULL) {
        member->levels = after;
    }
    return member && (before > 1 || after > 1);
}

static void update_subtree(syn_view *view, uint32_t root) {
    const syn_entities *entities = view->views->entities;
    for (uint32_t slot = root; slot && !view->is_overgrown && !view->views->has_failed;) {
        slot = update_levels(view, slot) ? syn_subtree_next(entities, root, slot)
                                         : syn_subtree_skip(entities, root, slot);
    }
}

static int compare_levels(const void *left, const void *right) {
    uint32_t first = ((const syn_subtree_term *)left)->levels;
    uint32_t second = ((const syn_subtree_term *)right)->levels;
    return (first < second) - (first > second);
}

static void select_roots(syn_view *view) {
    const syn_entities *entities = view->views->entities;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot) && !syn_parent_of(view->views, slot)) {
            update_subtree(view, slot);
        }
    }
}

/* The deepest go first, so that no later term has a subtree walked again. */
static void select_subtrees(syn_view *view) {
    syn_subtree_term *terms = view->interest->subtrees.items;
    uint32_t count = view->interest->subtrees.count;
    if (count > 1) {
        qsort(terms, count, sizeof *terms, compare_levels);
    }
    for (uint32_t index = count; index-- > 0;) {
        syn_views_survive(view->views, syn_table_put(&view->levels, terms[index].root.high,
                                                     terms[index].root.low, terms[index].levels));
    }
    bool has_roots = false;
    for (uint32_t index = 0; index < count; index++) {
        if (!syn_same_id(terms[index].root, (syn_id){0})) {
            update_subtree(view, syn_entities_find(view->views->entities, terms[index].root));
        } else if (!has_roots) {
            has_roots = true;
            select_roots(view);
        }
    }
}

static void update_watchers(syn_views *views, syn_id key, uint32_t slot) {
    const syn_numbers *watchers = find_watchers(&views->by_entity, key);
    for (uint32_t index = 0; watchers && index < watchers->count; index++) {
        syn_view *view = views->all.items[watchers->items[index]];
        update_subtree(view, slot);
        if (has_target(view->interest) && syn_same_id(view->interest->target, key)) {
            syn_select(view, slot, SYN_AS_TARGET);
        }
    }
}

/* Updates `slot` in the views where the entity `holder` has more than `levels`. */
static void update_members(syn_views *views, uint32_t holder, uint32_t levels, uint32_t slot) {
    const syn_node *node = &views->nodes[holder];
    for (uint32_t index = 0; index < node->members.count; index++) {
        if (node->members.items[index].levels > levels) {
            update_subtree(syn_view_of(views, &node->members.items[index]), slot);
        }
    }
}

void syn_terms_note_parent(syn_views *views, uint32_t slot) {
    uint32_t parent = syn_parent_of(views, slot);
    update_members(views, slot, 0, slot);
    if (parent) {
        update_members(views, parent, 1, slot);
    } else {
        update_watchers(views, (syn_id){0}, slot);
    }
    update_watchers(views, syn_slot_id(views->entities, slot), slot);
}

/* Types. */

static void select_types(syn_view *view) {
    for (uint32_t index = 0; index < view->interest->types.count; index++) {
        syn_pool *pool =
            syn_find_pool(view->views->config.world, view->interest->types.items[index].type_id);
        for (uint32_t row = 0; pool && row < pool->row_count && !view->is_overgrown; row++) {
            if (syn_ref_visible((syn_ref){pool, row}) &&
                syn_view_reads_component(view, pool->rows[row].entity, pool)) {
                syn_select(view, pool->rows[row].entity, SYN_BY_TYPE);
            }
        }
    }
}

void syn_terms_note_components(syn_views *views, uint32_t slot) {
    const syn_world *world = views->config.world;
    const syn_node *node = &views->nodes[slot];
    for (uint32_t index = 0; index < node->members.count; index++) {
        syn_member *member = &node->members.items[index];
        syn_unselect(syn_view_of(views, member), slot, member, SYN_BY_TYPE);
    }
    for (syn_ref component = syn_first_component(world, slot); component.pool;
         component = syn_next_component(world, component)) {
        const syn_numbers *watchers =
            find_watchers(&views->by_type, (syn_id){0, component.pool->type_id});
        for (uint32_t index = 0; watchers && index < watchers->count; index++) {
            syn_view *view = views->all.items[watchers->items[index]];
            if (syn_view_reads_component(view, slot, component.pool)) {
                syn_select(view, slot, SYN_BY_TYPE);
            }
        }
    }
}

/* An interest as a whole. */

void syn_terms_begin(syn_view *view) {
    view->levels.seed = view->views->entities->seed;
    for_each_name(view, watch);
    select_subtrees(view);
    select_types(view);
    uint32_t target = syn_entities_find(view->views->entities, view->interest->target);
    if (target) {
        syn_select(view, target, SYN_AS_TARGET);
    }
}

void syn_terms_end(syn_view *view) {
    for_each_name(view, unwatch);
    syn_table_free(&view->levels);
}

#include "interest/search.h"

void syn_matches_free(syn_matches *matches) {
    for (uint32_t index = 0; index < matches->first.count; index++) {
        syn_blob_release(matches->first.items[index].name);
    }
    syn_free(matches->first.items);
    *matches = (syn_matches){0};
}

bool syn_matches_add(syn_matches *matches, syn_match match, syn_text name) {
    return SYN_RESERVE(matches->first, 1) && syn_blob_create(name, &match.name) &&
           SYN_PUSH(matches->first, match);
}

static bool may_read(const syn_search *search, uint32_t slot, const syn_pool *pool) {
    return !search->may_read || search->may_read(search->self, slot, pool);
}

static bool count_match(const syn_entities *entities, const syn_search *search, uint32_t slot,
                        syn_matches *matches) {
    if (!may_read(search, slot, NULL) || matches->total++ < search->skip ||
        matches->first.count == search->limit) {
        return true;
    }
    syn_links links = syn_slot_links(entities, slot);
    syn_match match = {.id = syn_slot_id(entities, slot)};
    if (links.parent) {
        match.parent = syn_slot_id(entities, links.parent);
    }
    for (uint32_t child = links.first_child; child; child = syn_slot_links(entities, child).next) {
        match.child_count += may_read(search, child, NULL);
        matches->steps++;
    }
    return syn_matches_add(matches, match, syn_name_text(syn_slot_name(entities, slot)));
}

static bool contains(syn_text text, syn_text part) {
    for (uint32_t start = 0; start + part.length <= text.length; start++) {
        uint32_t same = 0;
        while (same < part.length &&
               syn_ascii_lower(text.data[start + same]) == syn_ascii_lower(part.data[same])) {
            same++;
        }
        if (same == part.length) {
            return true;
        }
    }
    return false;
}

/* What the text says before any entity is looked at. */
typedef struct criteria {
    uint32_t named; /* The entity whose id it is. */
    bool has_types;
    bool types[SYN_MAX_TYPES + 1]; /* By pool. */
} criteria;

static void find_criteria(const syn_world *world, syn_text text, criteria *found) {
    syn_id id;
    found->named = syn_id_parse(text, &id) ? syn_entities_find(&world->entities, id) : 0;
    for (uint32_t index = 0; index < world->pools.count; index++) {
        const syn_pool *pool = world->pools.items[index];
        found->types[index] = pool->visible_count && pool->type && contains(pool->type->name, text);
        found->has_types |= found->types[index];
    }
}

static bool is_match(const syn_world *world, const syn_search *search, const criteria *found,
                     uint32_t slot) {
    syn_ref component = found->has_types ? syn_first_component(world, slot) : (syn_ref){0};
    while (component.pool &&
           !(found->types[component.pool->index] && may_read(search, slot, component.pool))) {
        component = syn_next_component(world, component);
    }
    return component.pool || slot == found->named ||
           contains(syn_name_text(syn_slot_name(&world->entities, slot)), search->text);
}

static bool scan(const syn_world *world, const syn_search *search, syn_matches *matches) {
    const syn_entities *entities = &world->entities;
    criteria found = {0};
    if (!search->lists_children) {
        find_criteria(world, search->text, &found);
    }
    bool counted = true;
    for (uint32_t slot = 1; counted && slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot) &&
            (search->lists_children ? !syn_slot_links(entities, slot).parent
                                    : is_match(world, search, &found, slot))) {
            counted = count_match(entities, search, slot, matches);
        }
    }
    matches->steps += entities->slot_count;
    return counted;
}

syn_status syn_search_run(syn_world *world, const syn_search *search, syn_matches *matches) {
    const syn_entities *entities = &world->entities;
    if (!search->parent.high && !search->parent.low) {
        return scan(world, search, matches) ? SYN_OK : syn_fail_memory(world);
    }
    uint32_t parent = syn_entities_find(entities, search->parent);
    if (!parent || !may_read(search, parent, NULL)) {
        return syn_fail(world, SYN_ERR_NOT_FOUND, "there is no entity %s to list the children of",
                        syn_id_format(search->parent).text);
    }
    for (uint32_t child = syn_slot_links(entities, parent).first_child; child;
         child = syn_slot_links(entities, child).next) {
        if (!count_match(entities, search, child, matches)) {
            return syn_fail_memory(world);
        }
    }
    matches->steps += matches->total;
    return SYN_OK;
}

/* Finding a property by its name, or by a path through children. */
#include "syntity/property.h"
#include "world/world.h"

syn_status syn_find_property(syn_world *world, syn_component component, const char *name,
                             uint32_t name_length, uint32_t *out_key) {
    SYN_REQUIRE(world, (name || !name_length) && out_key);
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(syn_resolve_component(world, component, &target));
    SYN_TRY(syn_resolve_column(world, target.pool, (syn_text){name, name_length}, &column));
    *out_key = column->key;
    return SYN_OK;
}

/* Steps to the child whose name begins the path. Comparing whole names lets them hold slashes. */
static syn_status descend(syn_world *world, uint32_t *entity, syn_text *path) {
    const syn_entities *entities = &world->entities;
    const char *slash = memchr(path->data, '/', path->length);
    syn_suggestion suggestion = {.wanted = {path->data, (uint32_t)(slash - path->data)}};
    for (uint32_t child = syn_slot_links(entities, *entity).first_child; child;
         child = syn_slot_links(entities, child).next) {
        syn_text name = syn_name_text(syn_slot_name(entities, child));
        if (name.length < path->length && path->data[name.length] == '/' &&
            memcmp(name.data, path->data, name.length) == 0) {
            *entity = child;
            *path = (syn_text){path->data + name.length + 1, path->length - name.length - 1};
            return SYN_OK;
        }
        syn_suggestion_offer(&suggestion, name);
    }
    return syn_fail(world, SYN_ERR_NOT_FOUND, "%s has no child %s%s",
                    syn_describe_entity(world, *entity).text, syn_quote(suggestion.wanted).text,
                    syn_suggestion_phrase(&suggestion).text);
}

static syn_status find_at(syn_world *world, syn_entity root, syn_text path,
                          syn_component *out_component, uint32_t *out_key) {
    uint32_t entity = 0;
    syn_text type_name;
    syn_text property_name;
    const syn_type *type = NULL;
    SYN_TRY(syn_resolve_entity(world, root, &entity));
    /* A namespaced id has a slash too, so the rest is tried as a type before each step. */
    while ((type = syn_lookup_dotted(world, path, &type_name, &property_name)) == NULL) {
        if (path.length > 0 && memchr(path.data, '/', path.length)) {
            SYN_TRY(descend(world, &entity, &path));
        } else if (property_name.length > 0) {
            return syn_fail_type(world, type_name);
        } else {
            return syn_fail(world, SYN_ERR_NOT_FOUND, "a path ends in Type.property, not in %s",
                            syn_quote(path).text);
        }
    }
    syn_ref component = syn_match_component(world, entity, type);
    if (!component.pool) {
        return syn_fail(world, SYN_ERR_NOT_FOUND, "%s has no component %s",
                        syn_describe_entity(world, entity).text, syn_quote(type_name).text);
    }
    *out_component = syn_ref_handle(component);
    return syn_find_property(world, *out_component, property_name.data, property_name.length,
                             out_key);
}

syn_status syn_entity_find_property(syn_world *world, syn_entity root, const char *path,
                                    uint32_t path_length, syn_component *out_component,
                                    uint32_t *out_key) {
    SYN_REQUIRE(world, (path || !path_length) && out_component && out_key);
    return find_at(world, root, (syn_text){path, path_length}, out_component, out_key);
}

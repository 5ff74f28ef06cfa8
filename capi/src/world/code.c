#include "world/code.h"

enum { LOCAL_SCOPE = 0 };

const syn_column *syn_code_column(const syn_pool *pool) {
    return syn_pool_known_column(pool, pool->type_id == SYN_SCRIPT ? SYN_SCRIPT_SOURCE
                                                                   : SYN_PLUGIN_MODULE);
}

syn_blob *syn_code_of(syn_ref component) {
    return syn_column_cell(syn_code_column(component.pool), component.row).blob;
}

bool syn_has_local_scope(syn_ref component) {
    uint32_t key = component.pool->type_id == SYN_SCRIPT ? SYN_SCRIPT_SCOPE : SYN_PLUGIN_SCOPE;
    const syn_column *scope = syn_pool_known_column(component.pool, key);
    return syn_column_cell(scope, component.row).integer == LOCAL_SCOPE;
}

static syn_ref first_of_type(const syn_world *world, uint32_t entity, syn_type_id type_id) {
    const syn_pool *pool = syn_find_pool(world, type_id);
    return pool->visible_count > 0 ? syn_match_component(world, entity, pool->type) : (syn_ref){0};
}

syn_ref syn_any_code(const syn_world *world, uint32_t entity) {
    syn_ref script = first_of_type(world, entity, SYN_SCRIPT);
    return script.pool ? script : first_of_type(world, entity, SYN_PLUGIN);
}

static syn_ref first_for_owner(const syn_world *world, uint32_t entity, syn_type_id type_id) {
    syn_ref component = syn_first_component(world, entity);
    while (component.pool &&
           (component.pool->type_id != type_id || syn_has_local_scope(component))) {
        component = syn_next_component(world, component);
    }
    return component;
}

syn_ref syn_owner_script(const syn_world *world, uint32_t entity) {
    return first_for_owner(world, entity, SYN_SCRIPT);
}

syn_ref syn_owner_plugin(const syn_world *world, uint32_t entity) {
    return first_for_owner(world, entity, SYN_PLUGIN);
}

syn_ref syn_owner_code(const syn_world *world, uint32_t entity) {
    syn_ref script = syn_owner_script(world, entity);
    return script.pool ? script : syn_owner_plugin(world, entity);
}

/* Components as scripts see them: one prototype for each type, made when first needed. */
#include "syntity/component.h"
#include "script/api.h"
#include "world/code.h"

/* No handle has this kind. */
enum { BASE_KIND = SYN_KIND_ENTITY + 1 };

bool syn_type_is_scriptable(const syn_type *type) {
    return type && type->scriptable && type->name.length > 0 && !syn_is_code_type(type->type_id);
}

static bool is_scriptable(const syn_property *property) {
    return property && property->scriptable && property->name.length > 0;
}

bool syn_type_is_bound(const syn_type *type) {
    for (uint32_t index = 0; index < type->property_count; index++) {
        if (is_scriptable(&type->properties[index])) {
            return syn_type_is_scriptable(type);
        }
    }
    return false;
}

syn_status syn_require_type_scriptable(syn_world *world, const syn_type *type) {
    if (!type->is_interface && !syn_type_is_scriptable(type)) {
        return syn_fail(world, SYN_ERR_ACCESS, "%s is not scriptable",
                        syn_describe_pool(syn_find_pool(world, type->type_id)).text);
    }
    return SYN_OK;
}

static void check_type_scriptable(duk_context *context, const syn_type *type) {
    syn_check(context, syn_require_type_scriptable(syn_script_of(context)->world, type));
}

syn_status syn_require_scriptable(syn_world *world, const syn_type *type,
                                  const syn_property *property) {
    SYN_TRY(syn_require_type_scriptable(world, type));
    if (!type->is_interface && !is_scriptable(property)) {
        const syn_pool *pool = syn_find_pool(world, type->type_id);
        return syn_fail(world, SYN_ERR_ACCESS, "%s is not scriptable",
                        syn_describe_column(pool, syn_pool_known_column(pool, property->key)).text);
    }
    return SYN_OK;
}

void syn_check_scriptable(duk_context *context, const syn_type *type,
                          const syn_property *property) {
    syn_check(context, syn_require_scriptable(syn_script_of(context)->world, type, property));
}

syn_text syn_require_name(duk_context *context, duk_idx_t index, const char *what) {
    if (duk_is_number(context, index)) {
        duk_to_string(context, index);
    }
    return syn_require_text(context, index, what);
}

const syn_type *syn_require_type(duk_context *context, duk_idx_t index) {
    syn_world *world = syn_script_of(context)->world;
    syn_text name = syn_require_name(context, index, "the type");
    syn_type_id type_id = 0;
    syn_check(context, syn_world_find_type(world, name.data, name.length, &type_id));
    const syn_type *type = syn_schema_type(world->engine, type_id);
    check_type_scriptable(context, type);
    return type;
}

const syn_property *syn_require_property(duk_context *context, duk_idx_t index,
                                         const syn_type *type) {
    syn_world *world = syn_script_of(context)->world;
    syn_text name = syn_require_name(context, index, "the property");
    syn_column *column = NULL;
    syn_check(context,
              syn_resolve_column(world, syn_find_pool(world, type->type_id), name, &column));
    syn_check_scriptable(context, type, column->property);
    return column->property;
}

static SYN_NOINLINE void throw_not_a_component(duk_context *context, uint64_t handle) {
    const syn_world *world = syn_script_of(context)->world;
    if (!handle || syn_handle_kind(handle) >= world->pools.count) {
        syn_throw(context, SYN_ERR_TYPE, "this is not a component");
    }
    syn_quoted type = syn_describe_pool(world->pools.items[syn_handle_kind(handle)]);
    if (syn_peek_component(world, handle).pool) {
        syn_throw(context, SYN_ERR_ACCESS, "%s is no longer scriptable", type.text);
    }
    syn_throw(context, SYN_ERR_HANDLE, "this %s has been removed", type.text);
}

syn_ref syn_this_component(duk_context *context) {
    const syn_script *script = syn_script_of(context);
    uint64_t handle = syn_object_handle(script, syn_duktape_this(context));
    syn_ref component = handle ? syn_peek_component(script->world, handle) : (syn_ref){0};
    if (!component.pool || !syn_type_is_scriptable(component.pool->type)) {
        throw_not_a_component(context, handle);
    }
    return component;
}

/* An accessor knows only its column's index, and a script can call it on any component. */
static const syn_column *this_column(duk_context *context, syn_ref component) {
    uint32_t index = (uint32_t)duk_get_current_magic(context);
    if (index >= component.pool->by_index.count ||
        !is_scriptable(component.pool->by_index.items[index]->property)) {
        syn_throw(context, SYN_ERR_TYPE, "this accessor belongs to another type");
    }
    return component.pool->by_index.items[index];
}

static duk_ret_t get_property(duk_context *context) {
    syn_ref component = syn_this_component(context);
    syn_push_value(context, component, this_column(context, component));
    return 1;
}

static duk_ret_t set_property(duk_context *context) {
    syn_ref component = syn_this_component(context);
    syn_assign(context, 0, syn_ref_handle(component), this_column(context, component)->property);
    return 0;
}

static duk_ret_t get_id(duk_context *context) {
    duk_push_uint(context, syn_row_of(syn_this_component(context))->number);
    return 1;
}

static duk_ret_t get_type(duk_context *context) {
    duk_push_number(context, (double)syn_this_component(context).pool->type_id);
    return 1;
}

static duk_ret_t get_name(duk_context *context) {
    syn_push_text(context, syn_blob_text(syn_ref_name(syn_this_component(context))));
    return 1;
}

static duk_ret_t rename_component(duk_context *context, void *name) {
    const syn_script *script = syn_script_of(context);
    syn_check(context, syn_component_rename_as(script->world, &script->author,
                                               syn_ref_handle(syn_this_component(context)),
                                               *(const syn_text *)name));
    return 0;
}

static duk_ret_t set_name(duk_context *context) {
    syn_text name = syn_require_text(context, 0, "a component's name");
    syn_transact(context, rename_component, &name);
    return 0;
}

static duk_ret_t get_entity(duk_context *context) {
    uint32_t slot = syn_row_of(syn_this_component(context))->entity;
    syn_push_handle(context, syn_slot_handle(&syn_script_of(context)->world->entities, slot));
    return 1;
}

static duk_ret_t get_is_alive(duk_context *context) {
    duk_push_boolean(
        context, syn_component_is_alive(syn_script_of(context)->world, syn_this_handle(context)));
    return 1;
}

static duk_ret_t remove_component(duk_context *context) {
    syn_component component = syn_ref_handle(syn_this_component(context));
    const syn_script *script = syn_script_of(context);
    syn_check(context, syn_component_remove_as(script->world, &script->author, component));
    return 0;
}

static duk_ret_t to_json(duk_context *context) {
    const syn_pool *pool = syn_this_component(context).pool;
    duk_push_object(context);
    for (uint32_t index = 0; index < pool->known_count; index++) {
        const syn_column *column = pool->columns.items[index];
        if (is_scriptable(column->property)) {
            syn_push_text(context, column->property->name);
            syn_push_value(context, syn_this_component(context), column);
            syn_define_value(context);
        }
    }
    return 1;
}

static const syn_member base_members[] = {
    {"id", get_id, SYN_ACCESSOR},
    {"type", get_type, SYN_ACCESSOR},
    {"name", get_name, SYN_ACCESSOR, 0, set_name},
    {"entity", get_entity, SYN_ACCESSOR},
    {"isAlive", get_is_alive, SYN_ACCESSOR},
    {"remove", remove_component, 0},
    {"toJSON", to_json, 0},
    {NULL},
};

static void make_base_prototype(duk_context *context, uint32_t kind) {
    (void)kind;
    duk_push_object(context);
    syn_define_members(context, base_members);
    syn_define_members(context, syn_component_message_members);
    syn_define_members(context, syn_component_merge_members);
    duk_compact(context, -1);
}

void syn_push_base_component_prototype(duk_context *context) {
    syn_push_prototype(context, BASE_KIND, make_base_prototype);
}

static void define_accessor(duk_context *context, const syn_column *column, syn_text name,
                            duk_uint_t flags) {
    syn_push_text(context, name);
    duk_push_c_function(context, get_property, 0);
    duk_set_magic(context, -1, (duk_int_t)column->index);
    duk_push_c_function(context, set_property, 1);
    duk_set_magic(context, -1, (duk_int_t)column->index);
    duk_def_prop(context, -4,
                 DUK_DEFPROP_HAVE_GETTER | DUK_DEFPROP_HAVE_SETTER | DUK_DEFPROP_FORCE | flags);
}

static void define_accessors(duk_context *context, const syn_pool *pool) {
    for (uint32_t index = 0; index < pool->known_count; index++) {
        const syn_column *column = pool->columns.items[index];
        const syn_property *property = column->property;
        if (!is_scriptable(property)) {
            continue;
        }
        for (uint32_t place = 0; place < property->former_names.count; place++) {
            syn_text name = property->former_names.items[place];
            if (syn_schema_property_named(pool->type, name) == property) {
                define_accessor(context, column, name, DUK_DEFPROP_CLEAR_ENUMERABLE);
            }
        }
        define_accessor(context, column, property->name, DUK_DEFPROP_SET_ENUMERABLE);
    }
    duk_compact(context, -1);
}

/* What the script itself has put on the prototype stays. */
static void delete_accessors(duk_context *context) {
    duk_idx_t prototype = duk_get_top_index(context);
    duk_enum(context, prototype, DUK_ENUM_OWN_PROPERTIES_ONLY | DUK_ENUM_INCLUDE_NONENUMERABLE);
    while (duk_next(context, prototype + 1, false)) {
        duk_idx_t name = duk_get_top_index(context);
        duk_dup(context, name);
        duk_get_prop_desc(context, prototype, 0);
        duk_get_prop_string(context, -1, "get");
        if (duk_get_c_function(context, -1) == get_property) {
            duk_dup(context, name);
            duk_def_prop(context, prototype, DUK_DEFPROP_SET_CONFIGURABLE | DUK_DEFPROP_FORCE);
            duk_dup(context, name);
            duk_del_prop(context, prototype);
        }
        duk_set_top(context, name);
    }
    duk_pop(context);
}

void syn_make_component_prototype(duk_context *context, uint32_t kind) {
    duk_push_bare_object(context);
    define_accessors(context, syn_script_of(context)->world->pools.items[kind]);
    syn_push_base_component_prototype(context);
    duk_set_prototype(context, -2);
}

void syn_update_component_prototype(duk_context *context, const syn_pool *pool) {
    delete_accessors(context);
    define_accessors(context, pool);
}

static bool any_type_has(const syn_engine *engine, syn_text name) {
    for (uint32_t index = 0; index < engine->component_type_count; index++) {
        if (syn_schema_property_named(&engine->types[index], name)) {
            return true;
        }
    }
    return false;
}

/* Reading throws only for a plain slip, since scripts and libraries probe for what may be there. */
static void explain_missing(duk_context *context, const syn_pool *pool, syn_text name,
                            bool writing) {
    const syn_type *type = pool->type;
    if (!type) {
        syn_throw(context, SYN_ERR_ACCESS, "%s is no longer scriptable",
                  syn_describe_pool(pool).text);
    }
    const syn_property *hidden = syn_schema_property_named(type, name);
    if (hidden && writing) {
        syn_check_scriptable(context, type, hidden);
    }
    syn_suggestion suggestion = {.wanted = name};
    for (uint32_t index = 0; index < type->property_count; index++) {
        if (is_scriptable(&type->properties[index])) {
            syn_suggestion_offer(&suggestion, type->properties[index].name);
        }
    }
    if (writing || (suggestion.best.length > 0 &&
                    !any_type_has(syn_script_of(context)->world->engine, name))) {
        syn_throw(context, SYN_ERR_NOT_FOUND, "%s has no property %s%s",
                  syn_describe_pool(pool).text, syn_quote(name).text,
                  syn_suggestion_phrase(&suggestion).text);
    }
}

void syn_script_missing(duk_context *context, void *object, const char *name, bool writing) {
    const syn_script *script = syn_script_of(context);
    /* While the heap is being made, tags mean something else. */
    uint64_t handle = script->sandbox.context ? syn_object_handle(script, object) : 0;
    uint32_t kind = syn_handle_kind(handle);
    if (handle && kind < script->world->pools.count) {
        explain_missing(context, script->world->pools.items[kind], syn_text_of(name), writing);
    } else if (kind == SYN_KIND_ENTITY) {
        syn_explain_missing_of_entity(context, syn_text_of(name), writing);
    }
}

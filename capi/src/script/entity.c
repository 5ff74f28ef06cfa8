/* Entities as scripts see them. */
#include "scene/scene.h"
#include "schema/validate.h"
#include "script/api.h"
#include "syntity/access.h"
#include "syntity/component.h"
#include "syntity/scene.h"
#include "world/merge.h"

enum { ADD, ENSURE };

static syn_world *world_of(duk_context *context) {
    return syn_script_of(context)->world;
}

syn_entity syn_this_entity(duk_context *context) {
    uint64_t handle = syn_this_handle(context);
    if (syn_handle_kind(handle) != SYN_KIND_ENTITY) {
        syn_throw(context, SYN_ERR_TYPE, "this is not an entity");
    }
    if (!syn_peek_entity(world_of(context), handle)) {
        syn_throw(context, SYN_ERR_HANDLE, "this entity has been destroyed");
    }
    return handle;
}

static uint32_t this_slot(duk_context *context) {
    return syn_handle_row(syn_this_entity(context));
}

syn_entity syn_find_entity_by_id(duk_context *context, duk_idx_t index) {
    const syn_entities *entities = &world_of(context)->entities;
    syn_id id;
    return syn_id_parse(syn_require_text(context, index, "an entity's id"), &id)
               ? syn_slot_handle(entities, syn_entities_find(entities, id))
               : 0;
}

static duk_ret_t push_id(duk_context *context, uint32_t slot) {
    if (slot) {
        duk_push_string(context,
                        syn_id_format(syn_slot_id(&world_of(context)->entities, slot)).text);
    } else {
        duk_push_null(context);
    }
    return 1;
}

static duk_ret_t get_id(duk_context *context) {
    return push_id(context, this_slot(context));
}

static duk_ret_t get_name(duk_context *context) {
    syn_push_text(context,
                  syn_name_text(syn_slot_name(&world_of(context)->entities, this_slot(context))));
    return 1;
}

static duk_ret_t get_owner(duk_context *context) {
    syn_text user;
    syn_check(context, syn_entity_get_owner(world_of(context), syn_this_entity(context), &user));
    if (user.length) {
        syn_push_text(context, user);
    } else {
        duk_push_null(context);
    }
    return 1;
}

static duk_ret_t get_is_alive(duk_context *context) {
    duk_push_boolean(context, syn_entity_is_alive(world_of(context), syn_this_handle(context)));
    return 1;
}

static const syn_author *author_of(duk_context *context) {
    return &syn_script_of(context)->author;
}

static uint32_t parent_slot(duk_context *context) {
    return syn_slot_links(&world_of(context)->entities, this_slot(context)).parent;
}

static duk_ret_t get_parent_id(duk_context *context) {
    return push_id(context, parent_slot(context));
}

static duk_ret_t get_parent(duk_context *context) {
    syn_push_handle(context, syn_slot_handle(&world_of(context)->entities, parent_slot(context)));
    return 1;
}

static duk_ret_t remove_parent(duk_context *context) {
    syn_check(context, syn_entity_set_parent_as(world_of(context), author_of(context),
                                                syn_this_entity(context), 0));
    return 0;
}

static duk_ret_t set_parent_id(duk_context *context) {
    if (duk_is_null(context, 0)) {
        return remove_parent(context);
    }
    duk_dup(context, 0);
    syn_entity parent = syn_find_entity_by_id(context, 1);
    if (!parent) {
        syn_throw(context, SYN_ERR_NOT_FOUND, "parentId: there is no entity with the id %s",
                  syn_quote(syn_require_text(context, 0, "parentId")).text);
    }
    syn_check(context, syn_entity_set_parent_as(world_of(context), author_of(context),
                                                syn_this_entity(context), parent));
    return 0;
}

static duk_ret_t get_children(duk_context *context) {
    syn_world *world = world_of(context);
    syn_entity entity = syn_this_entity(context);
    uint32_t count = 0;
    syn_check(context, syn_entity_get_children(world, entity, NULL, 0, &count));
    uint64_t *handles = syn_push_handle_buffer(context, count);
    syn_check(context, syn_entity_get_children(world, entity, handles, count, &count));
    syn_push_handles(context, handles, count);
    return 1;
}

static const syn_type *transform_type(duk_context *context) {
    return syn_schema_type(world_of(context)->engine, SYN_TRANSFORM);
}

/* The key of the Transform property that the running accessor stands for. */
static uint32_t pose_key(duk_context *context) {
    return (uint32_t)duk_get_current_magic(context);
}

static duk_ret_t get_local(duk_context *context) {
    const syn_type *type = transform_type(context);
    syn_ref transform = syn_match_component(world_of(context), this_slot(context), type);
    if (transform.pool) {
        syn_push_value(context, transform,
                       syn_pool_known_column(transform.pool, pose_key(context)));
    } else {
        const syn_value *identity = &syn_schema_property(type, pose_key(context))->default_value;
        syn_push_lanes(context, identity->as.vector, syn_float_count(identity->type));
    }
    return 1;
}

/* Runs `edit` in a transaction, which no throw can leave open. */
void syn_transact(duk_context *context, duk_safe_call_function edit, void *argument) {
    syn_world *world = world_of(context);
    duk_require_stack(context, 1);
    syn_check(context, syn_transaction_begin(world));
    if (duk_safe_call(context, edit, argument, 0, 1) != DUK_EXEC_SUCCESS) {
        syn_transaction_abort(world);
        syn_rethrow(context);
    }
    syn_check(context, syn_transaction_commit(world));
}

static duk_ret_t call_first_argument(duk_context *context, void *argument) {
    (void)argument;
    duk_dup(context, 0);
    duk_call(context, 0);
    return 1;
}

duk_ret_t syn_run_transaction(duk_context *context) {
    if (!duk_is_callable(context, 0)) {
        syn_throw(context, SYN_ERR_TYPE, "a transaction needs a function");
    }
    syn_transact(context, call_first_argument, NULL);
    return 1;
}

static duk_ret_t require(duk_context *context) {
    syn_check(context, syn_entity_require_as(world_of(context), author_of(context),
                                             syn_this_entity(context)));
    return 0;
}

static syn_component add_counted(duk_context *context, syn_entity entity, const syn_type *type,
                                 syn_text name, syn_adding adding) {
    syn_world *world = world_of(context);
    syn_component component = 0;
    syn_quota_allow_creation(context);
    const syn_pool *pool = syn_find_pool(world, type->type_id);
    uint32_t before = pool ? pool->visible_count : 0;
    syn_check(context, syn_component_add_as(world, author_of(context), adding, entity,
                                            type->type_id, name, &component));
    if (pool && pool->visible_count != before) {
        syn_quota_note_creation(syn_script_of(context), component);
    }
    return component;
}

static duk_ret_t add_transform_and_assign(duk_context *context, void *argument) {
    (void)argument;
    const syn_type *type = transform_type(context);
    syn_component transform =
        add_counted(context, syn_this_entity(context), type, syn_text_of(""), SYN_ENSURE);
    syn_assign(context, 0, transform, syn_schema_property(type, pose_key(context)));
    return 0;
}

static duk_ret_t set_local(duk_context *context) {
    const syn_type *type = transform_type(context);
    syn_ref transform = syn_match_component(world_of(context), this_slot(context), type);
    if (transform.pool) {
        syn_assign(context, 0, syn_ref_handle(transform),
                   syn_schema_property(type, pose_key(context)));
    } else {
        syn_transact(context, add_transform_and_assign, NULL);
    }
    return 0;
}

static duk_ret_t get_global(duk_context *context) {
    syn_pose pose;
    syn_check(context,
              syn_entity_get_global_pose(world_of(context), syn_this_entity(context), &pose));
    uint32_t key = pose_key(context);
    if (key == SYN_TRANSFORM_ROTATION) {
        syn_push_lanes(context, pose.rotation, 4);
    } else {
        syn_push_lanes(context, key == SYN_TRANSFORM_POSITION ? pose.position : pose.scale, 3);
    }
    return 1;
}

static duk_ret_t push_components(duk_context *context, syn_type_id type_id) {
    syn_world *world = world_of(context);
    syn_entity entity = syn_this_entity(context);
    uint64_t few[8];
    uint64_t *handles = few;
    uint32_t count = 0;
    syn_check(context,
              syn_entity_get_components(world, entity, type_id, few, SYN_COUNT_OF(few), &count));
    if (count > SYN_COUNT_OF(few)) {
        handles = syn_push_handle_buffer(context, count);
        syn_check(context,
                  syn_entity_get_components(world, entity, type_id, handles, count, &count));
    }
    syn_push_handles(context, handles, count);
    return 1;
}

static duk_ret_t get_components(duk_context *context) {
    return push_components(context, duk_is_undefined(context, 0)
                                        ? SYN_ANY_TYPE
                                        : syn_require_type(context, 0)->type_id);
}

static duk_ret_t get_component(duk_context *context) {
    push_components(context, syn_require_type(context, 0)->type_id);
    if (duk_get_length(context, -1) > 0) {
        duk_get_prop_index(context, -1, 0);
    } else {
        duk_push_null(context);
    }
    return 1;
}

static duk_ret_t get_bound_components(duk_context *context) {
    const syn_pool *pool = world_of(context)->pools.items[duk_get_current_magic(context)];
    if (!pool->type) {
        duk_push_array(context);
        return 1;
    }
    return push_components(context, pool->type_id);
}

static syn_component push_added(duk_context *context, const syn_type *type, syn_adding ensure) {
    syn_text name = syn_optional_text(context, 1, "the component's name");
    syn_component component =
        add_counted(context, syn_this_entity(context), type, name,
                    duk_get_current_magic(context) == ENSURE ? ensure : SYN_ADD);
    syn_push_handle(context, component);
    return component;
}

static duk_ret_t add_with_values(duk_context *context, void *argument) {
    (void)argument;
    const syn_type *type = syn_require_type(context, 0);
    if (!duk_is_object(context, 2)) {
        syn_throw(context, SYN_ERR_TYPE, "the values must be an object of names and values");
    }
    syn_component component = push_added(context, type, SYN_ENSURE_INITIAL);
    duk_enum(context, 2, DUK_ENUM_OWN_PROPERTIES_ONLY);
    while (duk_next(context, -1, true)) {
        syn_assign(context, -1, component, syn_require_property(context, -2, type));
        duk_pop_2(context);
    }
    duk_pop(context);
    return 1;
}

static duk_ret_t add_component(duk_context *context) {
    if (duk_is_undefined(context, 2)) {
        push_added(context, syn_require_type(context, 0), SYN_ENSURE);
    } else {
        syn_transact(context, add_with_values, NULL);
    }
    return 1;
}

static duk_ret_t destroy(duk_context *context) {
    syn_check(context, syn_entity_destroy_as(world_of(context), author_of(context),
                                             syn_this_entity(context)));
    return 0;
}

typedef struct subtree_maker {
    syn_entity (*make)(duk_context *context);
} subtree_maker;

static duk_ret_t make_subtree(duk_context *context, void *maker) {
    syn_push_handle(context, ((subtree_maker *)maker)->make(context));
    return 1;
}

void syn_push_new_subtree(duk_context *context, syn_entity (*make)(duk_context *context)) {
    syn_transact(context, make_subtree, &(subtree_maker){make});
    syn_objects_follow_schema(context); /* A prefab may have brought types. */
}

static syn_entity make_clone(duk_context *context) {
    syn_entity copy = 0;
    syn_check(context, syn_entity_clone_as(world_of(context), author_of(context),
                                           syn_this_entity(context), &copy));
    syn_quota_charge_subtree(context, copy);
    return copy;
}

static duk_ret_t clone_entity(duk_context *context) {
    syn_push_new_subtree(context, make_clone);
    return 1;
}

static duk_ret_t claim_script_ownership(duk_context *context) {
    const syn_election *election = &syn_script_of(context)->scripts->election;
    uint32_t slot = this_slot(context);
    if (election->claim) {
        syn_check(context, election->claim(election->self, slot));
    }
    return 0;
}

static duk_ret_t to_json(duk_context *context) {
    duk_push_object(context);
    duk_push_string(context, "id");
    get_id(context);
    syn_define_value(context);
    duk_push_string(context, "name");
    get_name(context);
    syn_define_value(context);
    return 1;
}

static const syn_member members[] = {
    {"id", get_id, SYN_ACCESSOR},
    {"name", get_name, SYN_ACCESSOR},
    {"isAlive", get_is_alive, SYN_ACCESSOR},
    {"owner", get_owner, SYN_ACCESSOR},
    {"position", get_local, SYN_ACCESSOR, SYN_TRANSFORM_POSITION, set_local},
    {"rotation", get_local, SYN_ACCESSOR, SYN_TRANSFORM_ROTATION, set_local},
    {"scale", get_local, SYN_ACCESSOR, SYN_TRANSFORM_SCALE, set_local},
    {"globalPosition", get_global, SYN_ACCESSOR, SYN_TRANSFORM_POSITION},
    {"globalRotation", get_global, SYN_ACCESSOR, SYN_TRANSFORM_ROTATION},
    {"globalScale", get_global, SYN_ACCESSOR, SYN_TRANSFORM_SCALE},
    {"parentId", get_parent_id, SYN_ACCESSOR, 0, set_parent_id},
    {"parentEntity", get_parent, SYN_ACCESSOR},
    {"removeParentEntity", remove_parent, 0},
    {"getChildren", get_children, 0},
    {"getComponent", get_component, 1},
    {"getComponents", get_components, 1},
    {"addComponent", add_component, 3, ADD},
    {"ensureComponent", add_component, 3, ENSURE},
    {"clone", clone_entity, 0},
    {"destroy", destroy, 0},
    {"require", require, 0},
    {"claimScriptOwnership", claim_script_ownership, 0},
    {"toJSON", to_json, 0},
    {NULL},
};

static void define_type_method(duk_context *context, const syn_pool *pool, syn_text name) {
    duk_push_string(context, "get");
    syn_push_text(context, name);
    duk_push_string(context, "Components");
    duk_concat(context, 3);
    if (pool->index <= INT8_MAX) {
        duk_push_c_lightfunc(context, get_bound_components, 0, 0, (duk_int_t)pool->index);
    } else {
        duk_push_c_function(context, get_bound_components, 0);
        duk_set_magic(context, -1, (duk_int_t)pool->index);
    }
    duk_def_prop(context, -3, DUK_DEFPROP_HAVE_VALUE | DUK_DEFPROP_ATTR_WC | DUK_DEFPROP_FORCE);
}

void syn_define_type_methods(duk_context *context) {
    const syn_world *world = world_of(context);
    for (uint32_t index = 0; index < world->pools.count; index++) {
        const syn_pool *pool = world->pools.items[index];
        const syn_type *type = pool->type;
        if (!type || !syn_type_is_bound(type)) {
            continue;
        }
        define_type_method(context, pool, type->name);
        for (uint32_t place = 0; place < type->former_names.count; place++) {
            if (syn_schema_type_named(world->engine, type->former_names.items[place]) == type) {
                define_type_method(context, pool, type->former_names.items[place]);
            }
        }
    }
    duk_compact(context, -1);
}

void syn_make_entity_prototype(duk_context *context, uint32_t kind) {
    (void)kind;
    duk_push_object(context);
    syn_define_members(context, members);
    syn_define_members(context, syn_entity_message_members);
    syn_define_type_methods(context);
}

void syn_explain_missing_of_entity(duk_context *context, syn_text name, bool writing) {
    syn_suggestion suggestion = {.wanted = name};
    for (const syn_member *member = members; member->name; member++) {
        if (member->arguments == SYN_ACCESSOR) {
            syn_suggestion_offer(&suggestion, syn_text_of(member->name));
        }
    }
    if (writing || suggestion.best.length > 0) {
        syn_throw(context, SYN_ERR_NOT_FOUND, "an entity has no property %s%s",
                  syn_quote(name).text, syn_suggestion_phrase(&suggestion).text);
    }
}

/* The globals of a script: ThisEntity, TheEntitySystem, CSP, console and crypto. */
#include "scene/scene.h"
#include "script/api.h"
#include "syntity/scene.h"

/* The lists of entities. The first two are lifetimes. */
enum { OBJECTS = SYN_LIFETIME_PERSISTENT, AVATARS = SYN_LIFETIME_SESSION, ALL = 8, ROOTS };
enum { CREATE, ENSURE };

static bool is_listed(const syn_entities *entities, uint32_t slot, duk_int_t list) {
    if (!syn_slot_visible(entities, slot)) {
        return false;
    }
    if (list == ROOTS) {
        return syn_slot_links(entities, slot).parent == 0;
    }
    return list == ALL || (duk_int_t)syn_slot_lifetime(entities, slot) == list;
}

/* A walk over every entity is one instruction to the interpreter, however long it takes. */
static void charge_for_walk(duk_context *context, uint32_t slots) {
    syn_meter *meter = syn_duktape_meter(context);
    meter->steps -= (int32_t)(slots / 64);
}

static duk_ret_t list_entities(duk_context *context) {
    const syn_entities *entities = &syn_script_of(context)->world->entities;
    duk_int_t list = duk_get_current_magic(context);
    uint32_t count = 0;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        count += is_listed(entities, slot, list);
    }
    uint64_t *handles = syn_push_handle_buffer(context, count);
    for (uint32_t slot = 1, next = 0; next < count; slot++) {
        if (is_listed(entities, slot, list)) {
            handles[next++] = syn_slot_handle(entities, slot);
        }
    }
    charge_for_walk(context, entities->slot_count);
    syn_push_handles(context, handles, count);
    return 1;
}

static duk_ret_t get_index_of_entity(duk_context *context) {
    const syn_entities *entities = &syn_script_of(context)->world->entities;
    uint32_t wanted = syn_handle_row(syn_find_entity_by_id(context, 0));
    duk_int_t index = -1;
    for (uint32_t slot = 1; slot <= wanted; slot++) {
        index += syn_slot_visible(entities, slot);
    }
    charge_for_walk(context, wanted);
    duk_push_int(context, index);
    return 1;
}

static duk_ret_t get_entity_by_id(duk_context *context) {
    syn_push_handle(context, syn_find_entity_by_id(context, 0));
    return 1;
}

static duk_ret_t get_entity_by_name(duk_context *context) {
    const syn_entities *entities = &syn_script_of(context)->world->entities;
    syn_text name = syn_require_text(context, 0, "the name");
    syn_push_handle(context, syn_slot_handle(entities, syn_entities_find_named(entities, name)));
    return 1;
}

static duk_ret_t create_entity(duk_context *context) {
    static const char *const options[] = {"parent", "lifetime", NULL};
    static const char *const lifetimes[] = {[SYN_LIFETIME_PERSISTENT] = "persistent",
                                            [SYN_LIFETIME_SESSION] = "session",
                                            [SYN_LIFETIME_LOCAL] = "local",
                                            NULL};
    syn_script *script = syn_script_of(context);
    syn_world *world = script->world;
    bool ensure = duk_get_current_magic(context) == ENSURE;
    syn_text name = ensure ? syn_require_text(context, 0, "the key")
                           : syn_optional_text(context, 0, "the name");
    syn_require_options(context, 1, options);
    duk_get_prop_string(context, 1, "lifetime");
    uint32_t lifetime =
        syn_optional_word(context, -1, "lifetime", lifetimes,
                          script->local_scope ? SYN_LIFETIME_LOCAL : SYN_LIFETIME_PERSISTENT);
    duk_get_prop_string(context, 1, "parent");
    syn_entity parent = syn_optional_entity(context, -1, "the parent");

    syn_quota_allow_creation(context);
    uint32_t before = world->entities.visible_count;
    syn_entity entity = 0;
    syn_check(context, (ensure ? syn_entity_ensure_as : syn_entity_create_as)(
                           world, &script->author, name, parent, (syn_lifetime)lifetime, &entity));
    if (world->entities.visible_count != before) {
        syn_quota_note_creation(script, entity);
    }
    syn_push_handle(context, entity);
    return 1;
}

/* Converts the object on top of the stack. The result lives in what this leaves above it. */
static syn_overrides convert_overrides(duk_context *context) {
    enum { SLOTS_FOR_ONE = 16 };
    syn_override *overrides = NULL;
    uint32_t count = 0;
    if (!duk_is_object(context, -1)) {
        syn_throw(context, SYN_ERR_TYPE, "overrides must be an object of paths and values");
    }
    duk_enum(context, -1, DUK_ENUM_OWN_PROPERTIES_ONLY);
    duk_idx_t entries = duk_get_top_index(context);
    duk_push_dynamic_buffer(context, 0);
    for (size_t room = 0; duk_next(context, entries, true); count++) {
        duk_require_stack(context, SLOTS_FOR_ONE);
        if (count == room) {
            room = room * 2 + 4;
            overrides = duk_resize_buffer(context, entries + 1, room * sizeof *overrides);
        }
        syn_override override = {.path = syn_require_text(context, -2, "a path")};
        if (duk_is_number(context, -1)) {
            override.number = duk_get_number(context, -1);
        } else {
            override.value = syn_convert_value(context, -1, SYN_VALUE_NONE);
        }
        overrides[count] = override;
    }
    return (syn_overrides){.items = overrides, .count = count};
}

/* What a script may not add or assign, neither a prefab nor an override may bring. */
static syn_status guard_instance(void *self, const syn_write *write) {
    const syn_script *script = self;
    SYN_TRY(script->author.guard(self, write));
    if (write->kind == SYN_ENTRY_VALUE) {
        return syn_require_scriptable(script->world, write->pool->type, write->column->property);
    }
    return write->kind == SYN_ENTRY_ADD
               ? syn_require_type_scriptable(script->world, write->pool->type)
               : SYN_OK;
}

static syn_entity make_instance(duk_context *context) {
    syn_script *script = syn_script_of(context);
    syn_text prefab = syn_require_parameters(context, 0);
    duk_get_prop_string(context, 1, "parent");
    syn_entity parent = syn_optional_entity(context, -1, "the parent");
    duk_idx_t top = duk_get_top(context);
    duk_get_prop_string(context, 1, "overrides");
    syn_overrides overrides =
        duk_is_undefined(context, -1) ? (syn_overrides){0} : convert_overrides(context);
    syn_author author = script->author;
    SYN_ASSERT(author.self == script);
    author.guard = guard_instance;
    syn_entity root = 0;
    syn_check(context,
              syn_scene_instantiate_as(script->world, &author, (const uint8_t *)prefab.data,
                                       prefab.length, parent, &overrides, &root));
    duk_set_top(context, top);
    syn_quota_charge_subtree(context, root);
    return root;
}

static duk_ret_t instantiate(duk_context *context) {
    static const char *const options[] = {"parent", "overrides", NULL};
    syn_require_options(context, 1, options);
    syn_push_new_subtree(context, make_instance);
    return 1;
}

static duk_ret_t log_arguments(duk_context *context) {
    syn_script_log_arguments(context, (syn_log_level)duk_get_current_magic(context));
    return 0;
}

static duk_ret_t report_error(duk_context *context) {
    syn_script_of(context)->scripts->shared.trace.count = 0;
    syn_script_report_thrown(context);
    return 0;
}

static const syn_member entity_system_members[] = {
    {"getEntities", list_entities, 0, ALL},
    {"getObjects", list_entities, 0, OBJECTS},
    {"getAvatars", list_entities, 0, AVATARS},
    {"getRootHierarchyEntities", list_entities, 0, ROOTS},
    {"getEntityById", get_entity_by_id, 1},
    {"getEntityByName", get_entity_by_name, 1},
    {"getIndexOfEntity", get_index_of_entity, 1},
    {"createEntity", create_entity, 2, CREATE},
    {"ensureEntity", create_entity, 2, ENSURE},
    {"instantiate", instantiate, 2},
    {"transaction", syn_run_transaction, 1},
    {NULL},
};

static const syn_member console_members[] = {
    {"debug", log_arguments, DUK_VARARGS, SYN_LOG_DEBUG},
    {"log", log_arguments, DUK_VARARGS, SYN_LOG_INFO},
    {"info", log_arguments, DUK_VARARGS, SYN_LOG_INFO},
    {"warn", log_arguments, DUK_VARARGS, SYN_LOG_WARNING},
    {"error", log_arguments, DUK_VARARGS, SYN_LOG_ERROR},
    {NULL},
};

static const syn_member csp_members[] = {{"Log", log_arguments, DUK_VARARGS, SYN_LOG_INFO}, {NULL}};
static const syn_member global_members[] = {{"reportError", report_error, 1}, {NULL}};

static void remove_nonstandard_built_ins(duk_context *context) {
    duk_del_prop_string(context, -1, "Duktape");
    duk_del_prop_string(context, -1, "CBOR");
    duk_del_prop_string(context, -1, "Buffer");
    duk_get_prop_string(context, -1, "Uint8Array");
    duk_del_prop_string(context, -1, "allocPlain");
    duk_del_prop_string(context, -1, "plainOf");
    duk_pop(context);
}

static void push_namespace(duk_context *context, const syn_member *members) {
    duk_push_object(context);
    syn_define_members(context, members);
    duk_compact(context, -1);
}

void syn_define_globals(duk_context *context) {
    duk_push_global_object(context);
    remove_nonstandard_built_ins(context);
    syn_define_members(context, global_members);
    syn_define_members(context, syn_timer_members);

    push_namespace(context, console_members);
    duk_put_prop_string(context, -2, "console");
    push_namespace(context, syn_crypto_members);
    duk_put_prop_string(context, -2, "crypto");
    push_namespace(context, csp_members);
    duk_dup_top(context);
    duk_put_prop_string(context, -3, "CSP");
    duk_put_prop_string(context, -2, "OKO");
    push_namespace(context, entity_system_members);
    syn_define_members(context, syn_system_members);
    syn_define_members(context, syn_peer_members);
    duk_put_prop_string(context, -2, "TheEntitySystem");
    syn_push_handle(context, syn_script_of(context)->entity);
    duk_put_prop_string(context, -2, "ThisEntity");
    duk_pop(context);
}

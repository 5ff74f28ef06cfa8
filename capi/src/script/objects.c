#include "script/api.h"

static duk_errcode_t error_class_of(syn_status status) {
    switch (status) {
    case SYN_ERR_ARGUMENT:
    case SYN_ERR_TYPE:
    case SYN_ERR_NOT_FOUND:
        return DUK_ERR_TYPE_ERROR;
    case SYN_ERR_RANGE:
    case SYN_ERR_OPTION:
    case SYN_ERR_VALUE:
    case SYN_ERR_LIMIT:
        return DUK_ERR_RANGE_ERROR;
    case SYN_ERR_HANDLE:
        return DUK_ERR_REFERENCE_ERROR;
    default:
        return DUK_ERR_ERROR;
    }
}

void syn_throw(duk_context *context, syn_status status, const char *format, ...) {
    syn_error error;
    va_list arguments;
    va_start(arguments, format);
    syn_error_set_list(&error, status, format, arguments);
    va_end(arguments);

    syn_push_text(context, syn_text_of(error.text));
    duk_push_error_object_raw(context, error_class_of(status), NULL, 0, "%s",
                              duk_get_string(context, -1));
    syn_text name;
    syn_status_name(status, &name);
    duk_push_string(context, "status");
    syn_push_text(context, name);
    syn_define_value(context);
    syn_rethrow(context);
}

void syn_check(duk_context *context, syn_status status) {
    if (status != SYN_OK) {
        syn_check_allocated(context, status != SYN_ERR_MEMORY);
        syn_throw(context, status, "%s", syn_script_of(context)->world->error.text);
    }
}

void syn_check_allocated(duk_context *context, bool allocated) {
    if (!allocated) {
        syn_script_stop(context, SYN_VIOLATION_HOST_MEMORY);
    }
}

void syn_objects_init(duk_context *context) {
    duk_push_heap_stash(context);
    duk_push_bare_array(context);
    syn_script_of(context)->objects.held = duk_get_heapptr(context, -1);
    duk_put_prop_string(context, -2, "held");
    duk_pop(context);
}

void syn_objects_forget(syn_sandbox *sandbox, uint32_t tag) {
    syn_script_objects *objects = &((syn_script *)sandbox)->objects;
    syn_table_remove(&objects->by_handle, objects->handles.items[tag - 1], 0);
    objects->handles.items[tag - 1] = objects->free_tag;
    objects->free_tag = tag;
}

void syn_objects_free(syn_script_objects *objects) {
    syn_free(objects->handles.items);
    syn_free(objects->free_held.items);
    syn_table_free(&objects->by_handle);
    syn_table_free(&objects->prototypes);
    *objects = (syn_script_objects){0};
}

syn_held syn_hold(duk_context *context, duk_idx_t index) {
    syn_script_objects *objects = &syn_script_of(context)->objects;
    bool reused = objects->free_held.count > 0;
    /* With room to list every place as free, letting go cannot fail. */
    syn_check_allocated(context,
                        reused || SYN_RESERVE(objects->free_held, objects->held_count + 1));
    syn_held held =
        reused ? objects->free_held.items[--objects->free_held.count] : ++objects->held_count;
    duk_dup(context, index);
    duk_push_heapptr(context, objects->held);
    duk_swap_top(context, -2);
    duk_put_prop_index(context, -2, held - 1);
    duk_pop(context);
    return held;
}

void syn_push_held(duk_context *context, syn_held held) {
    duk_push_heapptr(context, syn_script_of(context)->objects.held);
    duk_get_prop_index(context, -1, held - 1);
    duk_remove(context, -2);
}

syn_held syn_hold_callback(duk_context *context, duk_idx_t index) {
    if (duk_is_null_or_undefined(context, index)) {
        return 0;
    }
    if (!duk_is_function(context, index)) {
        syn_throw(context, SYN_ERR_TYPE, "the callback must be a function");
    }
    return syn_hold(context, index);
}

void syn_let_go(duk_context *context, syn_held held) {
    syn_script_objects *objects = &syn_script_of(context)->objects;
    if (held) {
        objects->free_held.items[objects->free_held.count++] = held;
        duk_push_heapptr(context, objects->held);
        duk_push_undefined(context);
        duk_put_prop_index(context, -2, held - 1);
        duk_pop(context);
    }
}

static void push_accessor(duk_context *context, duk_c_function function, duk_idx_t arguments,
                          duk_int_t magic) {
    duk_push_c_function(context, function, arguments);
    duk_set_magic(context, -1, magic);
}

static duk_ret_t refuse_assignment(duk_context *context) {
    /* One setter serves all of a prototype's read-only members, and is told the name. */
    syn_throw(context, SYN_ERR_TYPE, "%s is read-only",
              syn_quote(syn_optional_text(context, 1, "the name")).text);
}

void syn_define_members(duk_context *context, const syn_member *members) {
    duk_idx_t object = duk_get_top_index(context);
    void *read_only = NULL;
    for (const syn_member *member = members; member->name; member++) {
        duk_push_string(context, member->name);
        if (member->arguments != SYN_ACCESSOR) {
            /* A light function takes no memory of its own. */
            duk_push_c_lightfunc(context, member->function, member->arguments,
                                 member->arguments == DUK_VARARGS ? 0 : member->arguments,
                                 member->magic);
            duk_def_prop(context, object, DUK_DEFPROP_HAVE_VALUE | DUK_DEFPROP_ATTR_WC);
            continue;
        }
        push_accessor(context, member->function, 0, member->magic);
        if (member->setter) {
            push_accessor(context, member->setter, 1, member->magic);
        } else if (read_only) {
            duk_push_heapptr(context, read_only);
        } else {
            push_accessor(context, refuse_assignment, 2, 0);
            read_only = duk_get_heapptr(context, -1);
        }
        duk_def_prop(context, object, DUK_DEFPROP_HAVE_GETTER | DUK_DEFPROP_HAVE_SETTER);
    }
}

void syn_define_value(duk_context *context) {
    duk_def_prop(context, -3, DUK_DEFPROP_HAVE_VALUE | DUK_DEFPROP_ATTR_WEC);
}

static bool push_listed(duk_context *context, const syn_table *table, uint64_t key) {
    const uint64_t *object = syn_table_find(table, key, 0);
    if (object) {
        duk_push_heapptr(context, (void *)(uintptr_t)*object);
    }
    return object != NULL;
}

void syn_push_prototype(duk_context *context, uint32_t kind,
                        void (*make)(duk_context *context, uint32_t kind)) {
    syn_table *prototypes = &syn_script_of(context)->objects.prototypes;
    if (!push_listed(context, prototypes, kind)) {
        make(context, kind);
        syn_hold(context, -1);
        syn_check_allocated(
            context, syn_table_put(prototypes, kind, 0, (uintptr_t)duk_get_heapptr(context, -1)));
    }
}

void syn_objects_follow_schema(duk_context *context) {
    syn_script *script = syn_script_of(context);
    const syn_world *world = script->world;
    const syn_table *prototypes = &script->objects.prototypes;
    if (script->objects.schema_version == world->schemas.version) {
        return;
    }
    script->objects.schema_version = world->schemas.version;
    if (push_listed(context, prototypes, SYN_KIND_ENTITY)) {
        syn_define_type_methods(context);
        duk_pop(context);
    }
    for (uint32_t kind = 0; kind < world->pools.count; kind++) {
        if (push_listed(context, prototypes, kind)) {
            syn_update_component_prototype(context, world->pools.items[kind]);
            duk_pop(context);
        }
    }
}

void syn_push_wrapper(duk_context *context, uint64_t handle) {
    syn_script_objects *objects = &syn_script_of(context)->objects;
    duk_push_bare_object(context);
    duk_swap_top(context, -2);
    duk_set_prototype(context, -2);
    duk_seal(context, -1);
    void *object = duk_get_heapptr(context, -1);
    syn_check_allocated(context,
                        SYN_RESERVE(objects->handles, 1) &&
                            syn_table_put(&objects->by_handle, handle, 0, (uintptr_t)object));
    uint32_t tag = objects->free_tag;
    if (tag) {
        objects->free_tag = (uint32_t)objects->handles.items[tag - 1];
    } else {
        tag = ++objects->handles.count;
    }
    objects->handles.items[tag - 1] = handle;
    *syn_object_tag(object) = tag;
}

static bool is_visible_to_scripts(const syn_world *world, uint64_t handle) {
    uint32_t kind = syn_handle_kind(handle);
    return handle &&
           (kind == SYN_KIND_ENTITY || syn_type_is_scriptable(world->pools.items[kind]->type));
}

void syn_push_handle(duk_context *context, uint64_t handle) {
    syn_script *script = syn_script_of(context);
    if (!is_visible_to_scripts(script->world, handle)) {
        duk_push_null(context);
    } else if (!push_listed(context, &script->objects.by_handle, handle)) {
        uint32_t kind = syn_handle_kind(handle);
        syn_push_prototype(context, kind,
                           kind == SYN_KIND_ENTITY ? syn_make_entity_prototype
                                                   : syn_make_component_prototype);
        syn_push_wrapper(context, handle);
    }
}

syn_entity syn_optional_entity(duk_context *context, duk_idx_t index, const char *what) {
    if (duk_is_null_or_undefined(context, index)) {
        return 0;
    }
    syn_script *script = syn_script_of(context);
    void *object = duk_is_object(context, index) ? duk_get_heapptr(context, index) : NULL;
    uint64_t handle = syn_object_handle(script, object);
    if (syn_handle_kind(handle) != SYN_KIND_ENTITY) {
        syn_throw(context, SYN_ERR_TYPE, "%s must be an entity", what);
    }
    uint32_t slot = 0;
    syn_check(context, syn_resolve_entity(script->world, handle, &slot));
    return handle;
}

uint64_t *syn_push_handle_buffer(duk_context *context, uint32_t count) {
    /* A dynamic buffer is a block of its own, and so aligned. */
    return duk_push_dynamic_buffer(context, ((size_t)count + 1) * sizeof(uint64_t));
}

void syn_push_handles(duk_context *context, const uint64_t *handles, uint32_t count) {
    const syn_world *world = syn_script_of(context)->world;
    /* It has no prototype while it fills, so that no setter of the script's runs. */
    duk_push_array(context);
    duk_get_prototype(context, -1);
    duk_swap_top(context, -2);
    duk_push_undefined(context);
    duk_set_prototype(context, -2);
    duk_uarridx_t length = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (is_visible_to_scripts(world, handles[index])) {
            syn_push_handle(context, handles[index]);
            duk_put_prop_index(context, -2, length++);
        }
    }
    duk_swap_top(context, -2);
    duk_set_prototype(context, -2);
}

/* The place of `word` among `words`, or throws. */
static uint32_t find_word(duk_context *context, syn_text word, const char *what,
                          const char *const *words) {
    syn_suggestion suggestion = {.wanted = word};
    for (uint32_t place = 0; words[place]; place++) {
        if (syn_text_equal(word, syn_text_of(words[place]))) {
            return place;
        }
        syn_suggestion_offer(&suggestion, syn_text_of(words[place]));
    }
    syn_throw(context, SYN_ERR_ARGUMENT, "there is no %s %s%s", what, syn_quote(word).text,
              syn_suggestion_phrase(&suggestion).text);
}

void syn_require_options(duk_context *context, duk_idx_t index, const char *const *known) {
    index = duk_normalize_index(context, index);
    if (duk_is_undefined(context, index)) {
        duk_push_bare_object(context);
        duk_replace(context, index);
    }
    if (!duk_is_object(context, index) ||
        syn_object_handle(syn_script_of(context), duk_get_heapptr(context, index))) {
        syn_throw(context, SYN_ERR_TYPE, "options must be a plain object, such as {%s: ...}",
                  known[0]);
    }
    duk_enum(context, index, DUK_ENUM_OWN_PROPERTIES_ONLY);
    while (duk_next(context, -1, false)) {
        find_word(context, syn_require_text(context, -1, "an option"), "option", known);
        duk_pop(context);
    }
    duk_pop(context);
}

uint32_t syn_optional_word(duk_context *context, duk_idx_t index, const char *what,
                           const char *const *words, uint32_t fallback) {
    return duk_is_undefined(context, index)
               ? fallback
               : find_word(context, syn_require_text(context, index, what), what, words);
}

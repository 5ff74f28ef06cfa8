/* Systems that scripts register. They are the world's own, with a callback into the script. */
#include "script/api.h"
#include "syntity/query.h"

enum { MAX_SYSTEMS = 64, MAX_QUERIES = 16, MAX_FIELDS = 16 };

typedef struct script_query {
    syn_query query;
    syn_held name; /**< None for the one whose rows are `step.rows`. */
    syn_type_id fields[MAX_FIELDS];
    uint32_t field_count;
} script_query;

typedef struct syn_script_system {
    syn_script *script;
    syn_system system;
    syn_held function;
    bool enabled;
    SYN_ARRAY(script_query) queries;
} syn_script_system;

static void destroy_system(syn_script_system *system) {
    if (system->system) {
        syn_system_remove(system->script->world, system->system);
    }
    syn_free(system->queries.items);
    syn_free(system);
}

void syn_script_remove_systems(syn_script *script) {
    for (uint32_t index = 0; index < script->systems.count; index++) {
        destroy_system(script->systems.items[index]);
    }
    SYN_ARRAY_FREE(script->systems);
}

static syn_status apply_enabled(const syn_script_system *system) {
    return syn_system_set_enabled(system->script->world, system->system,
                                  system->enabled && !system->script->scripts->systems_suspended);
}

void syn_scripts_suspend_systems(syn_scripts *scripts, bool suspended) {
    if (scripts->systems_suspended == suspended) {
        return;
    }
    scripts->systems_suspended = suspended;
    for (uint32_t index = 0; index < scripts->all.count; index++) {
        const syn_script *script = scripts->all.items[index];
        for (uint32_t system = 0; system < script->systems.count; system++) {
            apply_enabled(script->systems.items[system]);
        }
    }
}

/* Gives each row of the array at `rows` a member, with the name that it takes from the stack. */
static void define_in_rows(duk_context *context, duk_idx_t rows, const uint64_t *handles,
                           uint32_t count) {
    for (uint32_t row = 0; row < count; row++) {
        duk_get_prop_index(context, rows, row);
        duk_dup(context, -2);
        syn_push_handle(context, handles[row]);
        syn_define_value(context);
        duk_pop(context);
    }
    duk_pop(context);
}

static void push_rows(duk_context *context, const script_query *query) {
    syn_world *world = syn_script_of(context)->world;
    uint32_t count = 0;
    syn_check(context, syn_query_get_entities(world, query->query, NULL, 0, &count));
    uint64_t *handles = syn_push_handle_buffer(context, count);
    duk_idx_t rows = duk_push_array(context);
    for (uint32_t row = 0; row < count; row++) {
        duk_push_uint(context, row);
        duk_push_object(context);
        syn_define_value(context);
    }
    uint32_t listed = 0;
    syn_check(context, syn_query_get_entities(world, query->query, handles, count, &listed));
    duk_push_string(context, "entity");
    define_in_rows(context, rows, handles, count);
    for (uint32_t field = 0; field < query->field_count; field++) {
        const syn_type *type = syn_schema_type(world->engine, query->fields[field]);
        if (!type) {
            continue;
        }
        syn_check(context,
                  syn_query_get_components(world, query->query, field, handles, count, &listed));
        syn_push_text(context, type->name);
        define_in_rows(context, rows, handles, count);
        for (uint32_t place = 0; place < type->former_names.count; place++) {
            if (syn_schema_type_named(world->engine, type->former_names.items[place]) == type) {
                syn_push_text(context, type->former_names.items[place]);
                define_in_rows(context, rows, handles, count);
            }
        }
    }
    duk_remove(context, -2);
}

typedef struct step {
    const syn_script_system *system;
    double dt;
    bool returned;
} step;

static duk_ret_t run_step(duk_context *context, void *argument) {
    step *current = argument;
    const syn_script_system *system = current->system;
    syn_push_held(context, system->function);
    duk_push_object(context);
    duk_push_string(context, "dt");
    duk_push_number(context, current->dt);
    syn_define_value(context);
    duk_push_string(context, "rows");
    if (system->queries.count > 0 && !system->queries.items[0].name) {
        push_rows(context, &system->queries.items[0]);
    } else {
        duk_push_array(context);
    }
    syn_define_value(context);
    duk_push_string(context, "queries");
    duk_push_object(context);
    for (uint32_t index = 0; index < system->queries.count; index++) {
        if (system->queries.items[index].name) {
            syn_push_held(context, system->queries.items[index].name);
            push_rows(context, &system->queries.items[index]);
            syn_define_value(context);
        }
    }
    syn_define_value(context);
    duk_call(context, 1);
    current->returned = true;
    return 0;
}

/* A script's error is its own, and never ends the tick. */
static syn_status run_system(void *user, syn_world *world, double dt) {
    step current = {.system = user, .dt = dt};
    syn_script_call(current.system->script, run_step, &current);
    world->tracking.reader->reader_failed = !current.returned;
    return SYN_OK;
}

/* Checks the type, and for "Light.range" the property, of the term on top of the stack. */
static const syn_type *require_term_type(duk_context *context, syn_text name, syn_term term) {
    const syn_engine *engine = syn_script_of(context)->world->engine;
    uint32_t dot = name.length;
    if (term == SYN_TERM_CHANGED && !syn_schema_type_named(engine, name)) {
        const char *last = strrchr(name.data, '.');
        dot = last ? (uint32_t)(last - name.data) : dot;
    }
    syn_push_text(context, (syn_text){name.data, dot});
    const syn_type *type = syn_require_type(context, -1);
    if (dot < name.length && !type->is_interface) {
        syn_push_text(context, (syn_text){name.data + dot + 1, name.length - dot - 1});
        syn_require_property(context, -1, type);
        duk_pop(context);
    }
    duk_pop(context);
    return type;
}

static void add_terms(duk_context *context, script_query *query, syn_term term, const char *word) {
    syn_world *world = syn_script_of(context)->world;
    if (!duk_is_array(context, -1)) {
        syn_throw(context, SYN_ERR_TYPE, "a query's %s must be an array of types", word);
    }
    for (duk_uarridx_t index = 0; index < duk_get_length(context, -1); index++) {
        duk_get_prop_index(context, -1, index);
        syn_text name = syn_require_name(context, -1, "a query's term");
        syn_check(context, syn_check_text(world, "a query's term", name, SYN_MAX_NAME_BYTES));
        syn_type_id type_id = require_term_type(context, name, term)->type_id;
        uint32_t field = 0;
        syn_check(context,
                  syn_query_add_term(world, query->query, term, name.data, name.length, &field));
        if (field < MAX_FIELDS) {
            query->fields[field] = type_id;
            query->field_count += field == query->field_count;
        }
        duk_pop(context);
    }
}

/* Adds the query that is described on top of the stack. */
static void add_query(duk_context *context, syn_script_system *system, syn_text name,
                      syn_held held_name) {
    static const char *const options[] = {"write",   "read",         "optional", "without",
                                          "changed", "parentsFirst", NULL};
    static const syn_term terms[] = {SYN_TERM_WRITE, SYN_TERM_READ, SYN_TERM_OPTIONAL,
                                     SYN_TERM_WITHOUT, SYN_TERM_CHANGED};
    if (system->queries.count >= MAX_QUERIES) {
        syn_throw(context, SYN_ERR_LIMIT, "a script's system may have %d queries", MAX_QUERIES);
    }
    syn_check_allocated(context, SYN_PUSH(system->queries, (script_query){.name = held_name}));
    script_query *query = &system->queries.items[system->queries.count - 1];
    syn_require_options(context, -1, options);
    duk_get_prop_string(context, -1, "parentsFirst");
    syn_query_order order =
        duk_opt_boolean(context, -1, false) ? SYN_ORDER_PARENTS_FIRST : SYN_ORDER_STORAGE;
    duk_pop(context);
    syn_check(context, syn_query_create(system->script->world, system->system, name.data,
                                        name.length, order, &query->query));
    for (uint32_t term = 0; term < SYN_COUNT_OF(terms); term++) {
        duk_get_prop_string(context, -1, options[term]);
        if (!duk_is_undefined(context, -1)) {
            add_terms(context, query, terms[term], options[term]);
        }
        duk_pop(context);
    }
}

static void add_queries(duk_context *context, syn_script_system *system) {
    duk_get_prop_string(context, 1, "query");
    if (!duk_is_undefined(context, -1)) {
        add_query(context, system, syn_text_of(""), 0);
    }
    duk_get_prop_string(context, 1, "queries");
    if (duk_is_undefined(context, -1)) {
        return;
    }
    duk_enum(context, -1, DUK_ENUM_OWN_PROPERTIES_ONLY);
    while (duk_next(context, -1, true)) {
        syn_held name = syn_hold(context, -2);
        add_query(context, system, syn_require_text(context, -2, "a query's name"), name);
        duk_pop_2(context);
    }
}

static syn_text option_text(duk_context *context, const char *name, const char *fallback) {
    duk_get_prop_string(context, 1, name);
    return duk_is_undefined(context, -1) ? syn_text_of(fallback)
                                         : syn_require_text(context, -1, name);
}

static duk_ret_t configure(duk_context *context, void *argument) {
    syn_script_system *system = argument;
    syn_world *world = system->script->world;
    syn_text name = option_text(context, "name", "script");
    syn_text stage = option_text(context, "stage", "update");
    duk_get_prop_string(context, 1, "priority");
    double priority = duk_opt_number(context, -1, 0);
    if (!(priority >= INT32_MIN && priority <= INT32_MAX) || priority != (int32_t)priority) {
        syn_throw(context, SYN_ERR_VALUE, "the priority must be a 32-bit integer");
    }
    system->function = syn_hold(context, 0);
    syn_check(context, syn_system_add(world, name.data, name.length, stage.data, stage.length,
                                      (int32_t)priority, &system->system));
    syn_check(context, syn_system_set_callback(world, system->system, run_system, system));
    add_queries(context, system);
    syn_check(context, apply_enabled(system));
    return 0;
}

/* Takes a system off its script's list, and lets go of what it held. */
static void discard(duk_context *context, syn_script_system *system) {
    syn_script *script = system->script;
    syn_let_go(context, system->function);
    for (uint32_t index = 0; index < system->queries.count; index++) {
        syn_let_go(context, system->queries.items[index].name);
    }
    uint32_t place = 0;
    while (script->systems.items[place] != system) {
        place++;
    }
    script->systems.items[place] = script->systems.items[--script->systems.count];
    destroy_system(system);
}

static syn_script_system *this_system(duk_context *context) {
    const syn_script *script = syn_script_of(context);
    uint64_t handle = syn_this_handle(context);
    for (uint32_t index = 0; handle && index < script->systems.count; index++) {
        if (script->systems.items[index]->system == handle) {
            return script->systems.items[index];
        }
    }
    syn_throw(context, SYN_ERR_HANDLE, "this system has been removed");
}

static duk_ret_t get_enabled(duk_context *context) {
    duk_push_boolean(context, this_system(context)->enabled);
    return 1;
}

static duk_ret_t set_enabled(duk_context *context) {
    syn_script_system *system = this_system(context);
    system->enabled = duk_require_boolean(context, 0);
    syn_check(context, apply_enabled(system));
    return 0;
}

static duk_ret_t remove_system(duk_context *context) {
    discard(context, this_system(context));
    return 0;
}

static void make_prototype(duk_context *context, uint32_t kind) {
    static const syn_member members[] = {
        {"enabled", get_enabled, SYN_ACCESSOR, 0, set_enabled},
        {"remove", remove_system, 0},
        {NULL},
    };
    (void)kind;
    duk_push_object(context);
    syn_define_members(context, members);
}

static duk_ret_t add_system(duk_context *context) {
    static const char *const options[] = {"stage", "priority", "name", "query", "queries", NULL};
    syn_script *script = syn_script_of(context);
    if (!duk_is_function(context, 0)) {
        syn_throw(context, SYN_ERR_TYPE, "the system must be a function");
    }
    syn_require_options(context, 1, options);
    if (script->systems.count >= MAX_SYSTEMS) {
        syn_throw(context, SYN_ERR_LIMIT, "a script may have %d systems", MAX_SYSTEMS);
    }
    syn_check_allocated(context, SYN_RESERVE(script->systems, 1));
    syn_script_system *system = syn_malloc(sizeof *system);
    if (!system) {
        syn_script_stop(context, SYN_VIOLATION_HOST_MEMORY);
    }
    *system = (syn_script_system){.script = script, .enabled = true};
    script->systems.items[script->systems.count++] = system;
    if (duk_safe_call(context, configure, system, 0, 1) != DUK_EXEC_SUCCESS) {
        discard(context, system);
        syn_rethrow(context);
    }
    syn_push_prototype(context, SYN_KIND_SYSTEM, make_prototype);
    syn_push_wrapper(context, system->system);
    return 1;
}

const syn_member syn_system_members[] = {{"addSystem", add_system, 2}, {NULL}};

/* Making queries, and listing their rows. */
#include "syntity/change.h"
#include "systems/systems.h"

void syn_query_free(syn_systems *systems, syn_query_state *query) {
    if (query->handle) {
        syn_registry_remove(&systems->queries, query->handle);
    }
    for (uint32_t index = 0; index < SYN_MAX_FIELDS; index++) {
        syn_free(query->fields[index].pools.items);
        syn_engine_destroy(query->fields[index].engine);
    }
    for (uint32_t index = 0; index < query->changed.count; index++) {
        syn_blob_release(query->changed.items[index].name);
    }
    for (uint32_t index = 0; index < query->candidates.count; index++) {
        syn_bitset_free(&query->candidates.items[index]);
    }
    for (uint32_t index = 0; index < query->views.count; index++) {
        syn_free(query->views.items[index].block);
    }
    syn_blob_release(query->name);
    syn_free(query->excluded.items);
    syn_free(query->without.items);
    syn_free(query->changed.items);
    syn_free(query->rows.items);
    syn_free(query->runs.items);
    syn_free(query->candidates.items);
    syn_free(query->views.items);
    syn_free(query);
}

static syn_query_state *find_query(const syn_system_state *system, syn_text name) {
    for (uint32_t index = 0; system && index < system->queries.count; index++) {
        if (syn_text_equal(syn_blob_text(system->queries.items[index]->name), name)) {
            return system->queries.items[index];
        }
    }
    return NULL;
}

syn_status syn_query_create(syn_world *world, syn_system system, const char *name,
                            uint32_t name_length, syn_query_order order, syn_query *out_query) {
    SYN_REQUIRE(world, out_query && (uint32_t)order <= SYN_ORDER_PARENTS_FIRST);
    syn_systems *systems = syn_systems_of(world);
    syn_text text = {name, name_length};
    syn_system_state *owner = NULL;
    *out_query = 0;
    SYN_TRY(system ? syn_resolve_system(world, system, &owner) : SYN_OK);
    SYN_TRY(syn_check_text(world, "a query's name", text, SYN_MAX_NAME_BYTES));
    if (name_length > 0 && find_query(owner, text)) {
        return syn_fail(world, SYN_ERR_ARGUMENT, "the system has a query %s already",
                        syn_quote(text).text);
    }
    syn_query_state *query = syn_calloc(1, sizeof *query);
    if (!query) {
        return syn_fail_memory(world);
    }
    query->system = owner;
    query->order = order;
    query->schema_version = world->schemas.version;
    syn_status status =
        syn_blob_create(text, &query->name) && (!owner || SYN_RESERVE(owner->queries, 1))
            ? syn_registry_add(world, &systems->queries, SYN_KIND_QUERY, query, &query->handle)
            : syn_fail_memory(world);
    if (status != SYN_OK) {
        syn_query_free(systems, query);
        return status;
    }
    if (owner) {
        owner->queries.items[owner->queries.count++] = query;
    }
    *out_query = query->handle;
    return SYN_OK;
}

syn_status syn_query_destroy(syn_world *world, syn_query query) {
    SYN_REQUIRE(world, true);
    syn_query_state *state = NULL;
    SYN_TRY(syn_resolve_query(world, query, &state));
    syn_system_state *owner = state->system;
    if (owner) {
        if (state->chunk_rows > 0) {
            SYN_TRY(syn_chunk_commit(world, state));
        }
        syn_query_state **place = owner->queries.items;
        while (*place != state) {
            place++;
        }
        *place = owner->queries.items[--owner->queries.count];
    }
    syn_query_free(syn_systems_of(world), state);
    return SYN_OK;
}

syn_status syn_query_find(syn_world *world, syn_system system, const char *name,
                          uint32_t name_length, syn_query *out_query) {
    SYN_REQUIRE(world, (name || !name_length) && out_query);
    syn_system_state *owner = NULL;
    SYN_TRY(syn_resolve_system(world, system, &owner));
    const syn_query_state *query = find_query(owner, (syn_text){name, name_length});
    if (!query) {
        return syn_fail(world, SYN_ERR_NOT_FOUND, "system %s has no query %s",
                        syn_quote(syn_blob_text(owner->name)).text,
                        syn_quote((syn_text){name, name_length}).text);
    }
    *out_query = query->handle;
    return SYN_OK;
}

/* Appends the pools of a type or an interface, all or none. */
static syn_status list_pools(syn_world *world, const syn_query_state *query, const syn_type *type,
                             syn_pool_list *list) {
    uint32_t old_count = list->count;
    for (uint32_t index = 0; index < world->engine->component_type_count; index++) {
        syn_pool *pool = syn_find_pool(world, world->engine->types[index].type_id);
        if (syn_pool_matches(pool, type) &&
            (!SYN_PUSH(*list, pool) ||
             (query->system && syn_watcher_add(world, &query->system->watcher, pool) != SYN_OK))) {
            list->count = old_count;
            return syn_fail_memory(world);
        }
    }
    return SYN_OK;
}

static void set_type(const syn_world *world, syn_field *field, const syn_type *type) {
    syn_engine_retain(world->engine);
    syn_engine_destroy(field->engine);
    field->engine = world->engine;
    field->type = type;
}

syn_status syn_query_follow_schema(syn_world *world, syn_query_state *query) {
    if (query->schema_version == world->schemas.version) {
        return SYN_OK;
    }
    query->built = false;
    for (uint32_t index = 0; index < query->field_count; index++) {
        syn_field *field = &query->fields[index];
        const syn_type *type = syn_schema_type(world->engine, field->type->type_id);
        field->pools.count = 0;
        if (type) {
            set_type(world, field, type);
            SYN_TRY(list_pools(world, query, type, &field->pools));
        }
    }
    query->without.count = 0;
    for (uint32_t index = 0; index < query->excluded.count; index++) {
        const syn_type *type = syn_schema_type(world->engine, query->excluded.items[index]);
        SYN_TRY(type ? list_pools(world, query, type, &query->without) : SYN_OK);
    }
    query->schema_version = world->schemas.version;
    return SYN_OK;
}

static syn_status ensure_field(syn_world *world, syn_query_state *query, const syn_type *type,
                               uint32_t *out_field) {
    *out_field = 0;
    while (*out_field < query->field_count &&
           query->fields[*out_field].type->type_id != type->type_id) {
        ++*out_field;
    }
    if (*out_field < query->field_count) {
        return SYN_OK;
    }
    if (query->field_count == SYN_MAX_FIELDS) {
        return syn_fail(world, SYN_ERR_LIMIT, "a query has at most %d fields", SYN_MAX_FIELDS);
    }
    SYN_TRY(list_pools(world, query, type, &query->fields[*out_field].pools));
    set_type(world, &query->fields[query->field_count++], type);
    return SYN_OK;
}

static syn_status parse_term(syn_world *world, syn_term term, syn_text text,
                             const syn_type **out_type, const syn_property **out_property) {
    *out_type = syn_lookup_type(world, text);
    if (*out_type) {
        return SYN_OK;
    }
    syn_text type_name;
    syn_text property_name;
    *out_type = syn_lookup_dotted(world, text, &type_name, &property_name);
    if (!*out_type) {
        syn_fail_type(world, term == SYN_TERM_CHANGED ? type_name : text);
        return SYN_ERR_NOT_FOUND;
    }
    if (term != SYN_TERM_CHANGED) {
        return syn_fail(world, SYN_ERR_ARGUMENT,
                        "%s names a property, which only a changed term can", syn_quote(text).text);
    }
    *out_property = syn_lookup_property(*out_type, property_name);
    return *out_property ? SYN_OK : syn_fail_property(world, *out_type, property_name);
}

static syn_status exclude(syn_world *world, syn_query_state *query, const syn_type *type) {
    if (!SYN_RESERVE(query->excluded, 1)) {
        return syn_fail_memory(world);
    }
    SYN_TRY(list_pools(world, query, type, &query->without));
    query->excluded.items[query->excluded.count++] = type->type_id;
    return SYN_OK;
}

static syn_status add_changed_term(syn_world *world, syn_query_state *query, const syn_type *type,
                                   const syn_property *property, uint32_t *out_field) {
    syn_blob *name = NULL;
    if (!SYN_RESERVE(query->changed, 1) ||
        (property && type->is_interface && !syn_blob_create(property->name, &name))) {
        return syn_fail_memory(world);
    }
    syn_status status = ensure_field(world, query, type, out_field);
    if (status != SYN_OK) {
        syn_blob_release(name);
        return status;
    }
    query->changed.items[query->changed.count++] =
        (syn_changed_term){*out_field, property ? property->key : SYN_ANY_KEY, name};
    return SYN_OK;
}

static syn_status add_term(syn_world *world, syn_query_state *query, syn_term term, syn_text text,
                           uint32_t *out_field) {
    const syn_type *type = NULL;
    const syn_property *property = NULL;
    SYN_TRY(parse_term(world, term, text, &type, &property));
    query->built = false;
    if (term == SYN_TERM_WITHOUT) {
        return exclude(world, query, type);
    }
    if (term == SYN_TERM_CHANGED) {
        return add_changed_term(world, query, type, property, out_field);
    }
    SYN_TRY(ensure_field(world, query, type, out_field));
    query->fields[*out_field].written |= term == SYN_TERM_WRITE;
    query->fields[*out_field].optional |= term == SYN_TERM_OPTIONAL;
    return SYN_OK;
}

syn_status syn_query_add_term(syn_world *world, syn_query query, syn_term term, const char *name,
                              uint32_t name_length, uint32_t *out_field) {
    SYN_REQUIRE(world, (name || !name_length) && (uint32_t)term <= SYN_TERM_CHANGED);
    syn_query_state *state = NULL;
    uint32_t field = UINT32_MAX;
    SYN_TRY(syn_resolve_query(world, query, &state));
    if (state->system && state->system == syn_systems_of(world)->running) {
        return syn_fail(world, SYN_ERR_STATE, "cannot change the queries of a running system");
    }
    SYN_TRY(add_term(world, state, term, (syn_text){name, name_length}, &field));
    if (out_field) {
        *out_field = field;
    }
    return SYN_OK;
}

syn_status syn_require_field(syn_world *world, const syn_query_state *query, uint32_t field) {
    if (field >= query->field_count) {
        return syn_fail(world, SYN_ERR_NOT_FOUND,
                        "the query has no field %u: it has %u, counted from 0", (unsigned)field,
                        (unsigned)query->field_count);
    }
    return SYN_OK;
}

static syn_status list_rows(syn_world *world, syn_query_state *query, uint32_t place,
                            uint64_t *out_handles, uint32_t capacity, uint32_t *out_count) {
    SYN_TRY(syn_query_build(world, query));
    for (uint32_t row = 0; row < query->row_count && row < capacity; row++) {
        out_handles[row] = syn_query_row(query, row)[place];
    }
    *out_count = query->row_count;
    return SYN_OK;
}

syn_status syn_query_get_entities(syn_world *world, syn_query query, syn_entity *out_entities,
                                  uint32_t capacity, uint32_t *out_count) {
    SYN_REQUIRE(world, (out_entities || !capacity) && out_count);
    syn_query_state *state = NULL;
    SYN_TRY(syn_resolve_query(world, query, &state));
    return list_rows(world, state, 0, out_entities, capacity, out_count);
}

syn_status syn_query_get_components(syn_world *world, syn_query query, uint32_t field,
                                    syn_component *out_components, uint32_t capacity,
                                    uint32_t *out_count) {
    SYN_REQUIRE(world, (out_components || !capacity) && out_count);
    syn_query_state *state = NULL;
    SYN_TRY(syn_resolve_query(world, query, &state));
    SYN_TRY(syn_require_field(world, state, field));
    return list_rows(world, state, field + 1, out_components, capacity, out_count);
}

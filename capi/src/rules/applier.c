#include "rules/applier.h"

#include "rules/execution.h"
#include "schema/validate.h"
#include "world/edit.h"

enum { WRITES_AT_ONCE = 32 };

static syn_status unreadable(const syn_applier *applier) {
    return syn_fail_unreadable(applier->world, "an operation");
}

static syn_id read_entity(syn_applier *applier, syn_reader *reader) {
    return syn_read_reference(reader, applier->definitions, &applier->previous);
}

static uint32_t find_entity(const syn_applier *applier, syn_id id) {
    return syn_entities_find(&applier->world->entities, id);
}

static syn_status need_entity(const syn_applier *applier, syn_id id, uint32_t *out_entity) {
    *out_entity = find_entity(applier, id);
    if (*out_entity) {
        return SYN_OK;
    }
    return syn_fail(applier->world, SYN_ERR_NOT_FOUND,
                    "entity %s is not in the space: it was destroyed, or its creation was refused",
                    syn_id_format(id).text);
}

static syn_status revert_pending(syn_applier *applier) {
    syn_status (*revert)(void *) = applier->revert_pending;
    applier->revert_pending = NULL;
    return revert ? revert(applier->client) : SYN_OK;
}

static bool is_left_out(const syn_applier *applier, const syn_pool *pool) {
    return applier->is_client && (pool->disputed || !pool->replicate);
}

/* A space may hold more types or keys than fit beside a client's own. The client then goes without
 * them, since failing would shut it out of the space. */
static bool does_without(syn_applier *applier, syn_status status) {
    if (status != SYN_ERR_LIMIT || applier->execution || !applier->is_client) {
        return false;
    }
    if (!applier->left_out) {
        syn_log(applier->world, SYN_LOG_WARNING, syn_text_of(applier->world->error.text));
    }
    applier->left_out = true;
    return true;
}

/* What the space cannot take of a request is dropped alone, and the rest of its group goes on. */
static syn_status drop_if_disputed(syn_applier *applier, syn_status status) {
    if (does_without(applier, status)) {
        return SYN_OK;
    }
    if (status != SYN_ERR_CONFLICT || !applier->execution || applier->is_whole) {
        return status;
    }
    syn_execution_refuse(applier->execution, SYN_REFUSED_EDIT, status, applier->subject);
    return SYN_OK;
}

/* Entities. */

/* Whether to make the entity. */
static syn_status make_way(const syn_applier *applier, syn_lifetime lifetime, bool *out_absent) {
    syn_world *world = applier->world;
    uint32_t other = syn_entities_find_any(&world->entities, applier->subject);
    *out_absent = !other || !syn_slot_visible(&world->entities, other);
    if (!other || syn_slot_lifetime(&world->entities, other) == lifetime) {
        return SYN_OK;
    }
    if (!*out_absent && syn_slot_lifetime(&world->entities, other) == SYN_LIFETIME_LOCAL) {
        *out_absent = true;
        return syn_edit_destroy(world, other);
    }
    if (!*out_absent && applier->execution && lifetime == SYN_LIFETIME_PERSISTENT) {
        return syn_fail(world, SYN_ERR_STATE,
                        "%s was made as a session entity first, so it would not be saved",
                        syn_describe_entity(world, other).text);
    }
    /* The log is written from the batch's journal, by each entity's lifetime at the end of it. */
    if (*out_absent && !applier->is_client && applier->execution) {
        return syn_fail(world, SYN_ERR_STATE,
                        "entity %s cannot be destroyed and made again with another lifetime in one "
                        "batch; flush between the two",
                        syn_id_format(applier->subject).text);
    }
    return SYN_OK;
}

static syn_status apply_create(syn_applier *applier, syn_reader *reader, uint32_t flags) {
    applier->subject = read_entity(applier, reader);
    syn_text name = {"", 0};
    if (flags & SYN_CREATE_NAMED) {
        name = syn_read_utf8(reader, SYN_MAX_NAME_BYTES);
    }
    syn_id parent_id = flags & SYN_CREATE_CHILD ? read_entity(applier, reader) : (syn_id){0};
    if (reader->failed) {
        return unreadable(applier);
    }
    syn_lifetime lifetime =
        flags & SYN_CREATE_SESSION ? SYN_LIFETIME_SESSION : SYN_LIFETIME_PERSISTENT;
    bool absent = false;
    SYN_TRY(make_way(applier, lifetime, &absent));
    if (!absent) {
        return applier->is_move ? syn_fail(applier->world, SYN_ERR_STATE,
                                           "entity %s cannot move into a space that has it already",
                                           syn_id_format(applier->subject).text)
                                : SYN_OK;
    }
    uint32_t parent = 0;
    if (flags & SYN_CREATE_CHILD) {
        SYN_TRY(need_entity(applier, parent_id, &parent));
    }
    uint32_t entity = 0;
    SYN_TRY(
        syn_edit_create(applier->world, &applier->subject, lifetime, applier->creator, &entity));
    if (name.length) {
        SYN_TRY(syn_edit_name(applier->world, entity, name));
    }
    return parent ? syn_edit_parent(applier->world, entity, parent) : SYN_OK;
}

static syn_status apply_destroy(syn_applier *applier, syn_reader *reader, bool is_required) {
    applier->subject = read_entity(applier, reader);
    if (reader->failed) {
        return unreadable(applier);
    }
    uint32_t entity = find_entity(applier, applier->subject);
    if (!entity) {
        return is_required ? need_entity(applier, applier->subject, &entity) : SYN_OK;
    }
    return syn_edit_destroy(applier->world, entity);
}

static syn_status apply_name(syn_applier *applier, syn_reader *reader) {
    applier->subject = read_entity(applier, reader);
    syn_text name = syn_read_utf8(reader, SYN_MAX_NAME_BYTES);
    if (reader->failed) {
        return unreadable(applier);
    }
    uint32_t entity = 0;
    SYN_TRY(need_entity(applier, applier->subject, &entity));
    return syn_edit_name(applier->world, entity, name);
}

static syn_status apply_parent(syn_applier *applier, syn_reader *reader, bool has_parent) {
    applier->subject = read_entity(applier, reader);
    syn_id parent_id = has_parent ? read_entity(applier, reader) : (syn_id){0};
    if (reader->failed) {
        return unreadable(applier);
    }
    uint32_t entity = 0;
    uint32_t parent = 0;
    SYN_TRY(need_entity(applier, applier->subject, &entity));
    if (has_parent) {
        SYN_TRY(need_entity(applier, parent_id, &parent));
    }
    return syn_edit_parent(applier->world, entity, parent);
}

/* Components. */

static syn_status bind_pool(const syn_applier *applier, syn_type_id type_id, syn_text id,
                            syn_pool **out_pool) {
    if (applier->execution) {
        SYN_TRY(syn_execution_admit_type(applier->execution, type_id, id));
    }
    return syn_ensure_pool(applier->world, type_id, out_pool);
}

static syn_status bind_column(const syn_applier *applier, syn_pool *pool, uint32_t key,
                              uint32_t type, syn_column **out_column) {
    *out_column = NULL;
    if (applier->execution) {
        SYN_TRY(syn_execution_admit_key(applier->execution, pool, key, type));
    }
    return syn_ensure_column(applier->world, pool, key, (syn_value_type)type, out_column);
}

static syn_status bind_shape(syn_applier *applier, syn_shape *shape) {
    syn_pool *pool = NULL;
    SYN_TRY(bind_pool(applier, shape->type_id, shape->id, &pool));
    shape->defaults.count = 0;
    uint32_t known = 0;
    bool dropped = false;
    for (syn_reader reader = shape->properties; reader.left > 0;) {
        uint32_t key = syn_read_u32(&reader);
        uint32_t type = syn_read_u32(&reader);
        syn_default given = {.value = syn_read_typed(&reader, type)};
        syn_status status = bind_column(applier, pool, key, type, &given.column);
        if (status != SYN_OK && status != SYN_ERR_CONFLICT && !does_without(applier, status)) {
            return status;
        }
        if (!given.column) {
            dropped = true;
            continue;
        }
        known += given.column->property != NULL;
        bool is_usual =
            given.column->property &&
            syn_cell_holds(given.column->type, given.column->default_cell, &given.value);
        if (!is_usual && !SYN_PUSH(shape->defaults, given)) {
            return syn_fail_memory(applier->world);
        }
    }
    if (applier->execution && !applier->is_client && (dropped || known != pool->known_count)) {
        applier->execution->verbatim = false;
    }
    shape->pool = pool;
    return SYN_OK;
}

static syn_status write_value(const syn_applier *applier, syn_ref component, syn_column *column,
                              const syn_value *value, bool copied) {
    syn_author *author = &applier->world->author;
    bool was_copied = author->copied;
    if (applier->execution) {
        author->copied =
            syn_execution_may_copy(applier->execution, component.pool, column, value, copied);
    }
    syn_status status = syn_edit_value(applier->world, component, column, value);
    author->copied = was_copied;
    return status;
}

static syn_status write_defaults(const syn_applier *applier, const syn_shape *shape,
                                 syn_ref component) {
    for (uint32_t index = 0; index < shape->defaults.count; index++) {
        const syn_default *given = &shape->defaults.items[index];
        if (applier->execution) {
            SYN_TRY(syn_execution_spend(applier->execution, &given->value));
        }
        SYN_TRY(write_value(applier, component, given->column, &given->value, true));
    }
    return SYN_OK;
}

static syn_status apply_add(syn_applier *applier, syn_reader *reader, bool named) {
    applier->subject = read_entity(applier, reader);
    uint32_t index = syn_read_u32(reader);
    uint64_t id = syn_read_at_most(reader, SYN_MAX_COMPONENT_ID);
    uint32_t number = (uint32_t)syn_read_at_most(reader, SYN_FIRST_LOCAL_NUMBER);
    syn_text name = named ? syn_read_utf8(reader, SYN_MAX_NAME_BYTES) : (syn_text){"", 0};
    if (reader->failed || index >= applier->definitions->shapes.count) {
        return unreadable(applier);
    }
    syn_shape *shape = &applier->definitions->shapes.items[index];
    uint32_t entity = 0;
    SYN_TRY(need_entity(applier, applier->subject, &entity));
    if (!shape->pool) {
        syn_status status = bind_shape(applier, shape);
        if (status != SYN_OK) {
            return drop_if_disputed(applier, status);
        }
    }
    if (is_left_out(applier, shape->pool)) {
        applier->left_out = true;
        return SYN_OK;
    }
    syn_ref component = syn_find_component(applier->world, entity, shape->pool, id);
    if (component.pool) {
        return syn_table_put(&applier->found, syn_ref_handle(component), 0, 1)
                   ? SYN_OK
                   : syn_fail_memory(applier->world);
    }
    SYN_TRY(syn_edit_add(applier->world, entity, shape->pool, id,
                         number ? number - 1 : SYN_NEXT_NUMBER, name, &component));
    syn_table_remove(&applier->found, syn_ref_handle(component), 0);
    return write_defaults(applier, shape, component);
}

static syn_status apply_remove(syn_applier *applier, syn_reader *reader, bool is_required) {
    syn_world *world = applier->world;
    applier->subject = read_entity(applier, reader);
    syn_type_id type_id = syn_read_at_most(reader, SYN_MAX_TYPE_ID);
    uint64_t id = syn_read_at_most(reader, SYN_MAX_COMPONENT_ID);
    if (reader->failed) {
        return unreadable(applier);
    }
    const syn_pool *pool = syn_find_pool(world, type_id);
    uint32_t entity = find_entity(applier, applier->subject);
    bool is_other_type =
        (pool && is_left_out(applier, pool)) ||
        (applier->execution && syn_execution_is_foreign(applier->execution, type_id));
    syn_ref component =
        entity && !is_other_type ? syn_find_component(world, entity, pool, id) : (syn_ref){0};
    if (component.pool) {
        return syn_edit_remove(world, component);
    }
    return is_required
               ? syn_fail(world, SYN_ERR_NOT_FOUND,
                          "the %s to remove is not on entity %s: it was removed already, or "
                          "its add was refused",
                          syn_describe_type(world, type_id).text,
                          syn_id_format(applier->subject).text)
               : SYN_OK;
}

/* Values. */

typedef struct value_write {
    syn_id entity;
    uint64_t id;
    syn_value value;
    syn_ref component; /* If it was found ahead of its turn. */
} value_write;

static syn_ref find_target(const syn_applier *applier, const syn_pool *pool,
                           const value_write *write) {
    uint32_t entity = find_entity(applier, write->entity);
    return entity ? syn_find_component(applier->world, entity, pool, write->id) : (syn_ref){0};
}

/* A lookup is a chain of cache misses. Those of different writes overlap if they come together. */
static void find_targets(const syn_applier *applier, const syn_column_definition *definition,
                         value_write *writes, uint32_t count) {
    uint32_t entities[WRITES_AT_ONCE];
    for (uint32_t index = 0; index < count; index++) {
        entities[index] = find_entity(applier, writes[index].entity);
    }
    for (uint32_t index = 0; index < count; index++) {
        syn_ref found =
            syn_find_component(applier->world, entities[index], definition->pool, writes[index].id);
        if (found.pool) {
            SYN_PREFETCH(syn_column_at(definition->column, found.row));
        }
        writes[index].component = found;
    }
}

SYN_NOINLINE static syn_status refuse_absent(const syn_applier *applier,
                                             const syn_column_definition *definition) {
    uint32_t entity = 0;
    SYN_TRY(need_entity(applier, applier->subject, &entity));
    return syn_fail(applier->world, SYN_ERR_NOT_FOUND,
                    "%s: the component is not on %s: it was removed, or its add was refused",
                    syn_describe_column(definition->pool, definition->column).text,
                    syn_describe_entity(applier->world, entity).text);
}

static syn_status store_value(syn_applier *applier, syn_column_definition *definition,
                              const value_write *write) {
    syn_world *world = applier->world;
    if (!definition->column) {
        SYN_TRY(bind_pool(applier, definition->type_id, (syn_text){"", 0}, &definition->pool));
        SYN_TRY(bind_column(applier, definition->pool, definition->key, definition->type,
                            &definition->column));
    }
    if (is_left_out(applier, definition->pool)) {
        return SYN_OK;
    }
    syn_ref component = write->component;
    if (!component.pool || !syn_ref_visible(component)) {
        component = find_target(applier, definition->pool, write);
    }
    if (applier->revert_pending && (!component.pool || syn_history_touches(world, component))) {
        SYN_TRY(revert_pending(applier));
        component = find_target(applier, definition->pool, write);
    }
    if (!component.pool) {
        return refuse_absent(applier, definition);
    }
    if (applier->initial && syn_table_find(&applier->found, syn_ref_handle(component), 0)) {
        return SYN_OK;
    }
    return write_value(applier, component, definition->column, &write->value, world->author.copied);
}

static syn_status apply_writes(syn_applier *applier, syn_reader *reader,
                               syn_column_definition *definition, uint32_t count) {
    value_write writes[WRITES_AT_ONCE];
    for (value_write *write = writes; write < writes + count; write++) {
        write->entity = read_entity(applier, reader);
        write->id = definition->implied_component ? definition->implied_component - 1
                                                  : syn_read_at_most(reader, SYN_MAX_COMPONENT_ID);
        write->value = syn_read_typed(reader, definition->type);
        write->component = (syn_ref){0};
    }
    if (reader->failed) {
        return unreadable(applier);
    }
    if (definition->column) {
        find_targets(applier, definition, writes, count);
    }
    for (const value_write *write = writes; write < writes + count; write++) {
        applier->subject = write->entity;
        syn_status status = store_value(applier, definition, write);
        if (applier->loose && status != SYN_OK && status != SYN_ERR_MEMORY) {
            syn_execution_refuse(applier->execution, SYN_REFUSED_EDIT, status, applier->subject);
        } else {
            SYN_TRY(drop_if_disputed(applier, status));
        }
    }
    return SYN_OK;
}

static syn_status apply_values(syn_applier *applier, syn_reader *reader, uint32_t column,
                               uint32_t count) {
    if (column >= applier->definitions->columns.count) {
        return unreadable(applier);
    }
    for (uint32_t step = 0; count > 0; count -= step) {
        step = count < WRITES_AT_ONCE ? count : WRITES_AT_ONCE;
        SYN_TRY(apply_writes(applier, reader, &applier->definitions->columns.items[column], step));
    }
    return SYN_OK;
}

/* The rest. */

static syn_status apply_message(syn_applier *applier, syn_reader *reader) {
    bool has_entity = syn_read_at_most(reader, 1);
    applier->subject = has_entity ? read_entity(applier, reader) : (syn_id){0};
    syn_peer recipient = syn_read_u32(reader);
    syn_text name = syn_read_utf8(reader, SYN_MAX_NAME_BYTES);
    syn_text text = syn_read_utf8(reader, SYN_MAX_MESSAGE_BYTES);
    if (reader->failed || (recipient == SYN_TO_RUNNER && !has_entity)) {
        return unreadable(applier);
    }
    uint32_t entity = 0;
    if (has_entity) {
        SYN_TRY(need_entity(applier, applier->subject, &entity));
    }
    return syn_execution_post(applier->execution, entity, recipient, name, text);
}

static syn_status apply_request_only(syn_applier *applier, syn_reader *reader, uint8_t code) {
    switch (code) {
    case SYN_OP_COPIED:
        applier->world->author.copied = syn_read_at_most(reader, 1);
        return SYN_OK;
    case SYN_OP_INITIAL:
        applier->initial = syn_read_at_most(reader, 1);
        return SYN_OK;
    case SYN_OP_DESTROY_EXISTING:
        return apply_destroy(applier, reader, true);
    case SYN_OP_REMOVE_EXISTING:
        return apply_remove(applier, reader, true);
    case SYN_OP_MESSAGE:
        return apply_message(applier, reader);
    case SYN_OP_CLEAR:
        SYN_TRY(syn_execution_begin_restore(applier->execution));
        return syn_edit_restore(applier->world);
    default:
        return unreadable(applier);
    }
}

static syn_status apply_operation(syn_applier *applier, syn_reader *reader) {
    uint8_t code = syn_read_byte(reader);
    if (code >= SYN_OP_VALUE) {
        return apply_values(applier, reader, code - (uint32_t)SYN_OP_VALUE, 1);
    }
    if (code == SYN_OP_VALUES) {
        uint32_t column = syn_read_u32(reader);
        return apply_values(applier, reader, column, syn_read_u32(reader));
    }
    if (applier->loose) {
        return unreadable(applier);
    }
    SYN_TRY(revert_pending(applier));
    if ((code & ~SYN_CREATE_FLAGS) == SYN_OP_CREATE) {
        return apply_create(applier, reader, code & SYN_CREATE_FLAGS);
    }
    if (code == SYN_OP_CREATOR && !applier->execution) {
        applier->creator = syn_read_u32(reader);
        return SYN_OK;
    }
    switch (code) {
    case SYN_OP_DESTROY:
        return apply_destroy(applier, reader, false);
    case SYN_OP_NAME:
        return apply_name(applier, reader);
    case SYN_OP_PARENT:
    case SYN_OP_UNPARENT:
        return apply_parent(applier, reader, code == SYN_OP_PARENT);
    case SYN_OP_ADD:
    case SYN_OP_ADD_NAMED:
        return apply_add(applier, reader, code == SYN_OP_ADD_NAMED);
    case SYN_OP_REMOVE:
        return apply_remove(applier, reader, false);
    default:
        return applier->execution ? apply_request_only(applier, reader, code) : unreadable(applier);
    }
}

syn_status syn_apply_operations(syn_applier *applier, syn_reader *operations) {
    SYN_ASSERT(applier->world->journal.depth > 0);
    syn_status status = SYN_OK;
    while (status == SYN_OK && operations->left > 0) {
        status = apply_operation(applier, operations);
    }
    syn_table_free(&applier->found);
    return status == SYN_OK && operations->failed ? unreadable(applier) : status;
}

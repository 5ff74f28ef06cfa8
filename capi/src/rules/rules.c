#include "rules/rules.h"

#include <stdio.h>

#include "rules/access.h"
#include "world/code.h"

void syn_rules_init(syn_rules *rules, syn_world *world, syn_user_lookup user_of, void *self) {
    *rules = (syn_rules){.world = world,
                         .access = syn_find_pool(world, SYN_ACCESS),
                         .self = self,
                         .user_of = user_of,
                         .most_steps = UINT64_MAX};
    rules->nearest.seed = world->entities.seed;
    rules->holds.by_entity.seed = world->entities.seed;
    rules->types.table.seed = world->entities.seed;
}

void syn_rules_free(syn_rules *rules) {
    syn_holds_free(&rules->holds);
    syn_table_free(&rules->nearest);
    syn_type_records_free(&rules->types);
}

syn_type_record syn_space_type(const syn_rules *rules, syn_type_id type_id, uint32_t key) {
    syn_type_record record = syn_type_records_get(&rules->types, type_id, key);
    return syn_type_record_exists(&record)
               ? record
               : syn_defined_type(rules->world->schemas.space, type_id, key);
}

bool syn_mark_dispute(syn_rules *rules, const syn_type_record *record) {
    syn_type_record declared = syn_declared_type(rules->world, record->type_id, record->key);
    syn_pool *pool = syn_find_pool(rules->world, record->type_id);
    if (!pool || (record->key != SYN_WHOLE_TYPE && !syn_type_record_exists(&declared))) {
        return false;
    }
    bool clashes = syn_type_records_clash(&declared, record);
    bool clashed = false;
    if (record->key == SYN_WHOLE_TYPE) {
        clashed = syn_is_disputed(rules, pool);
        rules->disputed[pool->index / 64] ^= (uint64_t)(clashes != clashed) << pool->index % 64;
    } else {
        syn_column *column = syn_pool_known_column(pool, record->key);
        clashed = column->shadowed;
        column->shadowed = clashes;
    }
    return clashes && !clashed;
}

syn_status syn_rules_need_role(const syn_rules *rules, const syn_writer *writer, syn_role role,
                               const char *deed) {
    bool has_role = syn_role_includes(writer->role, role);
    if (role == SYN_ROLE_ADMIN ? syn_writer_is_admin(writer) : has_role) {
        return SYN_OK;
    }
    if (writer->is_script && syn_role_includes(writer->role, SYN_ROLE_WRITE)) {
        return syn_fail(rules->world, SYN_ERR_PERMISSION,
                        "a script may not %s: that takes the admin role", deed);
    }
    return syn_fail(rules->world, SYN_ERR_PERMISSION,
                    "a peer with the %s role may not %s: that takes the %s role",
                    syn_role_name(writer->role), deed, syn_role_name(role));
}

syn_status syn_rules_check_message(const syn_rules *rules, const syn_writer *writer,
                                   syn_peer recipient) {
    /* What a viewer's click may do is for the script, which an admin wrote, to decide. */
    if (recipient == SYN_TO_RUNNER || recipient == writer->peer) {
        return SYN_OK;
    }
    return syn_rules_need_role(rules, writer, SYN_ROLE_VISIT, "send messages to other peers");
}

syn_peer syn_rules_holder(const syn_rules *rules, uint32_t entity, syn_type_id type_id) {
    const syn_entities *entities = &rules->world->entities;
    if (syn_slot_lifetime(entities, entity) == SYN_LIFETIME_SESSION) {
        return syn_slot_creator(entities, entity);
    }
    if (syn_holds_empty(&rules->holds)) {
        return 0;
    }
    const syn_hold *hold = syn_holds_find(&rules->holds, syn_slot_id(entities, entity), type_id);
    return hold ? hold->peer : 0;
}

syn_quoted syn_describe_type(const syn_world *world, syn_type_id type_id) {
    const syn_pool *pool = syn_find_pool(world, type_id);
    if (pool) {
        return syn_describe_pool(pool);
    }
    syn_quoted name;
    (void)snprintf(name.text, sizeof name.text, "type %llu", (unsigned long long)type_id);
    return name;
}

syn_status syn_fail_held(syn_world *world, uint32_t entity, syn_type_id type_id, syn_peer holder) {
    if (syn_slot_lifetime(&world->entities, entity) == SYN_LIFETIME_SESSION) {
        return syn_fail(world, SYN_ERR_AUTHORITY, "%s belongs to the session of peer %u",
                        syn_describe_entity(world, entity).text, holder);
    }
    return syn_fail(world, SYN_ERR_AUTHORITY, "peer %u holds authority over %s on %s", holder,
                    syn_describe_type(world, type_id).text,
                    syn_describe_entity(world, entity).text);
}

static syn_status check_authority(syn_rules *rules, const syn_writer *writer,
                                  const syn_write *write, syn_type_id type_id) {
    syn_world *world = rules->world;
    uint32_t entity = write->entity;
    bool may_be_held =
        write->lifetime == SYN_LIFETIME_SESSION || syn_holds_may_have(&rules->holds, type_id);
    syn_peer holder = may_be_held ? syn_rules_holder(rules, entity, type_id) : 0;
    if (holder && holder != writer->peer && !syn_access_overrides_holder(rules, writer, write)) {
        return syn_fail_held(world, entity, type_id, holder);
    }
    if (writer->ended && !syn_holds_empty(writer->ended) &&
        syn_holds_find(writer->ended, syn_slot_id(&world->entities, entity), type_id)) {
        return syn_fail(world, SYN_ERR_AUTHORITY,
                        "%s on %s was written under an epoch of authority that has ended",
                        syn_describe_type(world, type_id).text,
                        syn_describe_entity(world, entity).text);
    }
    return SYN_OK;
}

static syn_status check_session(const syn_rules *rules, const syn_writer *writer, uint32_t entity) {
    const syn_entities *entities = &rules->world->entities;
    syn_peer creator = syn_slot_creator(entities, entity);
    if (syn_slot_lifetime(entities, entity) == SYN_LIFETIME_SESSION && creator != writer->peer) {
        return syn_fail_held(rules->world, entity, 0, creator);
    }
    return SYN_OK;
}

static syn_status check_destroy(const syn_rules *rules, const syn_writer *writer, uint32_t entity) {
    if (syn_writer_is_admin(writer)) {
        return SYN_OK;
    }
    /* Else a visitor could keep a key from a trusted script. */
    SYN_TRY(syn_writer_is_trusted(writer) ? SYN_OK : check_session(rules, writer, entity));
    syn_id id = syn_slot_id(&rules->world->entities, entity);
    for (const syn_hold *hold = syn_holds_first(&rules->holds, id); hold;
         hold = syn_holds_next(&rules->holds, hold)) {
        if (hold->type_id != SYN_RUNNER_TYPE && hold->peer != writer->peer) {
            return syn_fail_held(rules->world, entity, hold->type_id, hold->peer);
        }
    }
    const syn_pool *code = syn_any_code(rules->world, entity).pool;
    if (code && !syn_same_id(id, writer->script_entity)) {
        return syn_rules_need_role(rules, writer, SYN_ROLE_ADMIN,
                                   code->type_id == SYN_SCRIPT
                                       ? "destroy an entity that has a Script"
                                       : "destroy an entity that has a Plugin");
    }
    return SYN_OK;
}

static syn_status check_dispute(const syn_rules *rules, const syn_write *write) {
    const syn_pool *pool = write->pool;
    bool of_column = write->kind == SYN_ENTRY_VALUE && write->column->shadowed;
    /* A scene must still load. The server drops the disputed part of it alone. */
    if ((!syn_is_disputed(rules, pool) && !of_column) || write->author->copied) {
        return SYN_OK;
    }
    uint32_t key = syn_is_disputed(rules, pool) ? SYN_WHOLE_TYPE : write->column->key;
    syn_type_record mine = syn_declared_type(rules->world, pool->type_id, key);
    syn_type_record theirs = syn_space_type(rules, pool->type_id, key);
    return syn_fail_dispute(rules->world, &mine, "the space", &theirs);
}

static syn_status check_component(syn_rules *rules, const syn_writer *writer,
                                  const syn_write *write) {
    if (syn_is_code_type(write->pool->type_id)) {
        SYN_TRY(syn_rules_need_role(rules, writer, SYN_ROLE_ADMIN,
                                    write->pool->type_id == SYN_SCRIPT
                                        ? "add, change or remove a Script"
                                        : "add, change or remove a Plugin"));
    }
    SYN_TRY(check_dispute(rules, write));
    return writer->restoring ? SYN_OK : check_authority(rules, writer, write, write->pool->type_id);
}

syn_status syn_rules_check(syn_rules *rules, const syn_writer *writer, const syn_write *write) {
    SYN_TRY(write->lifetime == SYN_LIFETIME_SESSION
                ? syn_rules_need_role(rules, writer, SYN_ROLE_VISIT, "edit the space")
                : syn_rules_need_role(rules, writer, SYN_ROLE_WRITE, "edit persistent entities"));
    SYN_TRY(writer->is_replaying ? SYN_OK : syn_access_check(rules, writer, write));
    switch (write->kind) {
    case SYN_ENTRY_DESTROY:
        return check_destroy(rules, writer, write->entity);
    case SYN_ENTRY_NAME:
        return check_session(rules, writer, write->entity);
    case SYN_ENTRY_PARENT:
        return writer->restoring ? SYN_OK : check_authority(rules, writer, write, SYN_TRANSFORM);
    case SYN_ENTRY_ADD:
    case SYN_ENTRY_REMOVE:
    case SYN_ENTRY_VALUE:
        return check_component(rules, writer, write);
    default:
        return SYN_OK;
    }
}

/* What a batch may ask for besides edits: authority, the running of scripts, and purges. */
#include "space/state.h"

static syn_status need_role(const syn_space *space, syn_role role, const char *deed) {
    return syn_rules_need_role(&space->rules, &space->execution->writer, role, deed);
}

/* Authority. */

static syn_status check_recipient(syn_space *space, syn_peer peer) {
    const syn_session *session = syn_session_of_peer(space, peer);
    if (!session) {
        return syn_fail(space->world, SYN_ERR_NOT_FOUND, "peer %u is not in the space", peer);
    }
    if (session->role == SYN_ROLE_READ) {
        return syn_fail(space->world, SYN_ERR_PERMISSION,
                        "peer %u has the read role, and cannot hold authority", peer);
    }
    return SYN_OK;
}

static syn_status check_roles(const syn_space *space, const syn_request *request) {
    if (request->kind == SYN_REQUEST_RELEASE) {
        return SYN_OK;
    }
    if (request->kind == SYN_REQUEST_ASSIGN) {
        return need_role(space, SYN_ROLE_ADMIN, "assign authority");
    }
    return request->type_id == SYN_SCRIPT
               ? need_role(space, SYN_ROLE_ADMIN, "hold authority over Script")
               : need_role(space, SYN_ROLE_WRITE, "hold authority");
}

static syn_status move_authority(syn_space *space, const syn_request *request, uint32_t entity) {
    syn_world *world = space->world;
    syn_peer asker = space->author->peer;
    syn_peer holder = syn_rules_holder(&space->rules, entity, request->type_id);
    syn_peer next = request->kind == SYN_REQUEST_CLAIM     ? asker
                    : request->kind == SYN_REQUEST_RELEASE ? 0
                                                           : request->number;
    SYN_TRY(check_roles(space, request));
    if (holder && holder != asker && request->kind != SYN_REQUEST_ASSIGN) {
        return syn_fail_held(world, entity, request->type_id, holder);
    }
    if (request->kind == SYN_REQUEST_TRANSFER && !holder) {
        return syn_fail(world, SYN_ERR_AUTHORITY,
                        "this peer cannot transfer authority on %s that it does not hold",
                        syn_describe_entity(world, entity).text);
    }
    if (next || request->kind == SYN_REQUEST_TRANSFER) {
        SYN_TRY(check_recipient(space, next));
    }
    if (next == holder) {
        return SYN_OK;
    }
    if (syn_slot_lifetime(&world->entities, entity) == SYN_LIFETIME_SESSION) {
        return syn_fail_held(world, entity, request->type_id, holder);
    }
    if (!holder && syn_holds_count(&space->rules.holds, request->entity) >= SYN_MAX_ENTITY_HOLDS) {
        return syn_fail(world, SYN_ERR_LIMIT, "%u types on %s have holders, which is the limit",
                        SYN_MAX_ENTITY_HOLDS, syn_describe_entity(world, entity).text);
    }
    syn_set_holder(space, request->entity, request->type_id, next);
    return SYN_OK;
}

static syn_status claim_runner(syn_space *space, const syn_request *request, uint32_t entity) {
    syn_world *world = space->world;
    syn_peer asker = space->author->peer;
    if (!syn_session_offers_to_run(space->author) || !syn_owner_script(world, entity).pool) {
        return syn_fail(world, SYN_ERR_STATE, "this peer cannot run a script of %s for the others",
                        syn_describe_entity(world, entity).text);
    }
    syn_peer creator = syn_slot_creator(&world->entities, entity);
    if (syn_slot_lifetime(&world->entities, entity) == SYN_LIFETIME_SESSION && creator != asker) {
        return syn_fail_held(world, entity, SYN_SCRIPT, creator);
    }
    if (syn_slot_lifetime(&world->entities, entity) != SYN_LIFETIME_SESSION &&
        !syn_session_may_claim_scripts(space, space->author)) {
        return syn_fail(world, SYN_ERR_PERMISSION,
                        "only an admin may take the scripts of %s from an admin's headless runner",
                        syn_describe_entity(world, entity).text);
    }
    syn_set_holder(space, request->entity, SYN_RUNNER_TYPE, asker);
    syn_hold *runner = syn_holds_find(&space->rules.holds, request->entity, SYN_RUNNER_TYPE);
    if (runner) {
        runner->claimed = true;
    }
    return SYN_OK;
}

/* Purging. */

typedef struct kept_cell {
    syn_cell cell;
    bool present;
} kept_cell;

/* No operation takes a value away, so the component is added again without it. Peers keep their
 * handles and see only the difference. `kept` has room for every column. */
static syn_status strip_key(syn_world *world, syn_ref component, uint32_t key, kept_cell *kept) {
    syn_pool *pool = component.pool;
    bool has_key = false;
    for (uint32_t index = 0; index < pool->columns.count; index++) {
        const syn_column *column = pool->columns.items[index];
        bool present = syn_column_has(column, component.row);
        has_key |= present && column->key == key;
        kept[index] = (kept_cell){syn_column_cell(column, component.row),
                                  present && column->key != key && !column->shadowed};
    }
    if (!has_key) {
        return SYN_OK;
    }
    /* The journal keeps the old texts alive. */
    SYN_TRY(syn_edit_remove(world, &syn_space_author, component));
    SYN_TRY(syn_edit_add(world, &syn_space_author, syn_row_of(component)->entity, pool,
                         syn_ref_id(component), syn_row_of(component)->number,
                         syn_blob_text(syn_ref_name(component)), &component));
    for (uint32_t index = 0; index < pool->columns.count; index++) {
        if (kept[index].present) {
            syn_value value = syn_cell_value(pool->columns.items[index]->type, kept[index].cell);
            SYN_TRY(syn_edit_value(world, &syn_space_author, component, pool->columns.items[index],
                                   &value));
        }
    }
    return SYN_OK;
}

static syn_status drop_data(syn_world *world, syn_pool *pool, uint32_t key) {
    kept_cell *kept = syn_calloc(pool->columns.count + 1, sizeof *kept);
    if (!kept) {
        return syn_fail_memory(world);
    }
    syn_status status = SYN_OK;
    for (uint32_t row = 0; status == SYN_OK && row < pool->row_count; row++) {
        syn_ref component = {pool, row};
        if (syn_ref_visible(component)) {
            status = key == SYN_WHOLE_TYPE ? syn_edit_remove(world, &syn_space_author, component)
                                           : strip_key(world, component, key, kept);
        }
    }
    syn_free(kept);
    return status;
}

static syn_status purge(syn_space *space, syn_type_id type_id, uint32_t key) {
    SYN_TRY(need_role(space, SYN_ROLE_ADMIN, "purge a type record"));
    bool found = false;
    syn_type_record record;
    for (uint32_t cursor = 0; syn_type_records_next(&space->rules.types, &cursor, &record);) {
        if (record.type_id == type_id && (key == SYN_WHOLE_TYPE || record.key == key)) {
            syn_set_type_record(space, &(syn_type_record){type_id, record.key, 0, {"", 0}});
            found = true;
        }
    }
    syn_pool *pool = syn_find_pool(space->world, type_id);
    if (!found && !(pool && pool->visible_count > 0 && key == SYN_WHOLE_TYPE)) {
        return syn_fail(space->world, SYN_ERR_NOT_FOUND,
                        "the space has no record of that %s of typeId %llu",
                        key == SYN_WHOLE_TYPE ? "kind" : "key", (unsigned long long)type_id);
    }
    space->must_commit = space->must_erase = true;
    syn_table_free(&space->recorded_pools);
    syn_encoder_forget_shapes(&space->frame.encoder);
    syn_encoder_forget_shapes(&space->log.encoder);
    syn_edit_begin(space->world, SYN_EDIT_GROUP);
    return syn_edit_end(space->world, pool ? drop_data(space->world, pool, key) : SYN_OK);
}

syn_status syn_grant_request(syn_space *space, const syn_request *request) {
    syn_world *world = space->world;
    bool is_run = request->kind == SYN_REQUEST_RUN;
    if (request->kind > SYN_REQUEST_PURGE || is_run != (request->type_id == SYN_RUNNER_TYPE)) {
        return syn_fail(world, SYN_ERR_UNSUPPORTED, "this server knows no such request");
    }
    if (request->kind == SYN_REQUEST_PURGE) {
        return purge(space, request->type_id, request->number);
    }
    uint32_t entity = syn_entities_find(&world->entities, request->entity);
    if (!entity) {
        return syn_fail(world, SYN_ERR_NOT_FOUND, "entity %s is not in the space",
                        syn_id_format(request->entity).text);
    }
    return is_run ? claim_runner(space, request, entity) : move_authority(space, request, entity);
}

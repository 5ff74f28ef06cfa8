#include "space/state.h"
#include "world/code.h"

static syn_status check_recipient(syn_space *space, syn_peer peer, uint32_t entity,
                                  syn_type_id type_id) {
    const syn_session *session = syn_session_of_peer(space, peer);
    if (!session || syn_session_is_own(session)) {
        return syn_fail(space->world, SYN_ERR_NOT_FOUND, "peer %u is not in the space", peer);
    }
    if (!syn_role_includes(session->role, SYN_ROLE_WRITE)) {
        return syn_fail(space->world, SYN_ERR_PERMISSION,
                        "peer %u has the %s role, and cannot hold authority", peer,
                        syn_role_name(session->role));
    }
    syn_writer holder = syn_session_writer(session);
    return syn_check_holder(space, &holder, entity, type_id);
}

static syn_status check_roles(const syn_space *space, const syn_request *request) {
    if (request->kind == SYN_REQUEST_RELEASE) {
        return SYN_OK;
    }
    if (request->kind == SYN_REQUEST_ASSIGN) {
        return syn_batch_need_role(space, SYN_ROLE_ADMIN, "assign authority");
    }
    const char *deed = request->type_id == SYN_SCRIPT ? "hold authority over Script"
                                                      : "hold authority over Plugin";
    return syn_is_code_type(request->type_id)
               ? syn_batch_need_role(space, SYN_ROLE_ADMIN, deed)
               : syn_batch_need_role(space, SYN_ROLE_WRITE, "hold authority");
}

static syn_status move_authority(syn_space *space, const syn_request *request, uint32_t entity) {
    syn_world *world = space->world;
    syn_peer asker = space->batch.author->peer;
    syn_peer holder = syn_rules_holder(&space->rules, entity, request->type_id);
    syn_peer next = request->kind == SYN_REQUEST_CLAIM     ? asker
                    : request->kind == SYN_REQUEST_RELEASE ? 0
                                                           : request->number;
    SYN_TRY(check_roles(space, request));
    /* So that no answer tells who holds a hidden type. */
    SYN_TRY(syn_applier_need_reading(&space->batch.execution->applier, entity,
                                     syn_find_pool(world, request->type_id)));
    if (holder && holder != asker && request->kind != SYN_REQUEST_ASSIGN) {
        return syn_fail_held(world, entity, request->type_id, holder);
    }
    if (request->kind == SYN_REQUEST_TRANSFER && !holder) {
        return syn_fail(world, SYN_ERR_AUTHORITY,
                        "this peer cannot transfer authority on %s that it does not hold",
                        syn_describe_entity(world, entity).text);
    }
    if (next || request->kind == SYN_REQUEST_TRANSFER) {
        SYN_TRY(check_recipient(space, next, entity, request->type_id));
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
    syn_peer asker = space->batch.author->peer;
    if (syn_server_has_scripts_of(space, entity)) {
        return asker == SYN_SERVER_PEER
                   ? SYN_OK
                   : syn_fail(world, SYN_ERR_PERMISSION,
                              "the server runs the scripts of %s, and gives them to no peer",
                              syn_describe_entity(world, entity).text);
    }
    if (!syn_session_offers_to_run(space->batch.author) || !syn_owner_code(world, entity).pool ||
        !syn_session_can_run(space, space->batch.author, entity)) {
        return syn_fail(world, SYN_ERR_STATE, "this peer cannot run a script of %s for the others",
                        syn_describe_entity(world, entity).text);
    }
    syn_peer creator = syn_slot_creator(&world->entities, entity);
    if (syn_slot_lifetime(&world->entities, entity) == SYN_LIFETIME_SESSION && creator != asker) {
        return syn_fail_held(world, entity, SYN_SCRIPT, creator);
    }
    if (syn_slot_lifetime(&world->entities, entity) != SYN_LIFETIME_SESSION &&
        !syn_session_may_claim_scripts(space, space->batch.author)) {
        return syn_fail(world, SYN_ERR_PERMISSION,
                        "only an admin may take the scripts of %s from an admin's headless runner",
                        syn_describe_entity(world, entity).text);
    }
    syn_set_claimed_runner(space, request->entity, asker);
    return SYN_OK;
}

syn_request syn_read_request(syn_reader *fields) {
    syn_request request = {.kind = (syn_request_kind)syn_read_at_most(fields, INT16_MAX)};
    request.entity = syn_read_id(fields);
    request.type_id = syn_read_at_most(fields, SYN_RUNNER_TYPE);
    request.number = syn_read_u32(fields);
    if (SYN_REQUEST_HAS_TEXT(request.kind)) {
        request.text = syn_read_bytes(fields);
    }
    return request;
}

syn_status syn_grant_request(syn_space *space, const syn_request *request) {
    syn_world *world = space->world;
    bool is_run = request->kind == SYN_REQUEST_RUN;
    if (request->kind > SYN_REQUEST_DELETE_SPACE ||
        is_run != (request->type_id == SYN_RUNNER_TYPE)) {
        return syn_fail(world, SYN_ERR_UNSUPPORTED, "this server knows no such request");
    }
    if (request->kind == SYN_REQUEST_PURGE) {
        return syn_purge(space, request->type_id, request->number);
    }
    if (request->kind == SYN_REQUEST_PUBLISH) {
        return syn_schema_publish(space, request->text, request->number != 0);
    }
    if (request->kind == SYN_REQUEST_DELETE_SPACE) {
        return syn_delete_space(space);
    }
    if (request->kind >= SYN_REQUEST_SAVE_VERSION) {
        return syn_grant_version_request(space, request->kind, request->text);
    }
    uint32_t entity = syn_applier_find(&space->batch.execution->applier, request->entity);
    if (!entity) {
        return syn_fail(world, SYN_ERR_NOT_FOUND, "entity %s is not in the space",
                        syn_id_format(request->entity).text);
    }
    return is_run ? claim_runner(space, request, entity) : move_authority(space, request, entity);
}

/* The public functions on access. They ask the guard that an edit would meet. */
#include "client/state.h"
#include "rules/access.h"
#include "syntity/access.h"
#include "world/calls.h"

#if SYN_WITH_NETWORK

static syn_rules *rules_of(const syn_world *world) {
    syn_client *client = syn_client_of(world);
    return client ? &client->rules : NULL;
}

static syn_status ask(syn_client *client, syn_entry_kind kind, uint32_t slot, syn_pool *pool) {
    const syn_entities *entities = &client->world->entities;
    syn_write write = {.author = &syn_host,
                       .kind = kind,
                       .entity = slot,
                       .lifetime = syn_slot_lifetime(entities, slot),
                       .pool = pool,
                       .parent = syn_slot_links(entities, slot).parent};
    return syn_client_guard(client, &write);
}

static syn_status judge(syn_world *world, uint32_t entity, syn_deed deed, syn_pool *pool) {
    syn_client *client = syn_client_of(world);
    const syn_entities *entities = &client->world->entities;
    syn_writer host = syn_client_host(client);
    switch (deed) {
    case SYN_DEED_READ:
        return host.role == SYN_ROLE_ADMIN
                   ? SYN_OK
                   : syn_access_need_reading(&client->rules, &host, entity, pool);
    case SYN_DEED_WRITE:
        return ask(client, SYN_ENTRY_ADD, entity, pool);
    case SYN_DEED_RENAME:
        return ask(client, SYN_ENTRY_NAME, entity, NULL);
    case SYN_DEED_MOVE:
        return ask(client, SYN_ENTRY_PARENT, entity, NULL);
    case SYN_DEED_DESTROY:
        for (uint32_t slot = entity; slot; slot = syn_subtree_next(entities, entity, slot)) {
            SYN_TRY(ask(client, SYN_ENTRY_DESTROY, slot, NULL));
        }
        return SYN_OK;
    default:
        SYN_TRY(syn_rules_need_role(&client->rules, &host, SYN_ROLE_VISIT, "edit the space"));
        return syn_access_check_parent(&client->rules, &host, entity);
    }
}

#else

static syn_rules *rules_of(const syn_world *world) {
    (void)world;
    return NULL;
}

#endif

static syn_text no_user(void *self, syn_peer peer) {
    (void)self, (void)peer;
    return syn_text_of("");
}

syn_status syn_entity_get_owner(syn_world *world, syn_entity entity, syn_text *out_user) {
    uint32_t slot = 0;
    SYN_REQUIRE(world, out_user);
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    syn_rules offline = {
        .world = world, .access = syn_find_pool(world, SYN_ACCESS), .user_of = no_user};
    syn_rules *rules = rules_of(world);
    rules = rules ? rules : &offline;
    syn_covers covers;
    syn_find_covers(rules, slot, &covers);
    syn_text user = syn_owner_of(rules, slot, &covers).user;
    *out_user = user.length ? user : syn_text_of("");
    syn_table_free(&offline.nearest);
    return SYN_OK;
}

syn_status syn_entity_get_refusal(syn_world *world, syn_entity entity, syn_deed deed,
                                  syn_type_id type_id, syn_text *out_reason) {
    uint32_t slot = 0;
    SYN_REQUIRE(world, out_reason && (uint32_t)deed <= SYN_DEED_ADD_CHILD);
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    syn_pool *pool = deed <= SYN_DEED_WRITE ? syn_find_pool(world, type_id) : NULL;
    if (deed <= SYN_DEED_WRITE && !pool) {
        return syn_fail(world, SYN_ERR_NOT_FOUND, "there is no component type %llu",
                        (unsigned long long)type_id);
    }
    *out_reason = syn_text_of("");
#if SYN_WITH_NETWORK
    if (rules_of(world) && syn_slot_lifetime(&world->entities, slot) != SYN_LIFETIME_LOCAL &&
        judge(world, slot, deed, pool) != SYN_OK) {
        *out_reason = syn_text_of(world->error.text);
    }
#endif
    return SYN_OK;
}

/* Puts a client together, and attaches it to its world. */
#include "base/fork.h"
#include "base/hash.h"
#include "client/state.h"
#include "script/script.h"

static void destroy(void *self) {
    syn_client *client = self;
    syn_set_recorder(client->world, (syn_recorder){0});
    syn_scripts_set_election(client->world, (syn_election){0});
    syn_client_link_free(client);
    syn_pending_free(client);
    syn_peers_free(client);
    syn_tickets_free(client);
    syn_client_view_free(client);
    syn_questions_free(client);
    syn_client_calls_free(client);
    syn_client_versions_free(client);
    SYN_ARRAY_FREE(client->compiling.unsent);
    syn_script_errors_free(&client->errors.own);
    syn_rules_free(&client->rules);
    syn_blob_release(client->session.name);
    syn_blob_release(client->session.token);
    syn_blob_release(client->session.named_user);
    syn_blob_release(client->session.named_groups);
    syn_blob_release(client->session.user);
    syn_blob_release(client->session.groups);
    syn_free(client);
}

static const syn_extension_type extension = {.destroy = destroy,
                                             .allows_all = syn_client_allows_all,
                                             .check_ensure = syn_client_check_ensure,
                                             .is_partial = syn_client_is_partial};

syn_client *syn_client_of(const syn_world *world) {
    return syn_find_extension(&world->extensions, &extension);
}

static syn_status check_unattached(syn_world *world, const syn_connect_options *options) {
    SYN_TRY(syn_require_settled(world, "connect"));
    if (syn_client_of(world)) {
        return syn_fail(world, SYN_ERR_STATE, "a world connects only once: make a new one");
    }
    for (uint32_t slot = 1; slot < world->entities.slot_count; slot++) {
        if (syn_slot_visible(&world->entities, slot) &&
            syn_slot_lifetime(&world->entities, slot) != SYN_LIFETIME_LOCAL) {
            return syn_fail(world, SYN_ERR_STATE,
                            "a world may hold only local entities when it connects, and %s is "
                            "not: connect first, then make or load it",
                            syn_describe_entity(world, slot).text);
        }
    }
    return syn_check_text(world, "the peer's name", options->name, SYN_MAX_NAME_BYTES);
}

static syn_status prepare(syn_client *client, const syn_connect_options *options,
                          syn_ticket *out_ticket) {
    if (!syn_random_bytes(&client->session.key, sizeof client->session.key)) {
        return syn_fail(client->world, SYN_ERR_STATE, "the system gives no random numbers");
    }
    if (!syn_blob_create(options->name, &client->session.name) ||
        !syn_blob_create(options->user, &client->session.named_user) ||
        !syn_blob_create(options->groups, &client->session.named_groups)) {
        return syn_fail_memory(client->world);
    }
    SYN_TRY(syn_client_set_token(client, options->token));
    return syn_ticket_open(client, SYN_TICKET_JOIN, 0, out_ticket);
}

syn_status syn_client_attach(syn_world *world, const syn_connect_options *options,
                             syn_client **out_client, syn_ticket *out_ticket) {
    SYN_TRY(check_unattached(world, options));
    syn_kept *kept = syn_kept_of(world);
    syn_client *client = kept ? syn_calloc(1, sizeof *client) : NULL;
    if (!client) {
        return syn_fail_memory(world);
    }
    client->world = world;
    client->kept = kept;
    client->session.process_mark = syn_process_mark;
    client->options = *options;
    client->options.name = client->options.token = client->options.ca_file = (syn_text){"", 0};
    client->options.user = client->options.groups = (syn_text){"", 0};
    client->session.role = SYN_ROLE_ADMIN; /* The server judges what is done before it has said. */
    client->session.max_batch_bytes = SYN_MAX_GROUP_BYTES;
    syn_rules_init(&client->rules, world, syn_peers_user_of, client);
    syn_client_link_init(client);
    syn_pending_init(client);
    syn_client_view_init(client);
    syn_client_calls_init(client);
    syn_status status = prepare(client, options, out_ticket);
    if (status != SYN_OK) {
        destroy(client);
        return status;
    }
    syn_extend(world, &extension, client);
    syn_set_guard(world, &extension, syn_client_guard);
    syn_set_recorder(world, syn_pending_recorder(client));
    syn_scripts_set_election(world, (syn_election){client, syn_peers_runs_scripts,
                                                   syn_peers_claim_runner, syn_errors_note,
                                                   syn_peers_player_at, syn_compiling_ask});
    world->events.mute_own = !options->own_events;
    syn_client_set_state(client, SYN_CONNECTION_CONNECTING);
    *out_client = client;
    return SYN_OK;
}

/* What is known. */

syn_connection_state syn_client_state(const syn_client *client) {
    return client->session.state;
}

bool syn_client_is_restricted(const syn_client *client) {
    return client->view.is_restricted;
}

syn_rules *syn_client_rules(syn_client *client) {
    return &client->rules;
}

bool syn_client_leaves_out(const syn_client *client) {
    return client->incoming.leaves_out;
}

bool syn_client_has_disputes(const syn_client *client) {
    const syn_pools *pools = &client->world->pools;
    bool found = false;
    for (uint32_t index = 0; !found && index < pools->count; index++) {
        const syn_pool *pool = pools->items[index];
        found = syn_is_disputed(&client->rules, pool);
        for (uint32_t column = 0; column < pool->known_count; column++) {
            found |= pool->columns.items[column]->shadowed;
        }
    }
    return found;
}

syn_connection_info syn_client_info(const syn_client *client, uint64_t now) {
    bool is_paused =
        client->session.state == SYN_CONNECTION_CONNECTED && client->session.pause.status != SYN_OK;
    const syn_error *reason = is_paused ? &client->session.pause : &client->session.reason;
    uint64_t unsaved = syn_pending_bytes(client);
    bool has_joined = client->world->peer != 0;
    return (syn_connection_info){
        .size = sizeof(syn_connection_info),
        .state = client->session.state,
        .peer = client->world->peer,
        .role = has_joined ? client->session.role : SYN_ROLE_READ,
        .status = reason->status,
        .unsaved_bytes = unsaved < UINT32_MAX ? (uint32_t)unsaved : UINT32_MAX,
        .server_time =
            has_joined ? (double)(now + (uint64_t)client->session.clock_offset) / 1000 : 0,
        .reason = syn_text_of(reason->text),
        .schema_version = client->schema.version,
        .user = syn_blob_text(client->session.user),
        .groups = syn_blob_text(client->session.groups),
        .is_restricted = client->view.is_restricted};
}

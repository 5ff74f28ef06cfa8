/* The public calls that have an answer offline too. A build without networking keeps this file. */
#include "base/identity.h"
#include "calls/calls.h"
#include "history/history.h"
#include "interest/kept.h"
#include "net/connection.h"
#include "scene/departures.h"
#include "schema/report.h"
#include "syntity/authority.h"
#include "syntity/change.h"
#include "syntity/system.h"
#include "syntity/versions.h"
#include "systems/systems.h"
#include "wire/format.h"

#if SYN_WITH_NETWORK
#include "client/client.h"
#include "net/transport.h"

/** Returns `outcome`, which may use `client`, if the world has ever connected. */
#define RETURN_IF_CONNECTED(world, outcome)                                                        \
    do {                                                                                           \
        syn_client *client = syn_client_of(world);                                                 \
        if (client) {                                                                              \
            syn_connection_notice_fork(world);                                                     \
            return outcome;                                                                        \
        }                                                                                          \
    } while (0)
#else
#define RETURN_IF_CONNECTED(world, outcome) (void)0
#endif

/** The ticket of whatever an offline world is asked. No client gives out a number so high. */
#define GRANTED (UINT64_C(1) << 62)

enum { MAX_PATH_BYTES = 4096 };

static const syn_connect_options default_options = {.size = sizeof default_options,
                                                    .run_scripts = true,
                                                    .reconnect = true,
                                                    .dynamic_components = true,
                                                    .own_events = true};

void syn_connect_options_init(syn_connect_options *options, uint32_t size) {
    syn_sized_init(options, size, &default_options, sizeof default_options);
}

static syn_status check_option(const char *name, syn_text *text, uint32_t limit, syn_error *error) {
    if (text->length == 0) {
        *text = syn_text_of("");
    }
    if (text->length > limit) {
        return syn_error_set(error, SYN_ERR_VALUE, "the option %s has %u bytes; the limit is %u",
                             name, text->length, limit);
    }
    uint32_t offset = 0;
    const char *fault = text->data ? syn_text_fault(*text, &offset) : "is NULL but has a length";
    return fault ? syn_error_set(error, text->data ? SYN_ERR_VALUE : SYN_ERR_ARGUMENT,
                                 "the option %s %s", name, fault)
                 : SYN_OK;
}

syn_status syn_connect_options_read(const syn_connect_options *given,
                                    syn_connect_options *out_options, syn_error *error) {
    *out_options = default_options;
    if (!syn_sized_read(out_options, sizeof *out_options, given)) {
        return syn_error_set(error, SYN_ERR_ARGUMENT,
                             "the options have no size: call syn_connect_options_init first");
    }
    SYN_TRY(check_option("name", &out_options->name, SYN_MAX_NAME_BYTES, error));
    SYN_TRY(check_option("token", &out_options->token, SYN_MAX_TOKEN_BYTES, error));
    SYN_TRY(check_option("user", &out_options->user, SYN_MAX_USER_BYTES, error));
    SYN_TRY(check_option("groups", &out_options->groups, UINT32_MAX, error));
    SYN_TRY(syn_check_groups(out_options->groups, error));
    if (out_options->has_role && (uint32_t)out_options->role > SYN_LAST_ROLE) {
        return syn_error_set(error, SYN_ERR_VALUE, "the option role must be " SYN_ROLE_NAMES);
    }
    if (!out_options->has_role && out_options->role != SYN_ROLE_READ) {
        return syn_error_set(error, SYN_ERR_ARGUMENT, "the option role needs has_role to be set");
    }
    return check_option("ca_file", &out_options->ca_file, MAX_PATH_BYTES, error);
}

syn_status syn_connection_check_moment(syn_world *world, const char *action) {
    if (syn_is_ticking(world) || world->callbacks > 0) {
        return syn_fail(world, SYN_ERR_STATE, "a world cannot %s during a tick", action);
    }
    if (world->journal.depth > 0) {
        return syn_fail(world, SYN_ERR_STATE, "a world cannot %s inside a transaction", action);
    }
    return SYN_OK;
}

syn_status syn_world_unwind(syn_world *world) {
    SYN_REQUIRE(world, true);
    if (world->callbacks > 0) {
        return syn_fail(world, SYN_ERR_STATE, "a world cannot be unwound inside its own callback");
    }
    while (world->journal.transactions > 0) {
        (void)syn_transaction_abort(world);
    }
    if (syn_is_ticking(world)) {
        (void)syn_world_tick_end(world); /* The tick is over whatever its last system did. */
    }
    return SYN_OK;
}

syn_status syn_world_set_token(syn_world *world, const char *token, uint32_t token_length) {
    SYN_REQUIRE(world, token || token_length == 0);
    syn_text text = {token ? token : "", token_length};
    SYN_TRY(syn_check_text(world, "the token", text, SYN_MAX_TOKEN_BYTES));
    RETURN_IF_CONNECTED(world, syn_client_set_token(client, text));
    return syn_fail(world, SYN_ERR_STATE,
                    "the world is offline: its first token is an option of connecting");
}

syn_status syn_world_flush(syn_world *world, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    if (world->journal.depth == 0) {
        syn_finish_moves(world);
    }
    RETURN_IF_CONNECTED(world, syn_client_flush(client, out_ticket));
    *out_ticket = GRANTED;
    return SYN_OK;
}

syn_status syn_world_sync(syn_world *world, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    RETURN_IF_CONNECTED(world, syn_client_sync(client, out_ticket));
    *out_ticket = GRANTED;
    return SYN_OK;
}

static syn_status reverse(syn_world *world, bool redo, syn_ticket *out_ticket) {
    *out_ticket = 0;
    RETURN_IF_CONNECTED(world, syn_client_reverse(client, redo, out_ticket));
    SYN_TRY(syn_history_reverse(world, redo, GRANTED, &(syn_round_trip){0}));
    *out_ticket = GRANTED;
    return SYN_OK;
}

syn_status syn_history_undo(syn_world *world, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    return reverse(world, false, out_ticket);
}

syn_status syn_history_redo(syn_world *world, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    return reverse(world, true, out_ticket);
}

static syn_status purge(syn_world *world, syn_type_id type_id, uint32_t key,
                        syn_ticket *out_ticket) {
    (void)key, (void)out_ticket;
    if (type_id > SYN_MAX_TYPE_ID) {
        return syn_fail(world, SYN_ERR_ARGUMENT, "%llu is not the typeId of a component type",
                        (unsigned long long)type_id);
    }
    RETURN_IF_CONNECTED(world, syn_client_purge(client, type_id, key, out_ticket));
    return syn_fail(world, SYN_ERR_STATE, "the world is offline: only a space can be purged");
}

syn_status syn_world_purge_type(syn_world *world, syn_type_id type_id, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    return purge(world, type_id, SYN_ANY_KEY, out_ticket);
}

syn_status syn_world_purge_key(syn_world *world, syn_type_id type_id, uint32_t key,
                               syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    if (key > SYN_MAX_KEY) {
        return syn_fail(world, SYN_ERR_ARGUMENT, "%u is not a key: the highest is %d", key,
                        SYN_MAX_KEY);
    }
    return purge(world, type_id, key, out_ticket);
}

syn_status syn_world_publish_schemas(syn_world *world, const syn_documents *documents, bool loosen,
                                     syn_report *report, syn_ticket *out_ticket) {
    (void)loosen;
    SYN_REQUIRE(world, documents && out_ticket);
    syn_report_clear(report);
    RETURN_IF_CONNECTED(world, syn_client_publish(client, documents, loosen, report, out_ticket));
    return syn_fail(world, SYN_ERR_STATE,
                    "the world is offline: only a space has a schema to publish to");
}

static syn_status fail_no_space(syn_world *world) {
    return syn_fail(world, SYN_ERR_STATE,
                    "the world is offline: only a space has versions, or can be deleted");
}

static syn_status request_version(syn_world *world, syn_request_kind kind, const char *version,
                                  uint32_t length, syn_ticket *out_ticket) {
    (void)kind;
    SYN_REQUIRE(world, (version || length == 0) && out_ticket);
    syn_text text = {version ? version : "", length};
    SYN_TRY(syn_check_text(world, "the version's name", text, SYN_MAX_VERSION_NAME_BYTES));
    RETURN_IF_CONNECTED(world, syn_client_request_version(client, kind, text, out_ticket));
    return fail_no_space(world);
}

syn_status syn_world_save_version(syn_world *world, const char *name, uint32_t name_length,
                                  syn_ticket *out_ticket) {
    return request_version(world, SYN_REQUEST_SAVE_VERSION, name, name_length, out_ticket);
}

syn_status syn_world_restore_version(syn_world *world, const char *version, uint32_t version_length,
                                     syn_ticket *out_ticket) {
    return request_version(world, SYN_REQUEST_RESTORE_VERSION, version, version_length, out_ticket);
}

syn_status syn_world_delete_version(syn_world *world, const char *version, uint32_t version_length,
                                    syn_ticket *out_ticket) {
    return request_version(world, SYN_REQUEST_DELETE_VERSION, version, version_length, out_ticket);
}

syn_status syn_world_delete_space(syn_world *world, syn_ticket *out_ticket) {
    return request_version(world, SYN_REQUEST_DELETE_SPACE, NULL, 0, out_ticket);
}

syn_status syn_world_list_versions(syn_world *world, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    RETURN_IF_CONNECTED(world, syn_client_list_versions(client, out_ticket));
    return fail_no_space(world);
}

syn_status syn_world_get_version_at(syn_world *world, uint32_t index,
                                    syn_version_info *out_version) {
    (void)index;
    SYN_REQUIRE(world, out_version);
    RETURN_IF_CONNECTED(world, syn_client_version_at(client, index, out_version));
    return SYN_DONE;
}

syn_status syn_world_set_interest(syn_world *world, const syn_interest *interest,
                                  syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    RETURN_IF_CONNECTED(world, syn_client_set_interest(client, interest, out_ticket));
    syn_kept *kept = syn_kept_of(world);
    syn_interest *copy = NULL;
    SYN_TRY(kept ? syn_interest_take(world, interest, &copy) : syn_fail_memory(world));
    syn_keep_interest(kept, copy);
    *out_ticket = GRANTED;
    return SYN_OK;
}

static syn_status start_search(syn_world *world, const syn_search *search, syn_ticket *out_ticket) {
    if (search->limit > SYN_MAX_SEARCH_RESULTS) {
        return syn_fail(world, SYN_ERR_LIMIT, "a search gives at most %d results, and not %u",
                        SYN_MAX_SEARCH_RESULTS, search->limit);
    }
    RETURN_IF_CONNECTED(world, syn_client_search(client, search, out_ticket));
    syn_kept *kept = syn_kept_of(world);
    syn_matches matches = {0};
    syn_status status = kept ? syn_search_run(world, search, &matches) : syn_fail_memory(world);
    if (status == SYN_OK) {
        syn_keep_matches(kept, &matches);
        *out_ticket = GRANTED;
    }
    syn_matches_free(&matches);
    return status;
}

syn_status syn_world_search(syn_world *world, const char *text, uint32_t text_length,
                            uint32_t limit, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, (text || text_length == 0) && out_ticket);
    syn_search search = {.text = {text ? text : "", text_length}, .limit = limit};
    SYN_TRY(syn_check_text(world, "the text to search for", search.text, SYN_MAX_SEARCH_BYTES));
    return start_search(world, &search, out_ticket);
}

syn_status syn_world_list_children(syn_world *world, const char *parent, uint32_t parent_length,
                                   uint32_t skip, uint32_t limit, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, (parent || parent_length == 0) && out_ticket);
    syn_text name = {parent ? parent : "", parent_length};
    SYN_TRY(syn_check_text(world, "the parent's id or key", name, SYN_MAX_NAME_BYTES));
    syn_search search = {.lists_children = true,
                         .text = syn_text_of(""),
                         .parent = name.length ? syn_named_id(name) : (syn_id){0},
                         .skip = skip,
                         .limit = limit};
    return start_search(world, &search, out_ticket);
}

static syn_connection_info connection_info(const syn_world *world) {
    (void)world;
    RETURN_IF_CONNECTED(world, syn_client_info(client, syn_transport_now()));
    return (syn_connection_info){.state = SYN_CONNECTION_OFFLINE,
                                 .role = SYN_ROLE_ADMIN,
                                 .reason = syn_text_of(""),
                                 .user = syn_text_of(""),
                                 .groups = syn_text_of("")};
}

static syn_status fail_ticket(syn_world *world) {
    return syn_fail(world, SYN_ERR_ARGUMENT, "this world gave out no such ticket");
}

syn_status syn_ticket_check(syn_world *world, syn_ticket ticket) {
    SYN_REQUIRE(world, true);
    if (ticket == GRANTED) {
        return SYN_OK;
    }
    if (syn_is_call_ticket(ticket)) {
        (void)connection_info(world); /* That notices a fork, which ends the call. */
        return syn_call_ticket_take(world, ticket, false);
    }
    RETURN_IF_CONNECTED(world, syn_client_ticket_status(client, ticket));
    return fail_ticket(world);
}

syn_status syn_ticket_discard(syn_world *world, syn_ticket ticket) {
    SYN_REQUIRE(world, true);
    if (ticket == GRANTED) {
        return SYN_OK;
    }
    if (syn_is_call_ticket(ticket)) {
        return syn_call_ticket_take(world, ticket, true);
    }
    RETURN_IF_CONNECTED(world, syn_client_ticket_discard(client, ticket));
    return fail_ticket(world);
}

syn_status syn_ticket_wait_offline(syn_world *world, syn_ticket ticket) {
    syn_status status = syn_ticket_check(world, ticket);
    while (status == SYN_PENDING) {
        SYN_TRY(syn_world_poll(world, 0));
        status = syn_ticket_check(world, ticket);
        if (status == SYN_PENDING && syn_calls_of(world)->waits_for_host) {
            return syn_fail(world, SYN_ERR_TIMEOUT,
                            "a call waits for this world's own host: use syn_world_next_call");
        }
    }
    return status;
}

syn_status syn_world_get_connection(syn_world *world, syn_connection_info *out_connection) {
    SYN_REQUIRE(world, out_connection);
    syn_connection_info info = connection_info(world);
    SYN_REQUIRE(world, syn_sized_write(out_connection, &info, sizeof info));
    return SYN_OK;
}

static bool find_peer(const syn_world *world, uint32_t index, syn_peer_info *out_peer) {
    (void)world, (void)index, (void)out_peer;
    RETURN_IF_CONNECTED(world, syn_client_peer_at(client, index, out_peer));
    return false;
}

syn_status syn_world_get_peer_at(syn_world *world, uint32_t index, syn_peer_info *out_peer) {
    SYN_REQUIRE(world, out_peer);
    syn_peer_info info = {0};
    if (!find_peer(world, index, &info)) {
        return SYN_DONE;
    }
    SYN_REQUIRE(world, syn_sized_write(out_peer, &info, sizeof info));
    return SYN_OK;
}

syn_status syn_entity_get_creator(syn_world *world, syn_entity entity, syn_peer *out_peer) {
    SYN_REQUIRE(world, out_peer);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    *out_peer = syn_slot_creator(&world->entities, slot);
    return SYN_OK;
}

syn_status syn_entity_get_runner(syn_world *world, syn_entity entity, syn_peer *out_peer) {
    SYN_REQUIRE(world, out_peer);
    uint32_t slot = 0;
    *out_peer = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    RETURN_IF_CONNECTED(world, syn_client_get_runner(client, slot, out_peer));
    return SYN_OK;
}

static syn_status check_subject(syn_world *world, syn_entity entity, syn_type_id type_id) {
    uint32_t slot = 0;
    syn_pool *pool = NULL;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    return syn_resolve_pool(world, type_id, &pool);
}

static syn_status grant_offline(syn_world *world, syn_entity entity, syn_type_id type_id,
                                syn_peer peer, syn_ticket *out_ticket) {
    (void)peer;
    SYN_TRY(check_subject(world, entity, type_id));
    *out_ticket = GRANTED;
    return SYN_OK;
}

syn_status syn_authority_claim(syn_world *world, syn_entity entity, syn_type_id type_id,
                               syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    RETURN_IF_CONNECTED(world, syn_client_request_authority(client, SYN_AUTHORITY_CLAIM, entity,
                                                            type_id, 0, out_ticket));
    return grant_offline(world, entity, type_id, 0, out_ticket);
}

syn_status syn_authority_release(syn_world *world, syn_entity entity, syn_type_id type_id,
                                 syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    RETURN_IF_CONNECTED(world, syn_client_request_authority(client, SYN_AUTHORITY_RELEASE, entity,
                                                            type_id, 0, out_ticket));
    return grant_offline(world, entity, type_id, 0, out_ticket);
}

syn_status syn_authority_transfer(syn_world *world, syn_entity entity, syn_type_id type_id,
                                  syn_peer peer, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    RETURN_IF_CONNECTED(world, syn_client_request_authority(client, SYN_AUTHORITY_TRANSFER, entity,
                                                            type_id, peer, out_ticket));
    return grant_offline(world, entity, type_id, peer, out_ticket);
}

syn_status syn_authority_assign(syn_world *world, syn_entity entity, syn_type_id type_id,
                                syn_peer peer, syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    RETURN_IF_CONNECTED(world, syn_client_request_authority(client, SYN_AUTHORITY_ASSIGN, entity,
                                                            type_id, peer, out_ticket));
    return grant_offline(world, entity, type_id, peer, out_ticket);
}

syn_status syn_authority_get_holder(syn_world *world, syn_entity entity, syn_type_id type_id,
                                    syn_peer *out_peer) {
    SYN_REQUIRE(world, out_peer);
    RETURN_IF_CONNECTED(world, syn_client_get_holder(client, entity, type_id, out_peer));
    *out_peer = 0;
    return check_subject(world, entity, type_id);
}

syn_status syn_authority_is_own(syn_world *world, syn_entity entity, syn_type_id type_id,
                                bool *out_own) {
    SYN_REQUIRE(world, out_own);
    syn_peer holder = 0;
    SYN_TRY(syn_authority_get_holder(world, entity, type_id, &holder));
    syn_connection_state state = connection_info(world).state;
    *out_own = state == SYN_CONNECTION_OFFLINE || !syn_find_pool(world, type_id)->replicate ||
               syn_slot_lifetime(&world->entities, syn_handle_row(entity)) == SYN_LIFETIME_LOCAL ||
               (state != SYN_CONNECTION_CLOSED && holder && holder == world->peer);
    return SYN_OK;
}

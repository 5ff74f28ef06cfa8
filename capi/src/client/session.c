#include "base/fork.h"
#include "client/state.h"
#include "rules/access.h"
#include "script/script.h"
#include "world/partial.h"

#define INHERITED                                                                                  \
    "the connection belongs to the process that this one was forked from: connect a new world "    \
    "here"

syn_status syn_client_require_open(syn_client *client) {
    const char *reason = NULL;
    if (client->session.process_mark != syn_process_mark) {
        reason = INHERITED;
    } else if (client->session.state == SYN_CONNECTION_CLOSED) {
        reason = client->session.reason.text;
    } else if (client->session.is_leaving && !client->pending.departures->is_finishing) {
        reason = "this world is leaving its space";
    }
    return reason ? syn_fail(client->world, SYN_ERR_STATE, "the connection is closed: %s", reason)
                  : SYN_OK;
}

syn_status syn_client_read_identity(syn_client *client, syn_reader *fields) {
    syn_client_session *session = &client->session;
    syn_identity identity = syn_read_identity(fields);
    if (fields->failed) {
        return syn_fail_unreadable(client->world, "this peer's identity");
    }
    /* The pending edits are judged again. */
    SYN_TRY(syn_rebase_begin(client));
    syn_scripts_review(client->world);
    session->role = identity.role;
    return syn_blob_replace(&session->user, identity.user) &&
                   syn_blob_replace(&session->groups, identity.groups)
               ? SYN_OK
               : syn_fail_memory(client->world);
}

syn_writer syn_client_host(const syn_client *client) {
    return (syn_writer){.peer = client->world->peer,
                        .role = client->session.role,
                        .user = syn_blob_text(client->session.user),
                        .groups = syn_blob_text(client->session.groups),
                        .is_headless = client->options.headless};
}

syn_writer syn_client_writer(const syn_client *client, const syn_author *author) {
    const syn_world *world = client->world;
    syn_writer writer = syn_client_host(client);
    writer.is_script = author->origin == SYN_ORIGIN_SCRIPT;
    writer.restoring = syn_journal_has(&world->journal, SYN_ENTRY_RESTORE);
    if (writer.is_script && author->actor) {
        writer.script_entity = syn_slot_id(&world->entities, author->actor);
    }
    return writer;
}

static syn_status fail_unruled(syn_world *world, const syn_pool *pool) {
    return syn_fail(world, SYN_ERR_PERMISSION,
                    "%s has an access rule here that the space's schema lacks, so it is not sent: "
                    "an admin must publish the schema first",
                    syn_describe_pool(pool).text);
}

/* The space would give such a component to all. An admin's host publishes a new type by using it.
 */
static syn_status check_space_has_access(syn_client *client, const syn_writer *writer,
                                         const syn_write *write) {
    const syn_type *type =
        write->pool && write->kind != SYN_ENTRY_REMOVE ? write->pool->type : NULL;
    const syn_engine *space = client->world->schemas.space;
    if (!type || !type->lacks_access_in_space) {
        return SYN_OK;
    }
    if (!client->world->peer) {
        return syn_fail(client->world, SYN_ERR_STATE,
                        "%s has an access rule, so it cannot be written until the space has loaded",
                        syn_describe_pool(write->pool).text);
    }
    if (syn_writer_is_admin(writer) && !(space && syn_schema_type(space, type->type_id))) {
        return SYN_OK;
    }
    return fail_unruled(client->world, write->pool);
}

static bool lacks_rule(const syn_pool *pool) {
    return pool->type && pool->type->lacks_access_in_space;
}

void syn_client_find_unruled(const syn_client *client, syn_unruled *out_pools) {
    *out_pools = (syn_unruled){0};
    for (uint32_t index = 0; index < client->world->pools.count; index++) {
        if (lacks_rule(client->world->pools.items[index])) {
            out_pools->bits[index / 64] |= UINT64_C(1) << index % 64;
        }
    }
}

/* An edit of a type that was unruled already is an admin's, and has its definition with it. */
syn_status syn_client_check_unsent(syn_client *client, const syn_unruled *before) {
    const syn_change_set *history = &client->pending.history;
    for (uint32_t index = 0; index < history->changes.count; index++) {
        const syn_entry *change = &history->changes.items[index];
        if (!syn_entry_has_component(change) || change->kind == SYN_ENTRY_REMOVE) {
            continue;
        }
        const syn_pool *pool = client->world->pools.items[change->pool];
        if (lacks_rule(pool) && !(before->bits[pool->index / 64] >> pool->index % 64 & 1)) {
            return fail_unruled(client->world, pool);
        }
    }
    return SYN_OK;
}

syn_status syn_client_check_ensure(void *self, const syn_author *author, uint32_t entity,
                                   uint32_t parent) {
    syn_client *client = self;
    syn_writer writer = syn_client_writer(client, author);
    return syn_access_check_ensure(&client->rules, &writer, entity, parent);
}

syn_status syn_client_guard(void *self, const syn_write *write) {
    syn_client *client = self;
    if (!syn_write_is_shared(write)) {
        return SYN_OK;
    }
    SYN_TRY(syn_client_require_open(client));
    syn_writer writer = syn_client_writer(client, write->author);
    if (write->kind == SYN_ENTRY_DESTROY && !writer.restoring &&
        syn_client_is_partial(client, write->entity)) {
        return syn_fail_partial(client->world, write->entity, "destroyed or replaced");
    }
    if (write->kind == SYN_ENTRY_DESTROY) {
        syn_questions_note_going(client, syn_slot_id(&client->world->entities, write->entity));
    }
    SYN_TRY(check_space_has_access(client, &writer, write));
    return syn_rules_check(&client->rules, &writer, write);
}

/* The rules look at the entity only for its holder and its access, and a write under a hold must
 * state its epoch.
 */
bool syn_client_allows_all(void *self, const syn_pool *pool) {
    const syn_client *client = self;
    return !syn_holds_may_have(&client->rules.holds, pool->type_id) &&
           pool != client->rules.access &&
           (!syn_access_concerns(&client->rules, pool) || client->session.role == SYN_ROLE_ADMIN);
}

void syn_client_set_state(syn_client *client, syn_connection_state state) {
    client->session.state = state;
    syn_revoke_permits(&client->world->extensions);
    /* While connected, that status says only that the server cannot save now. */
    if (state == SYN_CONNECTION_CONNECTED && client->session.reason.status == SYN_ERR_STORAGE) {
        client->session.reason = (syn_error){0};
    }
    syn_scripts_review(client->world);
    syn_event event = {.kind = SYN_EVENT_CONNECTION,
                       .origin = SYN_ORIGIN_PEER,
                       .state = state,
                       .peer = client->world->peer};
    if (state == SYN_CONNECTION_RECONNECTING || state == SYN_CONNECTION_CLOSED) {
        event.status = client->session.reason.status;
        event.text = syn_text_of(client->session.reason.text);
    }
    syn_emit(client->world, &event);
}

void syn_client_stop_edits(syn_client *client) {
    client->session.is_leaving = true;
    syn_revoke_permits(&client->world->extensions);
    client->options.send_rate = 0;
    client->link.next_batch = 0;
    client->options.run_scripts = false;
    syn_scripts_review(client->world);
}

bool syn_client_has_lasting_edits(const syn_client *client) {
    return client->pending.lasting_serial > client->pending.answered_serial &&
           syn_pending_bytes(client) > 0;
}

static void set_closed(syn_client *client, const syn_error *reason, const syn_error *for_tickets) {
    client->link.is_up = false;
    client->session.reason = *reason;
    syn_client_set_state(client, SYN_CONNECTION_CLOSED);
    syn_tickets_fail_all(client, for_tickets);
}

void syn_client_abandon(syn_client *client) {
    if (client->session.state == SYN_CONNECTION_CLOSED) {
        return;
    }
    if (client->link.is_up) {
        syn_write_goodbye(&client->link.message, SYN_ERR_NETWORK, false, "");
        syn_client_post(client);
    }
    syn_error reason;
    syn_error unanswered;
    syn_error_set(&reason, SYN_OK, "this world has disconnected");
    syn_error_set(&unanswered, SYN_ERR_NETWORK,
                  "this world disconnected before the server answered");
    set_closed(client, &reason, &unanswered);
}

void syn_client_close(syn_client *client) {
    if (client->session.state == SYN_CONNECTION_CONNECTED) {
        syn_client_post_all(client);
    }
    syn_client_abandon(client);
}

void syn_client_write_farewell(syn_buffer *out) {
    syn_write_goodbye(out, SYN_ERR_NETWORK, true, "");
}

bool syn_client_notice_fork(syn_client *client) {
    if (client->session.process_mark == syn_process_mark) {
        return false;
    }
    client->session.process_mark = syn_process_mark;
    syn_error reason;
    syn_error_set(&reason, SYN_ERR_STATE, INHERITED);
    set_closed(client, &reason, &reason);
    return true;
}

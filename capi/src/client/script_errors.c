#include "client/state.h"

enum { ROUND_MS = 1000 };

/* As the runner. */

void syn_errors_note(void *self, syn_ref script, syn_status status, syn_text text) {
    syn_client *client = self;
    const syn_world *world = client->world;
    if (syn_slot_lifetime(&world->entities, syn_row_of(script)->entity) != SYN_LIFETIME_LOCAL) {
        /* Out of memory, only this world learns of the error. */
        (void)syn_script_errors_put(&client->errors.own, world, script,
                                    &(syn_script_error){.status = status}, text);
    }
}

uint64_t syn_errors_due(const syn_client *client) {
    /* They follow this world's edits, one of which may have made the script. */
    uint32_t batches = client->pending.batches.count;
    bool edits_wait = syn_pending_has_open(client) ||
                      (batches > 0 && client->pending.batches.items[batches - 1].number == 0);
    bool may_send = client->session.state == SYN_CONNECTION_CONNECTED && !edits_wait;
    return client->errors.own.count > 0 && may_send ? client->errors.next_round : UINT64_MAX;
}

void syn_errors_send(syn_client *client, uint64_t now) {
    for (uint32_t index = 0; index < client->errors.own.count; index++) {
        const syn_script_error *error = &client->errors.own.items[index];
        syn_buffer_append_byte(&client->link.message, SYN_WIRE_SCRIPT_ERROR);
        syn_write_number(&client->link.message, syn_source_checksum(error->source));
        syn_write_script_error(&client->link.message, error);
        syn_client_post(client);
    }
    syn_script_errors_free(&client->errors.own);
    client->errors.next_round = now + ROUND_MS;
}

/* As a hearer. */

syn_status syn_errors_read(syn_client *client, syn_reader *fields) {
    syn_world *world = client->world;
    syn_script_error error = {.runner = syn_read_u32(fields)};
    error.time = syn_read_number(fields);
    syn_text text = syn_read_script_error(fields, &error);
    bool is_repeat = client->incoming.author.cause == SYN_CAUSE_SNAPSHOT &&
                     error.time <= client->errors.last_time;
    bool is_wanted = world->events.mask >> SYN_EVENT_SCRIPT_ERROR & 1;
    if (fields->failed || is_repeat || !is_wanted || error.runner == world->peer) {
        return SYN_OK;
    }
    /* With the pending edits taken back, the script has the source that the server means. */
    SYN_TRY(syn_rebase_begin(client));
    syn_ref script = syn_script_error_subject(world, &error);
    if (script.pool && !syn_script_errors_put(&client->errors.heard, world, script, &error, text)) {
        return syn_fail_memory(world);
    }
    return SYN_OK;
}

static syn_status tell(syn_client *client, const syn_script_error *error) {
    syn_ref script = syn_script_error_current(client->world, error);
    if (error->time > client->errors.last_time) {
        client->errors.last_time = error->time;
    }
    if (!script.pool) {
        return SYN_OK;
    }
    syn_event event = syn_event_about(client->world, &client->incoming.author,
                                      SYN_EVENT_SCRIPT_ERROR, syn_row_of(script)->entity, script);
    event.peer = error->runner;
    event.server_time = (double)error->time / 1000;
    event.status = error->status;
    event.text = syn_blob_text(error->text);
    return syn_client_notice(client, &event);
}

syn_status syn_errors_tell(syn_client *client, syn_status status) {
    for (uint32_t index = 0; status == SYN_OK && index < client->errors.heard.count; index++) {
        status = tell(client, &client->errors.heard.items[index]);
    }
    syn_script_errors_free(&client->errors.heard);
    return status;
}

/* A client's life and its link: the hello, heartbeats, and the sending of batches. */
#include "base/fork.h"
#include "base/hash.h"
#include "client/state.h"

enum {
    FIRST_SILENCE_MS = 30000, /* Until the server has said its own. */
    PING_MS = 5000,
    TICK_REPORT_MS = 500,
    MAX_BYTES_IN_FLIGHT = 8 << 20
};

syn_client *syn_client_of(const syn_world *world) {
    return world->layers[SYN_LAYER_SYNC].self;
}

syn_writer syn_client_writer(const syn_client *client) {
    const syn_world *world = client->world;
    syn_writer writer = {.peer = world->peer,
                         .role = client->role,
                         .is_script = world->author.origin == SYN_ORIGIN_SCRIPT,
                         .restoring = client->restoring && world->journal.transactions > 0};
    if (writer.is_script && world->author.actor) {
        writer.script_entity = syn_slot_id(&world->entities, world->author.actor);
    }
    return writer;
}

static syn_status guard(void *self, const syn_write *write) {
    syn_client *client = self;
    if (!syn_write_is_shared(write)) {
        return SYN_OK;
    }
    if (client->rules.writer) {
        return syn_rules_check(&client->rules, client->rules.writer, write);
    }
    SYN_TRY(syn_client_require_open(client));
    syn_writer writer = syn_client_writer(client);
    return syn_rules_check(&client->rules, &writer, write);
}

static void forget_link(syn_client *client) {
    syn_buffer_free(&client->parts);
    syn_buffer_free(&client->inbox);
    syn_buffer_free(&client->outbox);
    syn_definitions_free(&client->definitions);
    client->outbox_read = 0;
    client->pause.status = SYN_OK;
    client->linked = client->must_end = client->awaits_reply = client->skips_own = false;
}

static void destroy(void *self) {
    syn_client *client = self;
    forget_link(client);
    syn_pending_free(client);
    syn_peers_free(client);
    syn_tickets_free(client);
    syn_script_errors_free(&client->own_errors);
    syn_rules_free(&client->rules);
    syn_buffer_free(&client->scratch);
    syn_blob_release(client->name);
    syn_blob_release(client->token);
    syn_free(client);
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
    if (!syn_random_bytes(&client->session, sizeof client->session)) {
        return syn_fail(client->world, SYN_ERR_STATE, "the system gives no random numbers");
    }
    if (!syn_blob_create(options->name, &client->name)) {
        return syn_fail_memory(client->world);
    }
    SYN_TRY(syn_client_set_token(client, options->token));
    return syn_ticket_open(client, SYN_TICKET_JOIN, 0, out_ticket);
}

syn_status syn_client_attach(syn_world *world, const syn_connect_options *options,
                             syn_client **out_client, syn_ticket *out_ticket) {
    SYN_TRY(check_unattached(world, options));
    syn_client *client = syn_calloc(1, sizeof *client);
    if (!client) {
        return syn_fail_memory(world);
    }
    client->world = world;
    client->process_mark = syn_process_mark;
    client->options = *options;
    client->options.name = client->options.token = client->options.ca_file = (syn_text){"", 0};
    client->role = SYN_ROLE_ADMIN; /* The server judges what is done before it has said. */
    client->silence_ms = FIRST_SILENCE_MS;
    client->max_batch_bytes = SYN_MAX_GROUP_BYTES;
    syn_rules_init(&client->rules, world);
    syn_pending_init(client);
    syn_status status = prepare(client, options, out_ticket);
    if (status != SYN_OK) {
        destroy(client);
        return status;
    }
    world->layers[SYN_LAYER_SYNC] = (syn_layer){.self = client,
                                                .guard = guard,
                                                .destroy = destroy,
                                                .record = syn_pending_record,
                                                .settle = syn_rebase_settle,
                                                .runs_scripts = syn_peers_runs_scripts,
                                                .claim_runner = syn_peers_claim_runner,
                                                .script_failed = syn_errors_note};
    world->events.mute_own = !options->own_events;
    syn_world_refresh(world);
    syn_client_set_state(client, SYN_CONNECTION_CONNECTING);
    *out_client = client;
    return SYN_OK;
}

void syn_client_set_state(syn_client *client, syn_connection_state state) {
    client->state = state;
    /* While connected, that status says only that the server cannot save now. */
    if (state == SYN_CONNECTION_CONNECTED && client->reason.status == SYN_ERR_STORAGE) {
        client->reason = (syn_error){0};
    }
    client->world->runner_version++;
    syn_event event = {.kind = SYN_EVENT_CONNECTION,
                       .origin = SYN_ORIGIN_PEER,
                       .state = state,
                       .peer = client->world->peer};
    if (state == SYN_CONNECTION_RECONNECTING || state == SYN_CONNECTION_CLOSED) {
        event.status = client->reason.status;
        event.text = syn_text_of(client->reason.text);
    }
    syn_emit(client->world, &event);
}

/* The link. */

void syn_client_give_up(syn_client *client, bool may_retry) {
    if (!client->must_end) {
        client->must_end = true;
        client->may_retry = may_retry;
        client->end_reason = client->world->error;
    }
}

static void run_out_of_memory(syn_client *client) {
    syn_fail_memory(client->world);
    syn_client_give_up(client, true);
}

const syn_error *syn_client_end_reason(const syn_client *client) {
    return client->must_end ? &client->end_reason : NULL;
}

void syn_client_post(syn_client *client) {
    syn_buffer *message = &client->scratch;
    if (client->outbox_read == client->outbox.length) {
        syn_buffer_recycle(&client->outbox);
        client->outbox_read = 0;
    }
    uint32_t start = client->outbox.length;
    /* Nothing may follow a message that was lost. */
    for (uint32_t offset = 0; offset < message->length && !client->must_end;) {
        syn_piece piece = syn_next_piece(message->data, message->length, &offset);
        syn_write_fixed(&client->outbox, piece.length + (piece.kind != 0), 4);
        syn_buffer_append(&client->outbox, &piece.kind, piece.kind != 0);
        syn_buffer_append(&client->outbox, piece.bytes, piece.length);
    }
    if (message->failed || client->outbox.failed) {
        syn_buffer_rewind(&client->outbox, start);
        run_out_of_memory(client);
    }
    syn_buffer_recycle(message);
}

bool syn_client_next_message(syn_client *client, const uint8_t **out_bytes, uint32_t *out_length) {
    if (client->outbox_read == client->outbox.length) {
        return false;
    }
    syn_reader reader = syn_reader_of(client->outbox.data + client->outbox_read, 4);
    *out_length = (uint32_t)syn_read_fixed(&reader, 4);
    *out_bytes = reader.at;
    client->outbox_read += 4 + *out_length;
    return true;
}

static void expect_reply(syn_client *client, uint64_t now) {
    if (!client->awaits_reply) {
        client->awaits_reply = true;
        client->asked_at = now;
    }
    uint32_t third = client->silence_ms / 3;
    client->next_ping = now + (third < PING_MS ? third : PING_MS);
}

void syn_client_limit_patience(syn_client *client, uint32_t patience_ms) {
    client->patience_ms = patience_ms;
}

void syn_client_declare_import(syn_client *client, uint32_t flags) {
    SYN_ASSERT(!client->linked);
    client->import_flags = flags;
}

void syn_client_link_up(syn_client *client, uint64_t now) {
    if (client->state == SYN_CONNECTION_CLOSED) {
        return;
    }
    forget_link(client);
    client->linked = true;
    if (client->patience_ms) {
        client->silence_ms = FIRST_SILENCE_MS; /* The server may have to take the space over. */
    }
    client->next_tick_report = 0;
    syn_hello hello = {.version = SYN_PROTOCOL_VERSION,
                       .token = syn_blob_text(client->token),
                       .session = client->session,
                       .flags = (client->options.run_scripts ? SYN_PEER_RUNS_SCRIPTS : 0U) |
                                (client->options.headless ? SYN_PEER_HEADLESS : 0U) |
                                (client->options.must_exist ? SYN_HELLO_MUST_EXIST : 0U) |
                                client->import_flags,
                       .name = syn_blob_text(client->name)};
    syn_write_hello(&client->scratch, &hello);
    syn_client_post(client);
    expect_reply(client, now);
}

void syn_client_link_down(syn_client *client, const syn_error *why) {
    syn_error reason = client->must_end ? client->end_reason : *why;
    bool retry = (!client->must_end || client->may_retry) && client->options.reconnect &&
                 client->state != SYN_CONNECTION_CONNECTING;
    forget_link(client);
    if (client->state == SYN_CONNECTION_CLOSED) {
        return;
    }
    /* A failed attempt that says nothing new is no event. */
    bool is_news = client->state != SYN_CONNECTION_RECONNECTING || !retry ||
                   reason.status != client->reason.status;
    client->reason = reason;
    if (is_news) {
        syn_log(client->world, retry ? SYN_LOG_WARNING : SYN_LOG_ERROR, syn_text_of(reason.text));
        syn_client_set_state(client, retry ? SYN_CONNECTION_RECONNECTING : SYN_CONNECTION_CLOSED);
    }
    if (!retry) {
        syn_tickets_fail_all(client, &reason);
    }
}

void syn_client_receive(syn_client *client, const uint8_t *bytes, uint32_t length, uint64_t now) {
    if (!client->linked || client->must_end) {
        return;
    }
    client->awaits_reply = false;
    syn_reader message;
    syn_error error;
    syn_status status =
        syn_assemble(&client->parts, bytes, length, SYN_MAX_SNAPSHOT_BYTES, &message, &error);
    if (status < 0) {
        syn_fail(client->world, status, "%s", error.text);
        syn_client_give_up(client, true);
    } else if (status == SYN_PENDING) {
        client->awaits_reply = true;
        client->asked_at = now;
    } else if (syn_buffer_reserve(&client->inbox, (size_t)message.left + 4)) {
        syn_write_fixed(&client->inbox, message.left, 4);
        syn_buffer_append(&client->inbox, message.at, message.left);
        syn_buffer_recycle(&client->parts);
    } else {
        run_out_of_memory(client);
    }
}

syn_status syn_client_set_token(syn_client *client, syn_text token) {
    SYN_TRY(syn_check_text(client->world, "the token", token, SYN_MAX_TOKEN_BYTES));
    syn_blob *copy = NULL;
    if (!syn_blob_create(token, &copy)) {
        return syn_fail_memory(client->world);
    }
    syn_blob_release(client->token);
    client->token = copy;
    if (client->linked) {
        syn_buffer_append_byte(&client->scratch, SYN_WIRE_TOKEN);
        syn_write_text(&client->scratch, token);
        syn_client_post(client);
    }
    return SYN_OK;
}

/* Sending. */

static void post_batch(syn_client *client, syn_batch *batch) {
    batch->number = ++client->last_number;
    syn_buffer *out = &client->scratch;
    syn_buffer_append_byte(out, SYN_WIRE_BATCH);
    syn_write_number(out, batch->number);
    syn_write_number(out, batch->number - client->answered_number);
    syn_write_number(out, batch->era);
    syn_buffer_append_byte(out, batch->is_muted);
    syn_buffer_append_buffer(out, &batch->records);
    batch->was_sent = true;
    syn_client_post(client);
}

/* Whether the next batch may leave, and its index, which may be that of the open one. While the
 * server is far behind, edits wait here, where they coalesce. */
static bool has_room(const syn_client *client, uint32_t *out_index) {
    uint64_t bytes = 0;
    uint32_t index = 0;
    for (; index < client->batches.count && client->batches.items[index].number; index++) {
        bytes += client->batches.items[index].records.length;
    }
    *out_index = index;
    /* A server that cannot save may not have stored this session, and after a restart could not say
     * what became of its edits. The empty batch of a sync is safe. */
    bool is_sync = index < client->batches.count && !client->batches.items[index].records.length;
    return client->state == SYN_CONNECTION_CONNECTED && !client->must_end &&
           (client->pause.status == SYN_OK || is_sync) && index < SYN_MAX_BATCHES_IN_FLIGHT &&
           bytes < MAX_BYTES_IN_FLIGHT;
}

static uint64_t open_batch_due(const syn_client *client) {
    if (!syn_pending_has_open(client)) {
        return UINT64_MAX;
    }
    return client->open.request_count ? 0 : client->next_batch;
}

static void send_batches(syn_client *client, uint64_t now) {
    for (uint32_t index = 0; has_room(client, &index);) {
        if (index == client->batches.count) {
            if (now < open_batch_due(client)) {
                return;
            }
            if (syn_pending_seal(client) != SYN_OK) {
                syn_client_give_up(client, true);
                return;
            }
            uint32_t rate = client->options.send_rate;
            uint64_t interval = rate ? (1000 + rate - 1) / rate : 0;
            /* Counting from when it was due keeps the rate when ticks do not divide it. */
            bool on_time = now >= client->next_batch && now - client->next_batch < interval;
            client->next_batch = (on_time ? client->next_batch : now) + interval;
        }
        post_batch(client, &client->batches.items[index]);
    }
}

static void send_heartbeat(syn_client *client, uint64_t now) {
    bool reports = client->has_ticked && now >= client->next_tick_report;
    if (!reports && now < client->next_ping) {
        return;
    }
    syn_buffer_append_byte(&client->scratch, SYN_WIRE_PING);
    syn_buffer_append_byte(&client->scratch, client->has_ticked);
    syn_client_post(client);
    if (client->has_ticked) {
        client->next_tick_report = now + TICK_REPORT_MS;
    }
    client->has_ticked = false;
    expect_reply(client, now);
}

void syn_client_send(syn_client *client, uint64_t now, bool ticked) {
    client->has_ticked |= ticked && client->options.run_scripts;
    if (!client->linked || client->must_end) {
        return;
    }
    if (client->awaits_reply && now - client->asked_at >= client->silence_ms) {
        syn_fail(client->world, SYN_ERR_NETWORK, "the server has not answered for %u ms",
                 client->silence_ms);
        syn_client_give_up(client, true);
        return;
    }
    send_heartbeat(client, now);
    send_batches(client, now);
    if (now >= syn_errors_due(client)) {
        syn_errors_send(client, now);
    }
}

uint64_t syn_client_deadline(const syn_client *client) {
    if (!client->linked) {
        return UINT64_MAX;
    }
    uint64_t errors_due = syn_errors_due(client);
    uint64_t deadline = errors_due < client->next_ping ? errors_due : client->next_ping;
    uint32_t index = 0;
    if (has_room(client, &index)) {
        uint64_t due = index < client->batches.count ? 0 : open_batch_due(client);
        deadline = due < deadline ? due : deadline;
    }
    uint64_t silence = client->awaits_reply ? client->asked_at + client->silence_ms : UINT64_MAX;
    return silence < deadline ? silence : deadline;
}

void syn_client_post_all(syn_client *client) {
    (void)syn_pending_seal_edits(client); /* Out of memory, they still count as unsaved. */
    for (uint32_t index = 0; index < client->batches.count; index++) {
        if (!client->batches.items[index].number) {
            post_batch(client, &client->batches.items[index]);
        }
    }
    syn_errors_send(client, 0);
}

/* What is known. */

syn_connection_state syn_client_state(const syn_client *client) {
    return client->state;
}

bool syn_client_leaves_out(const syn_client *client) {
    return client->leaves_out;
}

syn_connection_info syn_client_info(const syn_client *client, uint64_t now) {
    bool is_paused = client->state == SYN_CONNECTION_CONNECTED && client->pause.status != SYN_OK;
    const syn_error *reason = is_paused ? &client->pause : &client->reason;
    uint64_t unsaved = syn_pending_bytes(client);
    bool has_joined = client->world->peer != 0;
    return (syn_connection_info){
        .size = sizeof(syn_connection_info),
        .state = client->state,
        .peer = client->world->peer,
        .role = has_joined ? client->role : SYN_ROLE_READ,
        .status = reason->status,
        .unsaved_bytes = unsaved < UINT32_MAX ? (uint32_t)unsaved : UINT32_MAX,
        .server_time = has_joined ? (double)(now + (uint64_t)client->clock_offset) / 1000 : 0,
        .reason = syn_text_of(reason->text)};
}

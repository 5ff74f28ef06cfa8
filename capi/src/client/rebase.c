/* Keeps the pending edits on top: takes them back, lets the server's changes in, and replays them.
 * It is all one edit, so the journal reports only what differs in the end. Values and messages
 * that the pending edits have no bearing on come in without that. */
#include "client/state.h"
#include "rules/execution.h"

enum { FULL_REMAKE_BYTES = 1 << 18, SHORT_HISTORY = 1 << 14 };

static void forget_confirmed(syn_client *client) {
    if (client->confirmed_history > 0) {
        syn_history_forget(client->world, client->confirmed_history);
        syn_pending_history_moved(client);
        client->confirmed_history = 0;
    }
}

/* Forgetting moves the rest, so a long history waits until half of it can go. An import then takes
 * linear time, however many batches it makes. */
void syn_confirm_history(syn_client *client, uint32_t count) {
    client->confirmed_history += count;
    uint32_t rest = client->world->journal.history.count - client->confirmed_history;
    if (rest <= client->confirmed_history || rest < SHORT_HISTORY) {
        forget_confirmed(client);
    }
}

/* The entries of the history that pending edits account for. */
static inline uint32_t count_pending_entries(const syn_client *client) {
    uint32_t count = client->open.history_count;
    for (uint32_t index = 0; index < client->batches.count; index++) {
        count += client->batches.items[index].history_count;
    }
    return count;
}

void syn_remote_edit_begin(syn_client *client) {
    if (!client->in_remote_edit) {
        SYN_ASSERT(client->world->journal.depth == 0);
        client->in_remote_edit = true;
        syn_edit_begin(client->world, SYN_EDIT_REMOTE);
    }
}

syn_status syn_rebase_begin(syn_client *client) {
    if (client->rebasing) {
        return SYN_OK;
    }
    syn_world *world = client->world;
    syn_author author = world->author;
    forget_confirmed(client);
    SYN_ASSERT(world->journal.history.count == count_pending_entries(client));
    syn_remote_edit_begin(client);
    client->rebasing = true;
    world->author = (syn_author){.origin = SYN_ORIGIN_ROLLBACK, .trusted = true};
    syn_status status = syn_history_revert(world);
    world->author = author;
    return status;
}

syn_status syn_client_notice(syn_client *client, const syn_event *event) {
    SYN_TRY(syn_rebase_begin(client));
    return syn_edit_notice(client->world, event);
}

syn_event syn_client_event(const syn_client *client, syn_event_kind kind, syn_id entity) {
    const syn_world *world = client->world;
    uint32_t slot = syn_entities_find_any(&world->entities, entity);
    syn_event event = syn_event_about(world, kind, slot, (syn_ref){0});
    event.entity_id = entity;
    event.peer = 0;
    return event;
}

static syn_status run_records(syn_execution *execution, const syn_buffer *records) {
    syn_reader reader = syn_reader_of(records->data, records->length);
    uint8_t kind = 0;
    syn_reader fields;
    while (syn_read_record(&reader, &kind, &fields)) {
        if (kind != SYN_RECORD_REQUEST) {
            SYN_TRY(syn_execution_run(execution, kind, &fields));
        }
    }
    return SYN_OK;
}

static syn_status replay(syn_client *client, const syn_buffer *const *pieces, uint32_t count,
                         bool *out_whole) {
    syn_world *world = client->world;
    syn_author author = world->author;
    /* What a replay changes in the end, the host did not just do, so it must not be muted. */
    world->author = (syn_author){.origin = SYN_ORIGIN_ROLLBACK, .replays = true};
    syn_execution execution;
    syn_execution_begin(&execution, &client->rules, NULL, world->peer, client->role);
    syn_status status = SYN_OK;
    for (uint32_t index = 0; status == SYN_OK && index < count; index++) {
        status = run_records(&execution, pieces[index]);
    }
    *out_whole = execution.verbatim;
    syn_execution_end(&execution);
    world->author = author;
    return status;
}

static syn_status replay_sealed(syn_client *client, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        syn_batch *batch = &client->batches.items[index];
        const syn_buffer *records = &batch->records;
        SYN_TRY(replay(client, &records, 1, &batch->shown_whole));
        batch->replay_end = client->world->journal.entries.count;
    }
    return SYN_OK;
}

static syn_status replay_open(syn_client *client) {
    syn_open_batch *open = &client->open;
    syn_buffer *run = &client->scratch;
    syn_pending_write_run(client, run);
    const syn_buffer *pieces[] = {&open->encoder.definitions, &open->records, run};
    syn_status status = run->failed
                            ? syn_fail_memory(client->world)
                            : replay(client, pieces, SYN_COUNT_OF(pieces), &open->shown_whole);
    syn_buffer_recycle(run);
    client->open_replay_end = client->world->journal.entries.count;
    return status;
}

static syn_status replay_all(syn_client *client) {
    syn_world *world = client->world;
    /* A replay that fails is no news: the server's answer will be. */
    syn_error error = world->error;
    client->replay_start = world->journal.entries.count;
    SYN_TRY(replay_sealed(client, client->batches.count));
    SYN_TRY(replay_open(client));
    world->error = error;
    return syn_history_reserve(world, client->open_replay_end - client->replay_start);
}

syn_status syn_remote_edit_end(syn_client *client, syn_status status) {
    if (!client->in_remote_edit) {
        return status;
    }
    if (client->rebasing) {
        status = syn_peers_tell(client, status == SYN_OK ? replay_all(client) : status);
        status = syn_errors_tell(client, status);
    }
    status = syn_edit_end(client->world, status);
    client->in_remote_edit = client->rebasing = false;
    return status;
}

static uint32_t keep_entries(syn_world *world, const syn_entry *entries, uint32_t start,
                             uint32_t end) {
    uint32_t kept = 0;
    for (uint32_t index = start; index < end; index++) {
        kept += syn_history_keep(world, &entries[index]);
    }
    return kept;
}

void syn_rebase_settle(void *self, const syn_entry *entries, uint32_t count) {
    (void)count;
    syn_client *client = self;
    if (!client->rebasing) {
        return;
    }
    syn_history_clear(client->world);
    uint32_t start = client->replay_start;
    for (uint32_t index = 0; index < client->batches.count; index++) {
        syn_batch *batch = &client->batches.items[index];
        batch->history_count = keep_entries(client->world, entries, start, batch->replay_end);
        start = batch->replay_end;
    }
    client->open.history_count =
        keep_entries(client->world, entries, start, client->open_replay_end);
    syn_pending_history_moved(client);
}

/* Making session entities again. */

typedef struct remake {
    syn_client *client;
    syn_encoder encoder;
    syn_buffer groups;
    uint32_t position; /* Of the next batch among the pending. */
} remake;

static bool insert_batch(remake *work) {
    syn_client *client = work->client;
    syn_batch batch = {0};
    syn_buffer_append_buffer(&batch.records, &work->encoder.definitions);
    syn_buffer_append_buffer(&batch.records, &work->groups);
    syn_encoder_reset(&work->encoder);
    syn_buffer_clear(&work->groups);
    if (batch.records.failed || !syn_pending_reserve_batch(client)) {
        syn_buffer_free(&batch.records);
        return false;
    }
    syn_batch *place = &client->batches.items[work->position];
    memmove(place + 1, place, (client->batches.count++ - work->position++) * sizeof batch);
    *place = batch;
    client->sealed_bytes += batch.records.length;
    return true;
}

/* Parents go in groups of their own, so that one which is gone costs only the link to it. */
static bool write_groups(remake *work, bool of_parents) {
    const syn_world *world = work->client->world;
    const syn_entities *entities = &world->entities;
    uint32_t most = work->client->max_batch_bytes / 8;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        uint32_t parent = syn_slot_links(entities, slot).parent;
        if (!syn_slot_visible(entities, slot) || syn_slot_creator(entities, slot) != world->peer ||
            syn_slot_lifetime(entities, slot) != SYN_LIFETIME_SESSION || (of_parents && !parent)) {
            continue;
        }
        uint32_t start = syn_record_begin(&work->groups, SYN_RECORD_GROUP);
        syn_write_number(&work->groups, 0);
        syn_encoder_begin(&work->encoder, 0);
        if (of_parents) {
            syn_encode_parent(&work->encoder, &work->groups, slot, parent);
        } else {
            syn_encode_copied(&work->encoder, &work->groups, true);
            syn_encode_entity(&work->encoder, &work->groups, slot, 0);
            syn_encode_values(&work->encoder, &work->groups);
        }
        syn_record_end(&work->groups, start);
        if ((work->groups.length >= FULL_REMAKE_BYTES || work->groups.length >= most) &&
            !insert_batch(work)) {
            return false;
        }
    }
    return !work->groups.failed;
}

syn_status syn_remake_session_entities(syn_client *client, uint32_t answered) {
    SYN_TRY(replay_sealed(client, answered));
    remake work = {.client = client, .position = answered};
    syn_encoder_init(&work.encoder, client->world, SYN_FOR_SERVER);
    bool made = write_groups(&work, false) && write_groups(&work, true) &&
                (work.groups.length == 0 || insert_batch(&work));
    syn_encoder_reset(&work.encoder);
    syn_buffer_free(&work.groups);
    return made ? SYN_OK : syn_fail_memory(client->world);
}

#include "client/local_state.h"
#include "client/state.h"
#include "motion/interpolation.h"
#include "rules/access.h"
#include "rules/execution.h"
#include "world/folding.h"

enum { FULL_REMAKE_BYTES = 1 << 18 };

/* The changes of the history that batches account for. */
static inline uint32_t count_shown(const syn_pending *pending) {
    uint32_t count = pending->open.shown.change_count + pending->history.open_count;
    for (uint32_t index = 0; index < pending->batches.count; index++) {
        count += pending->batches.items[index].shown.change_count;
    }
    return count;
}

void syn_remote_edit_begin(syn_client *client) {
    if (!client->rebase.is_open) {
        SYN_ASSERT(client->world->journal.depth == 0);
        client->rebase = (syn_rebase){.is_open = true,
                                      .is_plain = syn_pending_is_plain(client),
                                      .reads_values = syn_pending_reads_values(client)};
        syn_edit_begin(client->world, SYN_EDIT_REMOTE);
    }
}

syn_status syn_rebase_begin(syn_client *client) {
    static const syn_author reverter = {.origin = SYN_ORIGIN_ROLLBACK, .trusted = true};
    if (client->rebase.has_reverted) {
        return SYN_OK;
    }
    syn_pending_forget_confirmed(client);
    SYN_ASSERT(client->pending.history.changes.count == count_shown(&client->pending));
    syn_remote_edit_begin(client);
    SYN_TRY(syn_run_suspend(client));
    client->rebase.has_reverted = true;
    return syn_change_set_revert(client->world, &reverter, &client->pending.history);
}

/* What may come in while the pending edits are shown. */

/* The slot of a visible entity that they leave alone, or 0. */
static uint32_t find_untouched(syn_client *client, syn_id entity) {
    uint32_t slot = syn_entities_find(&client->world->entities, entity);
    return slot && client->rebase.is_plain &&
                   !syn_change_set_touches_entity(client->world, &client->pending.history, slot)
               ? slot
               : 0;
}

syn_status syn_rebase_for(syn_client *client, syn_id entity) {
    syn_remote_edit_begin(client);
    return client->rebase.has_reverted || find_untouched(client, entity) ? SYN_OK
                                                                         : syn_rebase_begin(client);
}

static bool bears_on(void *self, const syn_operation *operation) {
    syn_client *client = self;
    const syn_entities *entities = &client->world->entities;
    if (!syn_same_id(operation->parent, (syn_id){0}) &&
        !find_untouched(client, operation->parent)) {
        return true;
    }
    if (operation->code == SYN_OP_CREATE) {
        return !client->rebase.is_plain || syn_entities_find_any(entities, operation->entity);
    }
    uint32_t slot = find_untouched(client, operation->entity);
    /* What happens to its children, and whether it makes a cycle, depends on all that is below. */
    bool moves = operation->code == SYN_OP_DESTROY || operation->code == SYN_OP_PARENT;
    syn_links links = syn_slot_links(entities, slot);
    /* A pending move out of its parent may have it as the sibling to go back before. */
    return !slot ||
           (moves &&
            (links.first_child ||
             (links.parent && !find_untouched(client, syn_slot_id(entities, links.parent)))));
}

syn_status syn_rebase_for_move(syn_client *client, syn_id entity) {
    syn_remote_edit_begin(client);
    const syn_operation move = {.code = SYN_OP_PARENT, .entity = entity};
    return !client->rebase.has_reverted && bears_on(client, &move) ? syn_rebase_begin(client)
                                                                   : SYN_OK;
}

static bool bears_on_value(void *self, syn_ref component) {
    syn_client *client = self;
    return client->rebase.reads_values ||
           syn_change_set_touches(client->world, &client->pending.history, component);
}

static syn_status revert(void *self) {
    return syn_rebase_begin(self);
}

syn_overlay syn_rebase_overlay(syn_client *client) {
    return (syn_overlay){client, bears_on, bears_on_value, revert};
}

/* Events. */

syn_status syn_client_notice(syn_client *client, const syn_event *event) {
    syn_remote_edit_begin(client);
    return syn_edit_notice(client->world, event);
}

syn_event syn_client_event(const syn_client *client, syn_event_kind kind, syn_id entity) {
    const syn_world *world = client->world;
    uint32_t slot = syn_entities_find_any(&world->entities, entity);
    syn_event event = syn_event_about(world, &client->incoming.author, kind, slot, (syn_ref){0});
    event.entity_id = entity;
    event.peer = 0;
    return event;
}

/* Replaying. */

static syn_status run_records(syn_execution *execution, syn_tracked_walk *walk,
                              const uint8_t *bytes, size_t length) {
    syn_reader reader = syn_reader_of(bytes, length);
    uint8_t kind = 0;
    syn_reader fields;
    while (syn_read_record(&reader, &kind, &fields)) {
        if (kind != SYN_RECORD_REQUEST) {
            SYN_TRY(syn_tracked_run(walk, execution, kind, &fields));
        }
    }
    return SYN_OK;
}

static syn_status run_batch(syn_execution *execution, const syn_batch *batch) {
    return run_records(execution, &(syn_tracked_walk){&batch->tracked, 0}, batch->records.data,
                       batch->records.length);
}

static void begin_replay(syn_client *client, syn_execution *execution) {
    /* What a replay changes in the end, the host did not just do, so it must not be muted. */
    syn_author author = {.origin = SYN_ORIGIN_ROLLBACK, .replays = true};
    syn_end_folding(&client->world->journal);
    syn_execution_begin(execution, &client->rules, NULL, author, syn_client_host(client));
}

static syn_status end_replay(syn_execution *execution, syn_shown *shown, syn_status status) {
    shown->is_whole = execution->verbatim;
    shown->is_self_contained = execution->is_self_contained;
    shown->reads_values = execution->reads_values;
    shown->replay_end = execution->rules->world->journal.entries.count;
    syn_execution_end(execution);
    return status;
}

syn_status syn_rebase_confirm_first(syn_client *client, bool *out_is_whole) {
    syn_world *world = client->world;
    syn_author author = client->incoming.author;
    author.actor = world->peer;
    syn_execution execution;
    syn_end_folding(&world->journal);
    syn_execution_begin(&execution, &client->rules, NULL, author, syn_client_host(client));
    syn_client_view_attend(client, &execution.applier);
    syn_status status = run_batch(&execution, client->pending.batches.items);
    *out_is_whole = execution.verbatim && !execution.applier.left_out;
    syn_execution_end(&execution);
    return status;
}

syn_status syn_rebase_rehearse_first(syn_client *client) {
    const syn_batch *batch = client->pending.batches.items;
    if (batch->tracked.all.count == 0) {
        return SYN_OK;
    }
    syn_execution execution;
    syn_edit_begin(client->world, SYN_EDIT_GROUP);
    begin_replay(client, &execution);
    syn_status status = run_batch(&execution, batch);
    syn_execution_end(&execution);
    (void)syn_edit_end(client->world, SYN_ERR_STATE); /* A failure undoes it. */
    return status;
}

static syn_status replay_sealed(syn_client *client, uint32_t count) {
    for (uint32_t index = 0; index < count && !client->pending.is_importing; index++) {
        syn_batch *batch = &client->pending.batches.items[index];
        syn_execution execution;
        begin_replay(client, &execution);
        syn_status status = run_batch(&execution, batch);
        SYN_TRY(end_replay(&execution, &batch->shown, status));
    }
    return SYN_OK;
}

static syn_status run_open(syn_client *client, syn_execution *execution) {
    const syn_open_batch *open = &client->pending.open;
    const syn_buffer *records = &open->records;
    size_t split = open->suspended_count > 0 ? open->suspended_at : records->length;
    syn_tracked_walk walk = {&open->tracked, 0};
    SYN_TRY(run_records(execution, &walk, open->encoder.definitions.data,
                        open->encoder.definitions.length));
    SYN_TRY(run_records(execution, &walk, records->data, split));
    client->rebase.run_start = client->world->journal.entries.count;
    return split < records->length
               ? run_records(execution, &walk, records->data + split, records->length - split)
               : SYN_OK;
}

static syn_status replay_all(syn_client *client) {
    syn_world *world = client->world;
    /* A replay that fails is no news: the server's answer will be. */
    syn_error error = world->error;
    client->rebase.replay_start = world->journal.entries.count;
    SYN_TRY(replay_sealed(client, client->pending.batches.count));
    syn_execution execution;
    begin_replay(client, &execution);
    SYN_TRY(end_replay(&execution, &client->pending.open.shown, run_open(client, &execution)));
    world->error = error;
    return syn_change_set_reserve(world, &client->pending.history,
                                  world->journal.entries.count - client->rebase.replay_start);
}

syn_status syn_remote_edit_end(syn_client *client, syn_status status) {
    if (!client->rebase.is_open) {
        return status;
    }
    if (status == SYN_OK && client->rebase.has_reverted) {
        status = replay_all(client);
    }
    status = syn_errors_tell(client, syn_peers_tell(client, status));
    if (status == SYN_OK) {
        status = syn_settle_local_state(client->world, &client->incoming.author);
    }
    syn_interpolation_record(client->world);
    status = syn_edit_end(client->world, status);
    client->rebase = (syn_rebase){0};
    return status;
}

/* Keeps the entries from `start` up to `end`, and gives `end`. */
static uint32_t keep(syn_client *client, syn_shown *shown, const syn_entry *entries, uint32_t start,
                     uint32_t end) {
    shown->change_count = 0;
    if (end > start) {
        syn_pending_keep(client, shown, entries + start, end - start);
    }
    return end;
}

void syn_rebase_settle(syn_client *client, const syn_entry *entries) {
    syn_pending *pending = &client->pending;
    if (!client->rebase.has_reverted) {
        return;
    }
    syn_change_set_clear(client->world, &pending->history);
    uint32_t start = client->rebase.replay_start;
    for (uint32_t index = 0; index < pending->batches.count; index++) {
        syn_shown *shown = &pending->batches.items[index].shown;
        start = keep(client, shown, entries, start, shown->replay_end);
    }
    start = keep(client, &pending->open.shown, entries, start, client->rebase.run_start);
    if (pending->open.shown.replay_end > start) {
        syn_run_resume(client, entries + start, pending->open.shown.replay_end - start);
    }
}

/* Making session entities again. */

typedef struct remake {
    syn_client *client;
    syn_encoder encoder;
    syn_buffer groups;
    uint32_t position; /* Of the next batch among the pending. */
} remake;

static bool insert_batch(remake *work) {
    syn_buffer records = {0};
    syn_buffer_append_buffer(&records, &work->encoder.definitions);
    syn_buffer_append_buffer(&records, &work->groups);
    syn_encoder_reset(&work->encoder);
    syn_buffer_clear(&work->groups);
    return syn_pending_insert(work->client, work->position++, records);
}

/* What a trusted writer put there is for that to put back, but an Access may be what hides it. */
static void write_components(remake *work, uint32_t slot) {
    syn_client *client = work->client;
    syn_writer writer = syn_client_host(client);
    for (syn_ref each = syn_first_component(client->world, slot); each.pool;
         each = syn_next_component(client->world, each)) {
        syn_write write = {&syn_host, SYN_ENTRY_ADD, slot, SYN_LIFETIME_SESSION, each.pool};
        if (each.pool->replicate && (each.pool == client->rules.access ||
                                     syn_access_check(&client->rules, &writer, &write) == SYN_OK)) {
            syn_encode_component(&work->encoder, &work->groups, each);
        }
    }
}

/* Parents go in groups of their own, so that one which is gone costs only the link to it. */
static bool write_group(remake *work, uint32_t slot, bool of_parent) {
    const syn_world *world = work->client->world;
    const syn_entities *entities = &world->entities;
    if (!syn_slot_visible(entities, slot) || syn_slot_creator(entities, slot) != world->peer ||
        syn_slot_lifetime(entities, slot) != SYN_LIFETIME_SESSION) {
        return true;
    }
    size_t start = syn_record_begin(&work->groups, SYN_RECORD_GROUP);
    syn_write_number(&work->groups, 0);
    syn_encoder_begin(&work->encoder, 0);
    if (of_parent) {
        syn_encode_parent(&work->encoder, &work->groups, slot,
                          syn_slot_links(entities, slot).parent);
    } else {
        syn_encode_copied(&work->encoder, &work->groups, true);
        syn_encode_creation(&work->encoder, &work->groups, slot, 0);
        write_components(work, slot);
        syn_encode_values(&work->encoder, &work->groups);
    }
    syn_record_end(&work->groups, start);
    uint64_t most = work->client->session.max_batch_bytes / 8;
    return (work->groups.length < FULL_REMAKE_BYTES && work->groups.length < most) ||
           insert_batch(work);
}

/* Children are linked in their order. */
static bool write_groups(remake *work) {
    const syn_entities *entities = &work->client->world->entities;
    bool written = true;
    for (uint32_t slot = 1; written && slot < entities->slot_count; slot++) {
        written = write_group(work, slot, false);
    }
    for (uint32_t parent = 1; parent < entities->slot_count; parent++) {
        for (uint32_t child = syn_slot_links(entities, parent).first_child; written && child;
             child = syn_slot_links(entities, child).next) {
            written = write_group(work, child, true);
        }
    }
    return written && !work->groups.failed;
}

syn_status syn_remake_session_entities(syn_client *client, uint32_t answered) {
    SYN_TRY(replay_sealed(client, answered));
    remake work = {.client = client, .position = answered};
    syn_encoder_init(&work.encoder, client->world, SYN_FOR_SERVER);
    bool made = write_groups(&work) && (work.groups.length == 0 || insert_batch(&work));
    syn_encoder_reset(&work.encoder);
    syn_buffer_free(&work.groups);
    return made ? SYN_OK : syn_fail_memory(client->world);
}

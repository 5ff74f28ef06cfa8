#include "client/state.h"

static bool is_tracked(uint8_t kind, syn_reader fields) {
    return kind == SYN_RECORD_GROUP && (syn_read_number(&fields) & SYN_GROUP_TRACKED);
}

static bool is_void(const syn_tracked_group *group) {
    return group->is_refused || group->is_cancelled;
}

void syn_tracked_add(syn_client *client, const syn_tracked_edit *edit) {
    syn_tracked_groups *groups = &client->pending.open.tracked;
    groups->all.items[groups->all.count++] = (syn_tracked_group){.edit = *edit};
    groups->waits |= syn_history_is_provisional(client->world, edit->reverses);
}

/* One that fails here may yet pass on the server, so the history keeps what it last did. */
syn_status syn_tracked_run(syn_tracked_walk *walk, syn_execution *execution, uint8_t kind,
                           syn_reader *fields) {
    if (!is_tracked(kind, *fields)) {
        return syn_execution_run(execution, kind, fields);
    }
    SYN_ASSERT(walk->next < walk->groups->all.count);
    const syn_tracked_group *group = &walk->groups->all.items[walk->next++];
    if (is_void(group)) {
        return SYN_OK;
    }
    syn_world *world = execution->rules->world;
    uint32_t first = world->journal.entries.count;
    uint64_t refusals = execution->refusal_count;
    SYN_TRY(syn_execution_run(execution, kind, fields));
    uint32_t count = world->journal.entries.count - first;
    if (execution->refusal_count == refusals) {
        syn_history_restate(world, group->edit.number,
                            count ? world->journal.entries.items + first : NULL, count);
    }
    return SYN_OK;
}

/* Refusals. */

static void refuse(syn_client *client, syn_tracked_group *group, syn_status status,
                   syn_text reason) {
    if (!group->is_refused) {
        group->is_refused = true;
        syn_history_refuse(client->world, &group->edit, status, reason);
    }
}

static int compare_numbers(const void *wanted, const void *item) {
    uint64_t left = *(const uint64_t *)wanted;
    uint64_t right = ((const syn_tracked_group *)item)->edit.number;
    return left < right ? -1 : left > right;
}

static bool was_refused(const syn_client *client, uint32_t batch_count, uint64_t number) {
    for (uint32_t index = 0; index < batch_count; index++) {
        const syn_tracked_groups *groups = &client->pending.batches.items[index].tracked;
        const syn_tracked_group *group =
            groups->all.count == 0 ? NULL
                                   : bsearch(&number, groups->all.items, groups->all.count,
                                             sizeof *group, compare_numbers);
        if (group) {
            return group->is_refused;
        }
    }
    return false;
}

/* Empties the refused and the cancelled groups of a batch that has not been sent. Each keeps its
 * place. */
static void empty_void_groups(syn_client *client, syn_batch *batch) {
    syn_reader reader = syn_reader_of(batch->records.data, batch->records.length);
    size_t length = 0;
    uint32_t next = 0;
    uint8_t kind = 0;
    syn_reader fields;
    for (const uint8_t *start = reader.at; syn_read_record(&reader, &kind, &fields);
         start = reader.at) {
        bool goes = is_tracked(kind, fields) && is_void(&batch->tracked.all.items[next++]);
        const uint8_t empty[] = {SYN_RECORD_GROUP, 1,
                                 goes ? *fields.at & (SYN_GROUP_TRACKED | SYN_GROUP_UNDO) : 0};
        size_t size = goes ? sizeof empty : (size_t)(reader.at - start);
        memmove(batch->records.data + length, goes ? empty : start, size);
        length += size;
    }
    client->pending.sealed_bytes -= batch->records.length - length;
    batch->records.length = length;
}

/* What would take back an edit that never happened must not reach the server. */
static void refuse_dependents(syn_client *client) {
    for (uint32_t index = 1; index < client->pending.batches.count; index++) {
        syn_batch *batch = &client->pending.batches.items[index];
        syn_tracked_groups *groups = &batch->tracked;
        if (!groups->waits || batch->was_sent) {
            continue;
        }
        for (uint32_t place = 0; place < groups->all.count; place++) {
            if (was_refused(client, index, groups->all.items[place].edit.reverses)) {
                refuse(client, &groups->all.items[place], SYN_ERR_CONFLICT,
                       syn_text_of("the edit to take back was not accepted"));
            }
        }
        empty_void_groups(client, batch);
    }
}

syn_status syn_tracked_read_verdicts(syn_client *client, syn_reader *fields) {
    uint64_t number = syn_read_number(fields);
    syn_tracked_groups *groups = NULL;
    for (uint32_t index = 0; number && index < client->pending.batches.count; index++) {
        syn_batch *batch = &client->pending.batches.items[index];
        groups = batch->number == number ? &batch->tracked : groups;
    }
    /* A snapshot repeats what the server does not know this world to have seen. */
    for (uint32_t next = 0; groups && fields->left > 0; next++) {
        next += (uint32_t)syn_read_at_most(fields, groups->all.count - next);
        syn_status status = syn_read_status(fields);
        syn_text reason = syn_read_utf8(fields, sizeof client->world->error.text);
        if (fields->failed || next == groups->all.count) {
            return syn_fail_unreadable(client->world, "a refusal");
        }
        refuse(client, &groups->all.items[next], status, reason);
    }
    refuse_dependents(client);
    return SYN_OK;
}

void syn_tracked_give_up(syn_client *client) {
    const syn_error *error = &client->world->error;
    syn_tracked_groups *groups = &client->pending.batches.items->tracked;
    for (uint32_t index = 0; index < groups->all.count; index++) {
        refuse(client, &groups->all.items[index], error->status, syn_text_of(error->text));
    }
    refuse_dependents(client);
}

/* The others go, since their conditions guard them, and one may bring back a destroyed subtree. */
void syn_tracked_withhold(syn_client *client, syn_batch *batch) {
    if (!batch->tracked.waits) {
        return;
    }
    for (uint32_t index = 0; index < batch->tracked.all.count; index++) {
        syn_tracked_group *group = &batch->tracked.all.items[index];
        if (group->edit.is_unconditional &&
            syn_history_is_provisional(client->world, group->edit.reverses)) {
            refuse(client, group, SYN_ERR_OUTCOME_UNKNOWN,
                   syn_text_of("the edit to take back had no answer when this world left"));
        }
    }
    empty_void_groups(client, batch);
}

void syn_tracked_settle(syn_client *client, syn_tracked_groups *groups) {
    for (uint32_t index = 0; index < groups->all.count; index++) {
        syn_history_settle(client->world, groups->all.items[index].edit.number);
    }
    SYN_ARRAY_FREE(groups->all);
}

/* Undoing. */

/* The index of the batch with the trip's first edit if none of it is sent, and all that lies
 * between the step and its undo is cancelled. Else the number of batches. */
static uint32_t find_unsent(const syn_pending *pending, syn_round_trip trip) {
    for (uint32_t index = pending->batches.count;
         trip.first && index-- > 0 && !pending->batches.items[index].was_sent;) {
        const syn_tracked_groups *groups = &pending->batches.items[index].tracked;
        for (uint32_t place = groups->all.count; place-- > 0;) {
            const syn_tracked_group *group = &groups->all.items[place];
            uint64_t number = group->edit.number;
            if (is_void(group) != (number > trip.last && number < trip.first_reversing)) {
                return pending->batches.count;
            }
            if (number == trip.first) {
                return index;
            }
        }
    }
    return pending->batches.count;
}

/* Sent, the step would replace what others have done meanwhile, and its undo would put back only
 * what this world saw. That could be all their work during a long disconnection. */
static void cancel_if_unsent(syn_client *client, syn_round_trip trip) {
    syn_pending *pending = &client->pending;
    for (uint32_t index = find_unsent(pending, trip); index < pending->batches.count; index++) {
        syn_batch *batch = &pending->batches.items[index];
        for (uint32_t place = 0; place < batch->tracked.all.count; place++) {
            syn_tracked_group *group = &batch->tracked.all.items[place];
            group->is_cancelled |= group->edit.number >= trip.first;
        }
        empty_void_groups(client, batch);
        batch->shown.is_whole = false;
    }
}

/* Its parts have batches of their own, so that those can wait and nothing else does with them. */
syn_status syn_client_reverse(syn_client *client, bool redo, syn_ticket *out_ticket) {
    SYN_TRY(syn_begin_request(client, redo ? "redo" : "undo"));
    SYN_TRY(syn_client_require_open(client));
    SYN_TRY(syn_pending_seal_edits(client));
    uint32_t batch_count = client->pending.batches.count;
    syn_round_trip trip;
    SYN_TRY(syn_history_reverse(client->world, redo, client->tickets.last + 1, &trip));
    SYN_TRY(syn_pending_seal_edits(client));
    cancel_if_unsent(client, trip);
    syn_ticket_open_for_edits(client, client->pending.batches.count > batch_count, out_ticket);
    return SYN_OK;
}

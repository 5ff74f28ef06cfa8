/* Turns what the space has done into records for its peers and its log. */
#include "space/state.h"

#define NO_RECORD UINT32_MAX

const syn_author syn_space_author = {.origin = SYN_ORIGIN_PEER, .trusted = true};

void syn_set_holder(syn_space *space, syn_id entity, syn_type_id type_id, syn_peer peer) {
    const syn_hold *old = syn_holds_find(&space->rules.holds, entity, type_id);
    if ((old ? old->peer : 0) == peer) {
        return;
    }
    SYN_ASSERT(!peer || syn_session_of_peer(space, peer));
    if (peer) {
        syn_lapsed_note_use(space, entity, type_id, syn_session_of_peer(space, peer));
    }
    syn_hold hold = {
        .entity = entity, .type_id = type_id, .peer = peer, .epoch = ++space->last_epoch};
    syn_space_survives(space, syn_holds_put(&space->rules.holds, &hold));
    syn_write_hold(&space->frame.records, SYN_RECORD_HOLDER, &hold);
    if (type_id != SYN_RUNNER_TYPE) {
        syn_write_hold(&space->log.records, SYN_RECORD_HOLDER, &hold);
        space->must_commit = true;
    }
}

/* Type records. */

void syn_set_type_record(syn_space *space, const syn_type_record *record) {
    syn_write_type_record(&space->frame.records, record);
    syn_write_type_record(&space->log.records, record);
    space->must_commit = true;
    syn_mark_dispute(&space->rules, record);
    syn_space_survives(space, syn_type_records_put(&space->rules.types, record));
}

static void record_if_new(syn_space *space, const syn_type_record *record) {
    syn_type_record old = syn_type_records_get(&space->rules.types, record->type_id, record->key);
    if (syn_type_record_exists(record) && !syn_type_record_exists(&old)) {
        syn_set_type_record(space, record);
    }
}

static void record_column(syn_space *space, const syn_pool *pool, const syn_column *column) {
    /* A backup may have brought another type for the key than the server's schemas have. */
    if (space->execution && space->execution->policy->keeps_disputes) {
        syn_type_record brought =
            syn_type_records_get(&space->execution->proposed, pool->type_id, column->key);
        record_if_new(space, &brought);
    }
    record_if_new(space, &(syn_type_record){pool->type_id, column->key, column->type, {"", 0}});
}

static void record_pool(syn_space *space, const syn_pool *pool) {
    if (!syn_table_find(&space->recorded_pools, pool->index, 0)) {
        syn_type_record declared = syn_declared_type(space->world, pool->type_id, SYN_WHOLE_TYPE);
        record_if_new(space, &declared);
        for (uint32_t index = 0; index < pool->known_count; index++) {
            record_column(space, pool, pool->columns.items[index]);
        }
        syn_space_survives(space, syn_table_put(&space->recorded_pools, pool->index, 0, 1));
    }
    if (space->execution) {
        syn_type_record proposed =
            syn_type_records_get(&space->execution->proposed, pool->type_id, SYN_WHOLE_TYPE);
        record_if_new(space, &proposed);
    }
}

static void record_types(syn_space *space, const syn_entry *entries, uint32_t count) {
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (entry->kind == SYN_ENTRY_ADD) {
            record_pool(space, space->world->pools.items[entry->pool]);
        } else if (entry->kind == SYN_ENTRY_VALUE && !(entry->flags & SYN_ENTRY_IMPLIED)) {
            const syn_pool *pool = space->world->pools.items[entry->pool];
            record_column(space, pool, pool->columns.items[entry->column]);
        }
    }
}

/* Messages. */

static void write_message(const syn_space *space, syn_buffer *out, const syn_entry *entry) {
    uint32_t start = syn_record_begin(out, SYN_RECORD_MESSAGE);
    syn_write_number(out, entry->actor);
    syn_write_number(out, space->now);
    syn_write_id(out,
                 entry->entity ? syn_slot_id(&space->world->entities, entry->entity) : (syn_id){0});
    syn_write_text(out, syn_blob_text(entry->before.cell.blob));
    syn_write_text(out, syn_blob_text(entry->after.cell.blob));
    syn_record_end(out, start);
}

static void route_message(syn_space *space, const syn_entry *entry) {
    syn_peer recipient = entry->row;
    if (recipient == SYN_TO_ALL) {
        write_message(space, &space->frame.records, entry);
        return;
    }
    if (recipient == SYN_TO_RUNNER) {
        /* Without a runner, the only scripts that could listen are the sender's own. */
        syn_peer runner = syn_choose_runner(space, entry->entity);
        recipient = runner ? runner : entry->actor;
    }
    const syn_session *session = syn_session_of_peer(space, recipient);
    if (session && session->link) {
        uint32_t part = syn_private_open(session->link);
        uint32_t start = session->link->private_bytes.length;
        write_message(space, &session->link->private_bytes, entry);
        syn_private_fill(session->link, part, start);
    }
}

/* Changes. */

static void end_effects(syn_stream *stream, uint32_t *record) {
    if (*record != NO_RECORD) {
        syn_stream_end_effects(stream, *record);
        *record = NO_RECORD;
    }
}

static uint32_t write_effect(const syn_space *space, syn_stream *stream, uint32_t *record,
                             const syn_entry *entries, uint32_t count) {
    if (!syn_encoder_wants(&stream->encoder, entries)) {
        return 1;
    }
    if (*record == NO_RECORD) {
        *record = syn_stream_begin_effects(stream, entries->actor, space->now);
    }
    return syn_encode_entry(&stream->encoder, &stream->records, entries, count);
}

static syn_hold *first_hold(const syn_space *space, uint32_t entity) {
    return syn_holds_first(&space->rules.holds, syn_slot_id(&space->world->entities, entity));
}

static void write_frame_effects(syn_space *space, const syn_entry *entries, uint32_t count) {
    uint32_t record = NO_RECORD;
    for (uint32_t index = 0; index < count;) {
        const syn_entry *entry = &entries[index];
        if (entry->kind == SYN_ENTRY_MESSAGE) {
            end_effects(&space->frame, &record);
            route_message(space, entry);
        }
        while (entry->kind == SYN_ENTRY_DESTROY && first_hold(space, entry->entity)) {
            const syn_hold *hold = first_hold(space, entry->entity);
            end_effects(&space->frame, &record);
            syn_set_holder(space, hold->entity, hold->type_id, 0);
        }
        if (entry->kind == SYN_ENTRY_CREATE && space->author &&
            entry->after.maker.lifetime == SYN_LIFETIME_SESSION) {
            space->author->has_entities = true;
        }
        index += write_effect(space, &space->frame, &record, entry, count - index);
    }
    end_effects(&space->frame, &record);
}

static void write_log_effects(syn_space *space, const syn_entry *entries, uint32_t count) {
    uint32_t record = NO_RECORD;
    for (uint32_t index = 0; index < count;) {
        index += write_effect(space, &space->log, &record, &entries[index], count - index);
    }
    space->must_commit |= record != NO_RECORD;
    end_effects(&space->log, &record);
}

static void review_runners(syn_space *space, const syn_entry *entries, uint32_t count) {
    uint32_t scripts = syn_find_pool(space->world, SYN_SCRIPT)->index;
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (syn_entry_has_component(entry) && entry->pool == scripts) {
            syn_choose_runner(space, entry->entity);
        }
    }
}

syn_status syn_record_effects(void *self, const syn_entry *entries, uint32_t count,
                              syn_edit_kind kind) {
    (void)kind;
    syn_space *space = self;
    if (count == 0) {
        return SYN_OK;
    }
    record_types(space, entries, count);
    write_log_effects(space, entries, count);
    syn_lapsed_note_edit(space, entries, count);
    syn_carried_note(space, entries, count);
    write_frame_effects(space, entries, count);
    review_runners(space, entries, count);
    syn_space_survives(space, !space->frame.records.failed && !space->log.records.failed);
    return SYN_OK;
}

#include "space/state.h"

const syn_author syn_space_author = {.origin = SYN_ORIGIN_PEER, .trusted = true};

/* Messages. */

static void write_message(const syn_space *space, syn_buffer *out, const syn_entry *entry) {
    size_t start = syn_record_begin(out, SYN_RECORD_MESSAGE);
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
        write_message(space, syn_frame_records(space), entry);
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
        write_message(space, syn_private_begin(session->link, part), entry);
        syn_private_end(session->link, part);
    }
}

/* Changes. */

static syn_hold *first_hold(const syn_space *space, uint32_t entity) {
    return syn_holds_first(&space->rules.holds, syn_slot_id(&space->world->entities, entity));
}

static void write_frame_effects(syn_space *space, const syn_entry *entries, uint32_t count) {
    syn_stream *frame = syn_frame_stream(space);
    for (uint32_t index = 0; index < count;) {
        const syn_entry *entry = &entries[index];
        if (entry->kind == SYN_ENTRY_MESSAGE) {
            syn_stream_end_effects(frame);
            route_message(space, entry);
        }
        while (entry->kind == SYN_ENTRY_DESTROY && first_hold(space, entry->entity)) {
            const syn_hold *hold = first_hold(space, entry->entity);
            syn_stream_end_effects(frame);
            syn_set_holder(space, hold->entity, hold->type_id, 0);
        }
        if (entry->kind == SYN_ENTRY_CREATE && space->batch.author &&
            entry->after.maker.lifetime == SYN_LIFETIME_SESSION) {
            syn_session_note_entity(space, space->batch.author, entry->entity);
        }
        index += syn_stream_write_effect(frame, entry, count - index, space->now);
    }
    syn_stream_end_effects(frame);
}

syn_status syn_record_effects(void *self, const syn_entry *entries, uint32_t count,
                              syn_edit_kind kind) {
    (void)kind;
    syn_space *space = self;
    if (count == 0) {
        return SYN_OK;
    }
    syn_types_note_edit(space, entries, count);
    syn_log_effects(space, entries, count);
    syn_lapsed_note_edit(space, entries, count);
    syn_carried_note(space, entries, count);
    write_frame_effects(space, entries, count);
    syn_runners_note_edit(space, entries, count);
    syn_space_survives(space,
                       !space->frames.open.records.failed && !space->commits.log.records.failed);
    return SYN_OK;
}

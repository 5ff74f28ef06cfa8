#include "space/state.h"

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
        .entity = entity, .type_id = type_id, .peer = peer, .epoch = ++space->authority.last_epoch};
    syn_space_survives(space, syn_holds_put(&space->rules.holds, &hold));
    syn_write_hold(syn_frame_records(space), SYN_RECORD_HOLDER, &hold);
    if (type_id != SYN_RUNNER_TYPE) {
        syn_write_hold(syn_log_records(space), SYN_RECORD_HOLDER, &hold);
    }
}

void syn_set_claimed_runner(syn_space *space, syn_id entity, syn_peer peer) {
    syn_set_holder(space, entity, SYN_RUNNER_TYPE, peer);
    syn_hold *runner = syn_holds_find(&space->rules.holds, entity, SYN_RUNNER_TYPE);
    if (runner) {
        runner->claimed = true;
    }
}

void syn_release_holds(syn_space *space, syn_peer peer) {
    for (uint32_t index = 0; index < space->rules.holds.all.count; index++) {
        const syn_hold *hold = &space->rules.holds.all.items[index];
        if (hold->peer == peer) {
            syn_set_holder(space, hold->entity, hold->type_id, 0);
        }
    }
}

void syn_set_last_epoch(syn_space *space, uint64_t epoch) {
    space->authority.last_epoch = epoch;
}

void syn_write_holders(const syn_space *space, syn_buffer *out, syn_audience audience) {
    for (uint32_t index = 0; index < space->rules.holds.all.count; index++) {
        const syn_hold *hold = &space->rules.holds.all.items[index];
        if (hold->peer && (audience != SYN_FOR_STORAGE || hold->type_id != SYN_RUNNER_TYPE)) {
            syn_write_hold(out, SYN_RECORD_HOLDER, hold);
        }
    }
}

bool syn_holder_load(syn_space *space, syn_reader *fields) {
    syn_hold hold = syn_read_hold(fields);
    return syn_holds_put(&space->rules.holds, &hold);
}

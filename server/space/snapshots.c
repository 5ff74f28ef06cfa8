/* What a peer is sent when it joins, or has fallen behind. */
#include "space/state.h"
#include "wire/messages.h"

void syn_send_snapshot(syn_link *link) {
    syn_space *space = link->space;
    syn_frames_begin_snapshot(link);
    if (space->has_stopped) {
        return;
    }
    const syn_session *session = link->session;
    syn_buffer *out = &space->scratch;
    syn_write_welcome(out, &(syn_welcome){.peer = session->peer,
                                          .life = session->life,
                                          .last_batch = session->last_batch,
                                          .time = space->now,
                                          .silence_ms = space->config.limits.silence_ms,
                                          .max_batch_bytes = syn_link_batch_limit(link)});
    syn_buffer_append_buffer(out, &session->refusals);
    syn_write_era(space, out);
    if (syn_space_is_paused(space)) {
        syn_write_pause(space, out);
    }
    for (uint32_t index = 0; index < space->sessions.live.count; index++) {
        syn_write_peer(out, space->sessions.live.items[index]);
    }
    syn_write_schema(space, out);
    syn_write_type_records(space, out);
    syn_write_holders(space, out, SYN_FOR_PEERS);
    syn_write_empty_record(out, SYN_RECORD_STATE);
    syn_write_entities(space->world, out, SYN_FOR_PEERS, space->now);
    syn_write_script_errors(space, out);
    syn_frames_end_snapshot(link);
    space->counters.snapshots_sent++;
}

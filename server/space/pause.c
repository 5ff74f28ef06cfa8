/* Going on after a commit has failed.
 *
 * A paused space holds what is stored, and who is there. It takes no edit, so what it tells its
 * peers need not wait for the disk. Its commits hold only sessions, and the first that works ends
 * the pause, by which time every peer that may then send edits is stored.
 */
#include "space/state.h"

bool syn_space_is_paused(const syn_space *space) {
    return space->pause.status != SYN_OK;
}

void syn_write_pause(const syn_space *space, syn_buffer *out) {
    uint32_t start = syn_record_begin(out, SYN_RECORD_PAUSE);
    syn_write_text(out, syn_text_of(syn_space_is_paused(space) ? space->pause.text : ""));
    syn_record_end(out, start);
}

static bool move_session(syn_space *space, syn_space *failed, syn_session *session) {
    syn_session *stored = syn_session_of_key(space, session->key);
    if (stored) {
        syn_session_take(space, stored);
        syn_session_free(stored);
    }
    syn_session_take(failed, session);
    session->is_unsaved = true;
    return syn_session_add(space, session);
}

static void move_link(syn_space *space, syn_space *failed, syn_link *link) {
    syn_session *session = link->session;
    link->session = NULL;
    link->private_parts.count = 0;
    syn_buffer_recycle(&link->private_bytes);
    syn_link_drop_after(link, failed->done_commit);
    if (link->has_ended) {
        syn_error reason = link->reason;
        syn_link_say_goodbye(link, &reason, link->may_retry);
    } else if (!session) {
        return;
    } else if (session->has_entities || session->awaited_commit > failed->done_commit ||
               !move_session(space, failed, session)) {
        syn_link_end(link, space->pause.status, true, "%s", space->pause.text);
    } else {
        link->session = session;
        link->is_behind = true;
    }
}

void syn_space_take_over(syn_space *space, syn_space *failed, const syn_error *reason,
                         uint64_t now) {
    SYN_ASSERT(space->links.count == 0 && space->done_commit >= failed->done_commit);
    syn_space_set_time(space, now);
    syn_space_check_at(space, space->now);
    space->pause = *reason;
    space->is_made = space->must_commit = true;
    space->last_peer = failed->last_peer;
    space->last_epoch = failed->last_epoch;

    syn_free(space->links.items);
    space->links.items = failed->links.items;
    space->links.count = failed->links.count;
    space->links.capacity = failed->links.capacity;
    memset(&failed->links, 0, sizeof failed->links);
    for (uint32_t index = 0; index < space->links.count; index++) {
        space->links.items[index]->space = space;
    }
    for (uint32_t index = 0; index < space->links.count; index++) {
        move_link(space, failed, space->links.items[index]);
    }
    syn_choose_runners(space);
    for (uint32_t index = 0; index < space->links.count; index++) {
        if (space->links.items[index]->session) {
            syn_send_snapshot(space->links.items[index]);
        }
    }
}

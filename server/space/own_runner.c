#include "space/state.h"

/* As much as may wait for one script. */
enum { MAX_WAITING_BYTES = 4 << 20 };

void syn_own_runner_free(syn_space *space) {
    syn_buffer_free(&space->own_runner.messages);
}

syn_link *syn_own_runner_link(const syn_space *space) {
    const syn_session *session =
        space->config.runs_scripts ? syn_session_of_peer(space, SYN_SERVER_PEER) : NULL;
    return session ? session->link : NULL;
}

uint32_t syn_count_peers(const syn_space *space) {
    return space->sessions.live.count - (syn_session_of_peer(space, SYN_SERVER_PEER) != NULL);
}

void syn_own_runner_note_holder(syn_space *space, syn_peer from, syn_peer to) {
    syn_own_runner *runner = &space->own_runner;
    runner->entities += (uint32_t)(to == SYN_SERVER_PEER) - (uint32_t)(from == SYN_SERVER_PEER);
    if (runner->entities == 0) {
        syn_buffer_free(&runner->messages);
    }
}

void syn_tell_own_runner(syn_space *space) {
    syn_link *link = syn_own_runner_link(space);
    syn_buffer *messages = &space->own_runner.messages;
    if (link) {
        syn_tell_link(link);
    } else {
        syn_take_news(space, messages->length < MAX_WAITING_BYTES ? messages : NULL);
    }
}

void syn_own_runner_welcome(syn_link *link) {
    syn_buffer *messages = &link->space->own_runner.messages;
    if (messages->length > 0) {
        syn_buffer_append_buffer(syn_news(link->space), messages);
        syn_tell_link(link);
        syn_buffer_free(messages);
    }
}

/* An export or an import is no reason to start scripts, which would change what it copies. */
static bool has_visitor(const syn_space *space) {
    for (uint32_t index = 0; index < space->sessions.live.count; index++) {
        const syn_link *link = space->sessions.live.items[index]->link;
        if (link && !link->is_own && !(link->hello_flags & SYN_HELLO_JOB)) {
            return true;
        }
    }
    return false;
}

syn_runner_need syn_space_runner_need(const syn_space *space) {
    if (space->has_stopped || space->own_runner.entities == 0) {
        return SYN_RUNNER_UNNEEDED;
    }
    const syn_link *link = syn_own_runner_link(space);
    if (!link) {
        bool has_work = space->own_runner.messages.length > 0 || has_visitor(space);
        return has_work ? SYN_RUNNER_NEEDED : SYN_RUNNER_MAY_FINISH;
    }
    bool has_work = syn_count_peers(space) > 0 || link->queue.bytes > 0 || syn_frames_owe(link) ||
                    link->compiling.count > 0;
    return has_work ? SYN_RUNNER_NEEDED : SYN_RUNNER_MAY_FINISH;
}

/* The set of sessions, and how each ends. */
#include "rules/inheritance.h"
#include "space/state.h"
#include "world/orphans.h"

enum { MAX_ENDED_SESSIONS = 1 << 14 };

void syn_session_free(syn_session *session) {
    syn_blob_release(session->user);
    syn_blob_release(session->groups);
    syn_blob_release(session->name);
    syn_buffer_free(&session->refusals);
    syn_buffer_free(&session->calls.results);
    syn_free(session->entities.items);
    syn_free(session->holds.items);
    syn_free(session);
}

void syn_sessions_init(syn_space *space) {
    space->sessions.by_key.seed = space->world->entities.seed;
}

void syn_sessions_free(syn_space *space) {
    for (uint32_t index = 0; index < space->sessions.live.count; index++) {
        syn_session_free(space->sessions.live.items[index]);
    }
    for (uint32_t index = 0; index < space->sessions.ended.count; index++) {
        syn_session_free(space->sessions.ended.items[index]);
    }
    syn_free(space->sessions.live.items);
    syn_free(space->sessions.ended.items);
    syn_table_free(&space->sessions.by_key);
    syn_table_free(&space->sessions.by_peer);
}

void syn_sessions_start(syn_space *space) {
    for (uint32_t index = 0; index < space->sessions.live.count; index++) {
        space->sessions.live.items[index]->life = syn_space_draw(space);
        space->sessions.live.items[index]->ends_at = space->now + space->config.limits.grace_ms;
    }
    syn_sessions_expire(space);
}

void syn_set_last_peer(syn_space *space, syn_peer peer) {
    space->sessions.last_peer = peer;
}

static syn_session *find_session(const syn_table *table, uint64_t high, uint64_t low) {
    const uint64_t *found = syn_table_find(table, high, low);
    return found ? (syn_session *)(uintptr_t)*found : NULL;
}

syn_session *syn_session_of_peer(const syn_space *space, syn_peer peer) {
    return find_session(&space->sessions.by_peer, peer, 0);
}

syn_session *syn_session_of_key(const syn_space *space, syn_id key) {
    return find_session(&space->sessions.by_key, key.high, key.low);
}

syn_text syn_session_user_of(void *self, syn_peer peer) {
    const syn_session *session = syn_session_of_peer(self, peer);
    return syn_blob_text(session ? session->user : NULL);
}

syn_writer syn_session_writer(const syn_session *session) {
    return (syn_writer){.peer = session->peer,
                        .role = session->role,
                        .user = syn_blob_text(session->user),
                        .groups = syn_blob_text(session->groups),
                        .is_headless = session->flags & SYN_PEER_HEADLESS};
}

bool syn_session_add(syn_space *space, syn_session *session) {
    if (!syn_table_reserve(&space->sessions.by_key, 1) ||
        !syn_table_reserve(&space->sessions.by_peer, 1) ||
        !(session->has_ended ? SYN_PUSH(space->sessions.ended, session)
                             : SYN_PUSH(space->sessions.live, session))) {
        syn_session_free(session);
        return false;
    }
    syn_table_put(&space->sessions.by_key, session->key.high, session->key.low, (uintptr_t)session);
    if (!session->has_ended) {
        syn_table_put(&space->sessions.by_peer, session->peer, 0, (uintptr_t)session);
    }
    return true;
}

static void unlist(syn_session **items, uint32_t *count, const syn_session *session) {
    uint32_t index = 0;
    while (items[index] != session) {
        index++;
    }
    memmove(items + index, items + index + 1, (--*count - index) * sizeof(syn_session *));
}

void syn_session_take(syn_space *space, syn_session *session) {
    syn_table_remove(&space->sessions.by_key, session->key.high, session->key.low);
    if (session->has_ended) {
        unlist(space->sessions.ended.items, &space->sessions.ended.count, session);
    } else {
        syn_table_remove(&space->sessions.by_peer, session->peer, 0);
        unlist(space->sessions.live.items, &space->sessions.live.count, session);
    }
}

void syn_session_drop(syn_space *space, syn_id key) {
    syn_session *session = syn_session_of_key(space, key);
    if (session) {
        syn_session_take(space, session);
        syn_session_free(session);
    }
}

bool syn_session_take_over(syn_link *link, syn_space *failed) {
    syn_session *session = link->session;
    link->session = NULL;
    if (session->entities.count > 0 || session->awaited_commit > failed->commits.done ||
        syn_session_is_own(session)) {
        return false;
    }
    syn_session_drop(link->space, session->key);
    syn_session_take(failed, session);
    session->is_unsaved = true;
    link->session = syn_session_add(link->space, session) ? session : NULL;
    return link->session != NULL;
}

/* Ending. */

void syn_session_unlink(syn_link *link) {
    SYN_ASSERT(link->session->link == link);
    syn_link_leave_frames(link);
    link->session->link = NULL;
    link->session = NULL;
}

static void end_grace_at(syn_space *space, syn_session *session, uint64_t time) {
    session->ends_at = time;
    syn_space_check_at(space, time);
}

void syn_session_lose_link(syn_link *link) {
    syn_space *space = link->space;
    syn_session *session = link->session;
    if (!session) {
        return;
    }
    syn_session_unlink(link);
    end_grace_at(space, session, space->now + (link->is_own ? 0 : space->config.limits.grace_ms));
    if (!space->has_stopped) {
        syn_write_peer(syn_news(space), session);
        syn_tell_all(space);
    }
    syn_runner_stop(space, session);
}

void syn_session_end_grace(syn_space *space, syn_session *session) {
    end_grace_at(space, session, space->now);
}

static bool is_entity_of(const syn_space *space, uint32_t slot, syn_peer peer) {
    const syn_entities *entities = &space->world->entities;
    return slot < entities->slot_count && syn_slot_visible(entities, slot) &&
           syn_slot_creator(entities, slot) == peer &&
           syn_slot_lifetime(entities, slot) == SYN_LIFETIME_SESSION;
}

void syn_session_note_entity(syn_space *space, syn_session *session, uint32_t slot) {
    syn_index_list_add(space, &session->entities, slot, session->peer, is_entity_of);
}

const syn_index_list *syn_entities_of(syn_space *space, syn_session *session) {
    syn_index_list_tidy(space, &session->entities, session->peer, is_entity_of);
    return &session->entities;
}

static void note_heirs(syn_space *space, syn_session *session, syn_buffer *heirs) {
    const syn_entities *entities = &space->world->entities;
    const syn_index_list *slots = syn_entities_of(space, session);
    for (uint32_t index = 0; index < slots->count; index++) {
        for (uint32_t child = syn_slot_links(entities, slots->items[index]).first_child; child;
             child = syn_slot_links(entities, child).next) {
            syn_note_heir(&space->rules, child, heirs);
        }
    }
}

static syn_status destroy_entities(syn_space *space, syn_session *session,
                                   const syn_buffer *heirs) {
    const syn_index_list *slots = syn_entities_of(space, session);
    for (uint32_t index = 0; index < slots->count; index++) {
        uint32_t slot = slots->items[index];
        /* It may have gone with its parent. */
        if (is_entity_of(space, slot, session->peer)) {
            SYN_TRY(syn_edit_destroy(space->world, &syn_space_author, slot));
        }
    }
    SYN_TRY(syn_edit_heirs(&space->rules, &syn_space_author, heirs));
    return syn_place_orphans(space->world, &syn_space_author, 0, SYN_SHARED_ORPHANS);
}

/* Takes the session out of the space, with its authority and its entities. */
static void end_session(syn_space *space, syn_session *session) {
    SYN_ASSERT(!session->link && !session->has_ended);
    syn_buffer heirs = {0};
    note_heirs(space, session, &heirs); /* While the rules can still name its user. */
    syn_session_take(space, session);
    session->has_ended = true;
    syn_runner_stop(space, session);
    syn_release_holds(space, session);
    if (session->entities.count > 0) {
        syn_edit_begin(space->world, SYN_EDIT_GROUP);
        syn_status status = syn_edit_end(space->world, destroy_entities(space, session, &heirs));
        syn_space_survives(space, status == SYN_OK);
        SYN_ARRAY_FREE(session->entities);
    }
    syn_buffer_free(&heirs);
}

static void tell_of_leaving(syn_space *space, const syn_session *session) {
    syn_buffer *news = syn_news(space);
    size_t start = syn_record_begin(news, SYN_RECORD_PEER_LEFT);
    syn_write_number(news, session->peer);
    syn_record_end(news, start);
    syn_tell_all(space);
}

static void forget_session(syn_space *space, syn_session *session) {
    syn_buffer *log = syn_log_records(space);
    size_t start = syn_record_begin(log, SYN_RECORD_SESSION_GONE);
    syn_write_id(log, session->key);
    syn_record_end(log, start);
    syn_session_free(session);
}

void syn_session_leave(syn_space *space, syn_session *session) {
    end_session(space, session);
    if (syn_session_is_own(session)) {
        syn_session_free(session);
        return;
    }
    tell_of_leaving(space, session);
    forget_session(space, session);
}

static void retire_session(syn_space *space, syn_session *session) {
    syn_lapse_holds(space, session);
    end_session(space, session);
    tell_of_leaving(space, session);
    session->ends_at = space->now + space->config.limits.retention_ms;
    syn_write_session(syn_log_records(space), session);
    syn_space_survives(space, syn_session_add(space, session));
}

static void expire_session(syn_space *space, syn_session *session) {
    if (session->link) {
        syn_space_check_at(space, syn_runner_expire(space, session));
    } else if (space->now < session->ends_at) {
        syn_space_check_at(space, session->ends_at);
    } else if (syn_session_is_own(session)) {
        syn_session_leave(space, session);
    } else {
        retire_session(space, session);
    }
}

void syn_sessions_expire(syn_space *space) {
    for (uint32_t index = space->sessions.live.count; index-- > 0;) {
        expire_session(space, space->sessions.live.items[index]);
    }
    while (space->sessions.ended.count > 0) {
        syn_session *oldest = space->sessions.ended.items[0];
        if (space->now < oldest->ends_at && space->sessions.ended.count <= MAX_ENDED_SESSIONS) {
            syn_space_check_at(space, oldest->ends_at);
            return;
        }
        syn_session_take(space, oldest);
        forget_session(space, oldest);
    }
}

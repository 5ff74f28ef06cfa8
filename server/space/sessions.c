/* Sessions: joining, resuming, the grace period, and what is kept after it. */
#include "space/state.h"
#include "world/orphans.h"

enum { MAX_ENDED_SESSIONS = 1 << 14 };

void syn_session_free(syn_session *session) {
    syn_blob_release(session->user);
    syn_blob_release(session->name);
    syn_buffer_free(&session->refusals);
    syn_free(session);
}

static syn_session *find_session(const syn_table *table, uint64_t high, uint64_t low) {
    const uint64_t *found = syn_table_find(table, high, low);
    return found ? (syn_session *)(uintptr_t)*found : NULL;
}

syn_session *syn_session_of_peer(const syn_space *space, syn_peer peer) {
    return find_session(&space->sessions_by_peer, peer, 0);
}

syn_session *syn_session_of_key(const syn_space *space, syn_id key) {
    return find_session(&space->sessions_by_key, key.high, key.low);
}

bool syn_session_add(syn_space *space, syn_session *session) {
    if (!syn_table_reserve(&space->sessions_by_key, 1) ||
        !syn_table_reserve(&space->sessions_by_peer, 1) ||
        !(session->has_ended ? SYN_PUSH(space->ended_sessions, session)
                             : SYN_PUSH(space->sessions, session))) {
        syn_session_free(session);
        return false;
    }
    syn_table_put(&space->sessions_by_key, session->key.high, session->key.low, (uintptr_t)session);
    if (!session->has_ended) {
        syn_table_put(&space->sessions_by_peer, session->peer, 0, (uintptr_t)session);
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
    syn_table_remove(&space->sessions_by_key, session->key.high, session->key.low);
    if (session->has_ended) {
        unlist(space->ended_sessions.items, &space->ended_sessions.count, session);
    } else {
        syn_table_remove(&space->sessions_by_peer, session->peer, 0);
        unlist(space->sessions.items, &space->sessions.count, session);
    }
}

void syn_write_peer(syn_buffer *out, const syn_session *session) {
    uint32_t start = syn_record_begin(out, SYN_RECORD_PEER);
    syn_write_number(out, session->peer);
    syn_write_number(out, session->role);
    syn_write_number(out, session->flags | (session->link ? SYN_PEER_CONNECTED : 0U));
    syn_write_text(out, syn_blob_text(session->user));
    syn_write_text(out, syn_blob_text(session->name));
    syn_record_end(out, start);
}

static void announce(syn_space *space, const syn_session *session) {
    syn_write_peer(&space->frame.records, session);
    syn_choose_runners(space);
}

/* Ending. */

void syn_session_lose_link(syn_link *link) {
    syn_space *space = link->space;
    syn_session *session = link->session;
    if (!session) {
        return;
    }
    SYN_ASSERT(session->link == link);
    link->session = NULL;
    session->link = NULL;
    session->is_ticking = false;
    session->ends_at = space->now + space->config.limits.grace_ms;
    syn_space_check_at(space, session->ends_at);
    if (!space->has_stopped) {
        announce(space, session);
    }
}

static syn_status destroy_entities(syn_space *space, syn_peer peer) {
    const syn_entities *entities = &space->world->entities;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot) && syn_slot_creator(entities, slot) == peer &&
            syn_slot_lifetime(entities, slot) == SYN_LIFETIME_SESSION) {
            SYN_TRY(syn_edit_destroy(space->world, &syn_space_author, slot));
        }
    }
    return syn_place_orphans(space->world, &syn_space_author, 0, SYN_SHARED_ORPHANS);
}

/* Takes the session out of the space, with its authority and its entities. */
static void end_session(syn_space *space, syn_session *session) {
    SYN_ASSERT(!session->link && !session->has_ended);
    syn_session_take(space, session);
    session->has_ended = true;
    syn_choose_runners(space);
    for (uint32_t index = 0; index < space->rules.holds.all.count; index++) {
        const syn_hold *hold = &space->rules.holds.all.items[index];
        if (hold->peer == session->peer) {
            syn_set_holder(space, hold->entity, hold->type_id, 0);
        }
    }
    if (session->has_entities) {
        syn_edit_begin(space->world, SYN_EDIT_GROUP);
        syn_status status = syn_edit_end(space->world, destroy_entities(space, session->peer));
        syn_space_survives(space, status == SYN_OK);
        session->has_entities = false;
    }
    uint32_t start = syn_record_begin(&space->frame.records, SYN_RECORD_PEER_LEFT);
    syn_write_number(&space->frame.records, session->peer);
    syn_record_end(&space->frame.records, start);
}

static void forget_session(syn_space *space, syn_session *session) {
    uint32_t start = syn_record_begin(&space->log.records, SYN_RECORD_SESSION_GONE);
    syn_write_id(&space->log.records, session->key);
    syn_record_end(&space->log.records, start);
    space->must_commit = true;
    syn_session_free(session);
}

void syn_session_leave(syn_space *space, syn_session *session) {
    end_session(space, session);
    forget_session(space, session);
}

static void retire_session(syn_space *space, syn_session *session) {
    syn_lapse_holds(space, session);
    end_session(space, session);
    session->ends_at = space->now + space->config.limits.retention_ms;
    syn_write_session(&space->log.records, session);
    space->must_commit = true;
    syn_space_survives(space, syn_session_add(space, session));
}

/* Gives the time at which the session next needs a look. */
static uint64_t expire_session(syn_space *space, syn_session *session) {
    uint64_t idle_at = session->ticked_at + space->config.limits.runner_ms;
    if (session->is_ticking && space->now >= idle_at) {
        session->is_ticking = false;
        syn_choose_runners(space);
    }
    if (session->link) {
        return session->is_ticking ? idle_at : UINT64_MAX;
    }
    if (space->now < session->ends_at) {
        return session->ends_at;
    }
    retire_session(space, session);
    return UINT64_MAX;
}

uint64_t syn_sessions_expire(syn_space *space) {
    uint64_t next = UINT64_MAX;
    for (uint32_t index = space->sessions.count; index-- > 0;) {
        uint64_t time = expire_session(space, space->sessions.items[index]);
        next = time < next ? time : next;
    }
    while (space->ended_sessions.count > 0) {
        syn_session *oldest = space->ended_sessions.items[0];
        if (space->now < oldest->ends_at && space->ended_sessions.count <= MAX_ENDED_SESSIONS) {
            return oldest->ends_at < next ? oldest->ends_at : next;
        }
        syn_session_take(space, oldest);
        forget_session(space, oldest);
    }
    return next;
}

/* Joining. */

/* A client may be given a better token at any time, so a refusal is never final. */
static bool verify(syn_link *link, syn_text token, syn_grant *out_grant) {
    const syn_space_config *config = &link->space->config;
    *out_grant = (syn_grant){.role = config->verify ? SYN_ROLE_READ : SYN_ROLE_ADMIN};
    syn_error error = {0};
    syn_status status = config->verify
                            ? config->verify(config->user, link->user, token, out_grant, &error)
                            : SYN_OK;
    if (status != SYN_OK) {
        syn_link_end(link, status, true, "%s", error.text);
        return false;
    }
    link->expires_at = out_grant->expires_at;
    link->heard_at = link->space->now;
    syn_space_check_at(link->space, syn_link_expire(link));
    return !link->has_ended;
}

static bool is_same_user(syn_link *link, const syn_session *session, const syn_grant *grant) {
    if (!syn_text_equal(syn_blob_text(session->user), syn_text_of(grant->user))) {
        syn_link_end(link, SYN_ERR_PERMISSION, true,
                     "the token is for user %s, but this session is another user's",
                     syn_quote(syn_text_of(grant->user)).text);
    }
    return !link->has_ended;
}

static syn_session *make_session(syn_space *space, const syn_hello *hello, const syn_grant *grant) {
    syn_session *session = syn_calloc(1, sizeof *session);
    if (!session) {
        return NULL;
    }
    session->key = hello->session;
    session->peer = ++space->last_peer;
    if (!syn_blob_create(syn_text_of(grant->user), &session->user) ||
        !syn_blob_create(hello->name, &session->name)) {
        syn_session_free(session);
        return NULL;
    }
    return session;
}

/* Starts a session, or a new life of one that has ended. NULL if the link has been ended. */
static syn_session *begin_session(syn_link *link, syn_session *ended, const syn_hello *hello,
                                  const syn_grant *grant) {
    syn_space *space = link->space;
    if (space->sessions.count >= space->config.limits.max_peers ||
        space->last_peer >= SYN_TO_ALL - 2) {
        syn_link_end(link, SYN_ERR_LIMIT, true, "the space has %u peers, which is the limit",
                     space->sessions.count);
        return NULL;
    }
    if (ended) {
        syn_session_take(space, ended);
    }
    syn_session *session = ended ? ended : make_session(space, hello, grant);
    if (session) {
        session->has_ended = false;
        session->life = syn_space_draw(space);
    }
    space->must_commit = true;
    if (!session || !syn_session_add(space, session)) {
        syn_space_survives(space, false);
        return NULL;
    }
    return session;
}

static bool read_hello(syn_link *link, syn_reader message, syn_hello *out_hello) {
    if (syn_read_hello(message.at, message.left, out_hello)) {
        return true;
    }
    uint32_t version = out_hello->version;
    if (version == 0 || version == SYN_PROTOCOL_VERSION) {
        syn_link_end(link, SYN_ERR_PROTOCOL, false, "the first message must be a readable hello");
    } else {
        syn_link_end(link, SYN_ERR_UNSUPPORTED, false,
                     "this client speaks version %u of the protocol, and the server (Syntity %s) "
                     "version %u: upgrade the %s",
                     version, SYN_VERSION, SYN_PROTOCOL_VERSION,
                     version < SYN_PROTOCOL_VERSION ? "client's Syntity package" : "server");
    }
    return false;
}

/* Any refusal may be tried again, since the server's storage may come back or be mended. */
static bool may_enter(syn_link *link, const syn_session *session, const syn_grant *grant) {
    const syn_space *space = link->space;
    if ((link->hello_flags & SYN_HELLO_MUST_EXIST) && space->done_commit == 0) {
        syn_link_end(link, SYN_ERR_NOT_FOUND, true, "there is no space \"%s\" on this server",
                     space->config.name);
    } else if (session && grant->role == SYN_ROLE_ADMIN && syn_space_is_paused(space) &&
               (space->must_erase || space->is_erasing)) {
        /* Its welcome could acknowledge a purge whose values are still on the disk. */
        syn_link_end(link, space->pause.status, true, "%s", space->pause.text);
    }
    return !link->has_ended && (!session || is_same_user(link, session, grant));
}

/* A peer that can change nothing may wait in a space, but does not make it. */
static void set_role(syn_link *link, syn_role role) {
    link->session->role = role;
    link->session->is_unsaved = true;
    link->space->is_made |= role != SYN_ROLE_READ && !(link->hello_flags & SYN_HELLO_DRY_RUN);
}

void syn_handle_hello(syn_link *link, syn_reader message) {
    syn_space *space = link->space;
    syn_hello hello;
    syn_grant grant;
    if (!read_hello(link, message, &hello) || !verify(link, hello.token, &grant)) {
        return;
    }
    syn_session *session = syn_session_of_key(space, hello.session);
    link->hello_flags = hello.flags;
    if (!may_enter(link, session, &grant)) {
        return;
    }
    if (!session || session->has_ended) {
        session = begin_session(link, session, &hello, &grant);
    } else if (session->link) {
        /* If this hello was held up on its way, the link that ends is the client's live one. */
        syn_link_end(session->link, SYN_ERR_NETWORK, true,
                     "the session has resumed on another connection");
    }
    if (!session) {
        return;
    }
    session->link = link;
    session->flags = hello.flags & (SYN_PEER_RUNS_SCRIPTS | SYN_PEER_HEADLESS);
    link->session = session;
    set_role(link, grant.role);
    syn_space_check_at(space, syn_link_expire(link));
    announce(space, session);
    syn_send_snapshot(link);
}

void syn_handle_token(syn_link *link, syn_reader *message) {
    syn_session *session = link->session;
    syn_text token = syn_read_utf8(message, SYN_MAX_TOKEN_BYTES);
    syn_grant grant;
    if (!message->failed && verify(link, token, &grant) && is_same_user(link, session, &grant) &&
        grant.role != session->role) {
        set_role(link, grant.role);
        announce(link->space, session);
    }
}

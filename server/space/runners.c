#include "space/state.h"
#include "world/code.h"

typedef enum fitness { UNFIT, OFFERING, TICKING, HEADLESS, ADMIN_HEADLESS } fitness;

bool syn_session_offers_to_run(const syn_session *session) {
    return session->link && (session->flags & SYN_PEER_RUNS_SCRIPTS) &&
           syn_role_includes(session->role, SYN_ROLE_WRITE);
}

bool syn_session_can_run(const syn_space *space, const syn_session *session, uint32_t entity) {
    return (session->flags & SYN_PEER_RUNS_PLUGINS) || !syn_owner_plugin(space->world, entity).pool;
}

static fitness fitness_of(const syn_session *session) {
    if (!session || !syn_session_offers_to_run(session)) {
        return UNFIT;
    }
    if (!session->ticks.are_coming) {
        return OFFERING;
    }
    if (!(session->flags & SYN_PEER_HEADLESS)) {
        return TICKING;
    }
    return session->role == SYN_ROLE_ADMIN ? ADMIN_HEADLESS : HEADLESS;
}

static syn_peer search_for_fittest(const syn_space *space) {
    const syn_session *best = NULL;
    for (uint32_t index = 0; index < space->sessions.live.count; index++) {
        if (fitness_of(space->sessions.live.items[index]) > fitness_of(best)) {
            best = space->sessions.live.items[index];
        }
    }
    return best ? best->peer : 0;
}

static void update_fittest(syn_space *space) {
    space->runners.fittest = search_for_fittest(space);
    space->counters.upkeep_steps += space->sessions.live.count;
}

/* Among equals, the author of the running batch, which may have started its script already. */
static const syn_session *fittest(const syn_space *space) {
    SYN_ASSERT(space->runners.fittest == search_for_fittest(space));
    const syn_session *best = syn_session_of_peer(space, space->runners.fittest);
    return fitness_of(best) > fitness_of(space->batch.author) ? best : space->batch.author;
}

/* Any writer can call itself headless, or claim. Neither takes scripts from an admin's runner. */
static bool yields_to(const syn_session *session, const syn_session *best) {
    return session->role != SYN_ROLE_ADMIN && fitness_of(best) == ADMIN_HEADLESS;
}

bool syn_session_may_claim_scripts(const syn_space *space, const syn_session *session) {
    return !yields_to(session, fittest(space));
}

/* Only its creator may write a session entity, so an admin's keeps its scripts. */
bool syn_server_has_scripts_of(const syn_space *space, uint32_t entity) {
    const syn_entities *entities = &space->world->entities;
    if (!space->config.runs_scripts || !syn_slot_visible(entities, entity) ||
        !syn_owner_code(space->world, entity).pool) {
        return false;
    }
    const syn_session *creator =
        syn_slot_lifetime(entities, entity) == SYN_LIFETIME_SESSION
            ? syn_session_of_peer(space, syn_slot_creator(entities, entity))
            : NULL;
    return !creator || creator->role != SYN_ROLE_ADMIN || syn_session_is_own(creator);
}

static bool is_eligible(syn_space *space, const syn_session *session, uint32_t entity) {
    syn_writer reader = syn_session_writer(session);
    return syn_session_can_run(space, session, entity) &&
           syn_may_read(space, &reader, entity, NULL);
}

static const syn_session *fittest_eligible(syn_space *space, uint32_t entity) {
    const syn_session *best = NULL;
    for (uint32_t index = 0; index < space->sessions.live.count; index++) {
        const syn_session *each = space->sessions.live.items[index];
        if (fitness_of(each) > fitness_of(best) && is_eligible(space, each, entity)) {
            best = each;
        }
    }
    space->counters.upkeep_steps += space->sessions.live.count;
    return best;
}

static const syn_session *runner_for(syn_space *space, uint32_t entity, const syn_session *best) {
    const syn_entities *entities = &space->world->entities;
    if (!syn_slot_visible(entities, entity) || !syn_owner_code(space->world, entity).pool) {
        return NULL;
    }
    if (syn_slot_lifetime(entities, entity) == SYN_LIFETIME_SESSION) {
        return syn_session_of_peer(space, syn_slot_creator(entities, entity));
    }
    if (fitness_of(best) != UNFIT && !is_eligible(space, best, entity)) {
        best = fittest_eligible(space, entity);
    }
    const syn_hold *hold =
        syn_holds_find(&space->rules.holds, syn_slot_id(entities, entity), SYN_RUNNER_TYPE);
    const syn_session *current = hold ? syn_session_of_peer(space, hold->peer) : NULL;
    if (!current || !is_eligible(space, current, entity)) {
        return best;
    }
    bool keeps_claim = hold->claimed && fitness_of(current) >= TICKING && !yields_to(current, best);
    return keeps_claim || fitness_of(current) >= fitness_of(best) ? current : best;
}

static syn_peer peer_for(syn_space *space, uint32_t entity, const syn_session *best) {
    if (syn_server_has_scripts_of(space, entity)) {
        return SYN_SERVER_PEER;
    }
    const syn_session *runner = runner_for(space, entity, best);
    return fitness_of(runner) != UNFIT && is_eligible(space, runner, entity) ? runner->peer : 0;
}

static syn_peer choose(syn_space *space, uint32_t entity, const syn_session *best) {
    space->counters.upkeep_steps++;
    syn_peer peer = peer_for(space, entity, best);
    syn_set_holder(space, syn_slot_id(&space->world->entities, entity), SYN_RUNNER_TYPE, peer);
    return peer;
}

syn_peer syn_choose_runner(syn_space *space, uint32_t entity) {
    return choose(space, entity, fittest(space));
}

static void choose_for_type(syn_space *space, syn_type_id type_id, const syn_session *best) {
    syn_pool *pool = syn_find_pool(space->world, type_id);
    for (uint32_t row = 0; row < pool->row_count; row++) {
        if (syn_ref_visible((syn_ref){pool, row})) {
            choose(space, pool->rows[row].entity, best);
        }
    }
}

void syn_choose_runners(syn_space *space) {
    update_fittest(space);
    const syn_session *best = fittest(space);
    choose_for_type(space, SYN_SCRIPT, best);
    choose_for_type(space, SYN_PLUGIN, best);
}

void syn_runners_note_edit(syn_space *space, const syn_entry *entries, uint32_t count) {
    uint32_t scripts = syn_find_pool(space->world, SYN_SCRIPT)->index;
    uint32_t plugins = syn_find_pool(space->world, SYN_PLUGIN)->index;
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (syn_entry_has_component(entry) && (entry->pool == scripts || entry->pool == plugins)) {
            syn_choose_runner(space, entry->entity);
        }
    }
}

void syn_note_tick(syn_space *space, syn_session *session) {
    session->ticks.last_at = space->now;
    if (!session->ticks.are_coming) {
        session->ticks.are_coming = true;
        syn_space_check_at(space, space->now + space->config.limits.runner_ms);
        syn_choose_runners(space);
    }
}

void syn_runner_stop(syn_space *space, syn_session *session) {
    session->ticks.are_coming = false;
    if (session->peer == space->runners.fittest) {
        update_fittest(space);
    }
    /* That it is less fit is no reason to move any scripts but its own. */
    const syn_session *best = fittest(space);
    const syn_index_list *held = syn_holds_of(space, session);
    for (uint32_t index = 0; index < held->count && !space->has_stopped; index++) {
        const syn_hold *hold = &space->rules.holds.all.items[held->items[index]];
        if (hold->type_id == SYN_RUNNER_TYPE) {
            choose(space, syn_entities_find(&space->world->entities, hold->entity), best);
        }
    }
}

uint64_t syn_runner_expire(syn_space *space, syn_session *session) {
    uint64_t idle_at = session->ticks.last_at + space->config.limits.runner_ms;
    if (session->ticks.are_coming && space->now >= idle_at) {
        syn_runner_stop(space, session);
    }
    return session->ticks.are_coming ? idle_at : UINT64_MAX;
}

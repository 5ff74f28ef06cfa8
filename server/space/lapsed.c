#include "base/hash.h"
#include "space/state.h"

void syn_lapsed_init(syn_space *space) {
    space->lapsed.by_entity.seed = space->world->entities.seed;
}

void syn_lapsed_free(syn_space *space) {
    syn_holds_free(&space->lapsed);
}

/* 0 for the server itself. */
static uint32_t hash_of(const syn_session *session) {
    return session ? (uint32_t)syn_mix(syn_mix(session->key.high) + session->key.low) | 1U : 0;
}

static void set_lapsed(syn_space *space, const syn_hold *hold) {
    syn_write_hold(syn_log_records(space), SYN_RECORD_LAPSED, hold);
    syn_space_survives(space, syn_holds_put(&space->lapsed, hold));
}

void syn_lapse_holds(syn_space *space, syn_session *session) {
    const syn_index_list *held = syn_holds_of(space, session);
    for (uint32_t index = 0; index < held->count; index++) {
        syn_hold hold = space->rules.holds.all.items[held->items[index]];
        if (hold.type_id != SYN_RUNNER_TYPE &&
            !syn_holds_find(&space->lapsed, hold.entity, hold.type_id)) {
            hold.peer = hash_of(session);
            set_lapsed(space, &hold);
        }
    }
}

bool syn_has_lapsed(const syn_space *space, const syn_hold *stated) {
    const syn_hold *hold = syn_holds_find(&space->lapsed, stated->entity, stated->type_id);
    return hold && hold->peer == hash_of(space->batch.author) && hold->epoch <= stated->epoch;
}

void syn_lapsed_note_use(syn_space *space, syn_id entity, syn_type_id type_id,
                         const syn_session *user) {
    const syn_hold *hold = syn_holds_find(&space->lapsed, entity, type_id);
    if (hold && hold->peer != hash_of(user)) {
        set_lapsed(space, &(syn_hold){.entity = entity, .type_id = type_id});
    }
}

void syn_lapsed_note_edit(syn_space *space, const syn_entry *entries, uint32_t count) {
    const syn_world *world = space->world;
    for (const syn_entry *entry = entries;
         entry < entries + count && !syn_holds_empty(&space->lapsed); entry++) {
        syn_id entity = entry->entity ? syn_slot_id(&world->entities, entry->entity) : (syn_id){0};
        const syn_hold *hold = NULL;
        while (entry->kind == SYN_ENTRY_DESTROY &&
               (hold = syn_holds_first(&space->lapsed, entity)) != NULL) {
            syn_lapsed_note_use(space, entity, hold->type_id, NULL);
        }
        if (syn_needs_authority(entry)) {
            syn_lapsed_note_use(space, entity, syn_authority_type(world, entry),
                                space->batch.author);
        }
    }
}

void syn_write_lapsed(const syn_space *space, syn_buffer *out) {
    for (uint32_t index = 0; index < space->lapsed.all.count; index++) {
        if (space->lapsed.all.items[index].peer) {
            syn_write_hold(out, SYN_RECORD_LAPSED, &space->lapsed.all.items[index]);
        }
    }
}

bool syn_lapsed_load(syn_space *space, syn_reader *fields) {
    syn_hold hold = syn_read_hold(fields);
    return syn_holds_put(&space->lapsed, &hold);
}

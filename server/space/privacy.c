#include "base/hash.h"
#include "rules/access.h"
#include "space/state.h"
#include "world/difference.h"

bool syn_is_restricted(const syn_space *space, syn_role role) {
    return space->privacy.has_read_rules && role != SYN_ROLE_ADMIN;
}

bool syn_may_read(syn_space *space, const syn_writer *reader, uint32_t entity,
                  const syn_pool *pool) {
    if (!syn_is_restricted(space, reader->role)) {
        return true;
    }
    syn_sight sight = syn_sight_of(&space->rules, reader, entity);
    return sight != SYN_HIDDEN && (!pool || syn_may_read_type(reader, pool, sight == SYN_OWNED));
}

/* One that gets no frames is waiting for a snapshot already. */
static void send_afresh(syn_link *link) {
    if (link->frames.gets_frames) {
        syn_link_finish_frames(link);
        syn_send_snapshot(link, true);
    }
}

static void restrict_all(syn_space *space) {
    space->privacy.has_read_rules = true;
    for (uint32_t index = 0; index < space->links.count; index++) {
        syn_link *link = space->links.items[index];
        if (link->session && syn_is_restricted(space, link->session->role)) {
            send_afresh(link);
        }
    }
}

void syn_privacy_note_identity(syn_link *link, bool was_restricted) {
    if (was_restricted || syn_is_restricted(link->space, link->session->role)) {
        send_afresh(link);
    }
}

void syn_privacy_note_batch(syn_space *space, syn_reader records) {
    uint8_t kind = 0;
    syn_reader fields;
    while (!space->privacy.has_read_rules && syn_read_record(&records, &kind, &fields)) {
        if (kind == SYN_RECORD_COLUMN && syn_read_number(&fields) == SYN_ACCESS &&
            syn_read_number(&fields) == SYN_ACCESS_READ) {
            restrict_all(space);
        }
    }
}

static uint64_t digest_rule(uint64_t digest, syn_type_id type_id, const syn_access_rule *rule) {
    digest = rule->is_restricted ? syn_mix(digest + 2 * type_id + rule->has_owner) | 1 : digest;
    for (uint32_t index = 0; index < rule->group_count; index++) {
        digest = syn_hash_text(rule->groups[index], digest) | 1;
    }
    return digest;
}

void syn_privacy_note_types(syn_space *space) {
    const syn_engine *engine = space->world->engine;
    uint64_t digest = 0;
    for (uint32_t index = 0; index < engine->component_type_count; index++) {
        digest = digest_rule(digest, engine->types[index].type_id, &engine->types[index].read);
    }
    for (uint32_t index = 0; index < engine->stub_count; index++) {
        digest =
            digest_rule(digest, engine->stubs[index].type_id, &engine->stubs[index].access.read);
    }
    if (digest != space->privacy.types_digest) {
        space->privacy.types_digest = digest;
        restrict_all(space);
    }
}

void syn_privacy_start(syn_space *space) {
    syn_pool *pool = space->rules.access;
    const syn_column *read = syn_pool_known_column(pool, SYN_ACCESS_READ);
    for (uint32_t row = 0; row < pool->row_count; row++) {
        space->privacy.has_read_rules |=
            syn_ref_visible((syn_ref){pool, row}) && !syn_column_is_default(read, row);
    }
    syn_privacy_note_types(space);
}

/* Saves, lists, deletes and restores versions, and requires a restore to give what was saved. */
#include <stdio.h>

#include "base/hash.h"
#include "client/state.h"
#include "simulator.h"
#include "space/state.h"

void use_versions(simulation *run, const actor *who) {
    const syn_versions *versions = &run->rig.space->versions;
    syn_client *client = who->peer->client;
    uint32_t choice = draw(run, 10);
    char text[16];
    (void)snprintf(text, sizeof text, "v%u", draw(run, 6));
    if (choice >= 4 && versions->all.count > 0 && draw(run, 4)) {
        (void)snprintf(text, sizeof text, "%u",
                       versions->all.items[draw(run, versions->all.count)].id);
    }
    syn_request_kind kind = choice < 4   ? SYN_REQUEST_SAVE_VERSION
                            : choice < 8 ? SYN_REQUEST_RESTORE_VERSION
                                         : SYN_REQUEST_DELETE_VERSION;
    syn_ticket ticket = 0;
    syn_status status = choice == 9
                            ? syn_client_list_versions(client, &ticket)
                            : syn_client_request_version(client, kind, syn_text_of(text), &ticket);
    if (status == SYN_OK) {
        syn_client_ticket_discard(client, ticket);
    }
}

/* A later schema rightly gives a restored component more keys, so it is part of the key. */
static uint64_t *expectation(simulation *run, const uint8_t *bytes, size_t length, bool adds) {
    const syn_buffer *schema = &run->rig.space->schema.document;
    uint64_t high = syn_hash_bytes(bytes, length, 0);
    uint64_t low = schema->length ? syn_hash_bytes(schema->data, schema->length, 0) : 0;
    if (adds) {
        syn_table_put(&run->saved_states, high, low, 0);
    }
    return syn_table_find(&run->saved_states, high, low);
}

static bool is_persistent(const syn_entities *entities, uint32_t slot) {
    return slot && syn_slot_visible(entities, slot) &&
           syn_slot_lifetime(entities, slot) == SYN_LIFETIME_PERSISTENT;
}

static uint64_t hash_slot(const syn_entities *entities, uint32_t slot, uint64_t seed) {
    syn_id id = slot ? syn_slot_id(entities, slot) : (syn_id){0};
    return syn_hash_bytes(&id, sizeof id, seed);
}

uint64_t digest_without_creators(const syn_world *world) {
    const syn_entities *entities = &world->entities;
    uint64_t total = 1;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (!is_persistent(entities, slot)) {
            continue;
        }
        syn_links links = syn_slot_links(entities, slot);
        uint32_t next = links.parent ? links.next : 0;
        while (next && !is_persistent(entities, next)) {
            next = syn_slot_links(entities, next).next;
        }
        uint64_t sum = syn_hash_text(syn_name_text(syn_slot_name(entities, slot)), 0);
        sum = hash_slot(entities, slot,
                        hash_slot(entities, links.parent, hash_slot(entities, next, sum)));
        for (syn_ref component = syn_first_component(world, slot); component.pool;
             component = syn_next_component(world, component)) {
            sum += component_digest(component);
        }
        total += syn_mix(sum);
    }
    return total;
}

/* Gives 0 if a session entity carries a persistent one, which a version has as a restart would, and
 * not as the server does. */
static uint64_t comparable_digest(const syn_world *world) {
    const syn_entities *entities = &world->entities;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        uint32_t parent = is_persistent(entities, slot) ? syn_slot_links(entities, slot).parent : 0;
        if (parent && !is_persistent(entities, parent)) {
            return 0;
        }
    }
    return digest_without_creators(world);
}

void note_errand(rig *self) {
    simulation *run = self->user;
    syn_errand_purpose purpose = self->space->errands.purpose;
    if (purpose == SYN_ERRAND_SAVE || purpose == SYN_ERRAND_AUTOMATIC) {
        run->totals->versions++;
        *expectation(run, self->errand.bytes, self->errand.length, true) =
            comparable_digest(self->space->world);
    }
}

void note_stored_state(simulation *run) {
    run->stored_state = run->restores ? comparable_digest(run->rig.space->world) : 0;
}

bool check_restored_version(simulation *run) {
    const syn_space *space = run->rig.space;
    if (!space->errands.served || !space->batch.execution || !space->batch.execution->restored) {
        return false;
    }
    run->has_restored = run->has_gone_back = true;
    rig_require(&run->rig, space->batch.author->role == SYN_ROLE_ADMIN,
                "someone other than an admin has restored a version");
    const syn_buffer *replaced = &space->versions.replaced.unsaved;
    rig_require(&run->rig, replaced->length > 0 || space->versions.last_change == 0,
                "a restore cannot be taken back");
    const syn_errand *read = &run->rig.errand;
    const uint64_t *saved = expectation(run, read->bytes, read->length, false);
    if (saved && *saved && !run->mixes_schemas) {
        run->totals->restored_versions++;
        rig_require(&run->rig, *saved == comparable_digest(space->world),
                    "a restore does not give what its version was made of");
    }
    if (replaced->length > 0) {
        *expectation(run, replaced->data, replaced->length, true) = run->stored_state;
    }
    return true;
}

/* Undoes and redoes at random. An undo may take away only what its own peer has put there.
 *
 * A fact is that an entity or a component exists, or has a name, a parent, a value, a map's entry
 * or a list's item. Each peer's facts are gathered from its edits, as it made them and as the
 * server did, with no help from its history.
 */
#include "base/hash.h"
#include "client/state.h"
#include "schema/list.h"
#include "simulator.h"
#include "space/state.h"
#include "world/keys.h"
#include "world/merge.h"

enum { EXISTS = 1, NAMED, UNDER, INCREMENTED };

typedef struct witness {
    simulation *run;
    const syn_world *world;
    uint64_t peer; /* Its session's key, which it keeps when the server forgets it. */
} witness;

static uint64_t join(uint64_t first, uint64_t second) {
    return syn_mix(syn_mix(first) + second);
}

static uint64_t of_entity(const witness *self, uint32_t slot) {
    syn_id id = slot ? syn_slot_id(&self->world->entities, slot) : (syn_id){0};
    return join(id.high, id.low);
}

static uint64_t of_component(const witness *self, syn_ref component) {
    return join(join(of_entity(self, syn_row_of(component)->entity), component.pool->type_id),
                syn_ref_id(component));
}

static uint64_t of_cell(const witness *self, syn_ref component, const syn_column *column) {
    return join(of_component(self, component), (uint64_t)column->key << 32 | column->type);
}

static uint64_t name_fact(const witness *self, uint32_t slot, const syn_name *name) {
    return syn_hash_text(syn_name_text(name), of_entity(self, slot) + NAMED);
}

static uint64_t parent_fact(const witness *self, uint32_t slot, uint32_t parent) {
    return join(of_entity(self, slot) + UNDER, of_entity(self, parent));
}

static void put(const witness *self, uint64_t fact) {
    syn_table_put(&self->run->facts, self->peer, fact, 1);
}

static void take(const witness *self, uint64_t fact) {
    rig_require(&self->run->rig, syn_table_find(&self->run->facts, self->peer, fact) != NULL,
                "an undo or a redo has taken away someone else's change");
}

/* Values. */

typedef SYN_ARRAY(uint64_t) fact_list;

static fact_list split(uint64_t cell, const syn_column *column, syn_cell value) {
    fact_list facts = {0};
    syn_value whole = syn_cell_value(column->type, value);
    if (syn_merging_of(column->type) == SYN_MERGES_KEYS) {
        for (syn_map_cursor each = syn_map_start(value.blob); each.key; syn_map_advance(&each)) {
            syn_text entry = {each.key, (uint32_t)(each.next - each.key)};
            (void)SYN_PUSH(facts, syn_hash_text(entry, cell));
        }
    } else if (syn_is_list_type(column->type)) {
        for (uint32_t index = 0; index < whole.count; index++) {
            syn_text item = syn_list_slice(&whole, index, index + 1).as.text;
            (void)SYN_PUSH(facts, syn_hash_text(item, cell));
        }
    } else {
        (void)SYN_PUSH(facts, join(cell, syn_cell_checksum(column, value)));
    }
    return facts;
}

static uint32_t count_fact(const fact_list *facts, uint64_t fact) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < facts->count; index++) {
        count += facts->items[index] == fact;
    }
    return count;
}

/* Visits what `value` has more of than `other`, which may be NULL. */
static void visit(const witness *self, syn_ref component, const syn_column *column, syn_cell value,
                  const syn_cell *other, void (*visitor)(const witness *, uint64_t)) {
    uint64_t cell = of_cell(self, component, column);
    fact_list facts = split(cell, column, value);
    fact_list others = other ? split(cell, column, *other) : (fact_list){0};
    for (uint32_t index = 0; index < facts.count; index++) {
        if (count_fact(&facts, facts.items[index]) > count_fact(&others, facts.items[index])) {
            visitor(self, facts.items[index]);
        }
    }
    syn_free(facts.items);
    syn_free(others.items);
}

/* The opposite of an increment applies to any sum. */
static void take_value(const witness *self, syn_ref component, const syn_column *column,
                       syn_cell value, const syn_cell *next) {
    if (!syn_is_servers_mark(component.pool, column) &&
        !syn_table_find(&self->run->facts, self->peer,
                        of_cell(self, component, column) + INCREMENTED)) {
        visit(self, component, column, value, next, take);
    }
}

/* Entries. */

static void put_component(const witness *self, const syn_entry *entry) {
    syn_ref component = syn_entry_component(self->world, entry);
    if (entry->kind == SYN_ENTRY_ADD) {
        put(self, of_component(self, component) + EXISTS);
        for (uint32_t index = 0; index < component.pool->known_count; index++) {
            const syn_column *column = component.pool->columns.items[index];
            visit(self, component, column, column->default_cell, NULL, put);
        }
    } else if (entry->kind == SYN_ENTRY_VALUE) {
        const syn_column *column = syn_entry_column(self->world, entry);
        bool merges = entry->flags & SYN_ENTRY_IMPLIED;
        visit(self, component, column, entry->after.cell, merges ? &entry->before.cell : NULL, put);
        if (merges && !column->is_blob) {
            put(self, of_cell(self, component, column) + INCREMENTED);
        }
    }
}

static void put_entry(const witness *self, const syn_entry *entry) {
    if (entry->kind == SYN_ENTRY_CREATE) {
        put(self, of_entity(self, entry->entity) + EXISTS);
        put(self, name_fact(self, entry->entity, NULL));
        put(self, parent_fact(self, entry->entity, 0));
    } else if (entry->kind == SYN_ENTRY_NAME) {
        put(self, name_fact(self, entry->entity, entry->after.name));
    } else if (entry->kind == SYN_ENTRY_PARENT) {
        put(self, parent_fact(self, entry->entity, entry->after.parent));
    } else if (syn_entry_has_component(entry)) {
        put_component(self, entry);
    }
}

static uint64_t default_fact(const syn_column *column, syn_cell cell) {
    return join(join(column->changes.pool->type_id, column->key), syn_cell_checksum(column, cell));
}

void note_defaults(simulation *run) {
    const syn_pools *pools = &run->rig.space->world->pools;
    for (uint32_t index = 0; run->has_history && index < pools->count; index++) {
        for (uint32_t place = 0; place < pools->items[index]->known_count; place++) {
            const syn_column *column = pools->items[index]->columns.items[place];
            syn_table_put(&run->facts, 0, default_fact(column, column->default_cell), 1);
        }
    }
}

/* What the same batch has brought back no longer shows what it had. */
static void take_component(const witness *self, syn_ref component) {
    take(self, of_component(self, component) + EXISTS);
    for (uint32_t index = 0; !syn_ref_visible(component) && index < component.pool->columns.count;
         index++) {
        const syn_column *column = component.pool->columns.items[index];
        syn_cell cell = syn_column_cell(column, component.row);
        if (!column->shadowed && syn_column_has(column, component.row) &&
            !syn_table_find(&self->run->facts, 0, default_fact(column, cell))) {
            take_value(self, component, column, cell, NULL);
        }
    }
}

static void take_entry(const witness *self, const syn_entry *entry, const syn_entry *end) {
    const syn_entities *entities = &self->world->entities;
    if (entry->kind == SYN_ENTRY_DESTROY) {
        take(self, of_entity(self, entry->entity) + EXISTS);
        if (!syn_slot_visible(entities, entry->entity)) {
            take(self, name_fact(self, entry->entity, syn_slot_name(entities, entry->entity)));
        }
    } else if (entry->kind == SYN_ENTRY_NAME) {
        take(self, name_fact(self, entry->entity, entry->before.name));
    } else if (entry->kind == SYN_ENTRY_PARENT) {
        take(self, parent_fact(self, entry->entity, entry->before.parent));
        rig_require(&self->run->rig,
                    !(entry->flags & SYN_ENTRY_IMPLIED) ||
                        (entry + 1 < end && entry[1].kind == SYN_ENTRY_DESTROY &&
                         entry[1].entity == entry->entity),
                    "an undo or a redo has left an entity without its parent");
    } else if (entry->kind == SYN_ENTRY_REMOVE) {
        take_component(self, syn_entry_component(self->world, entry));
    } else if (entry->kind == SYN_ENTRY_VALUE && !(entry->flags & SYN_ENTRY_WAS_ABSENT)) {
        take_value(self, syn_entry_component(self->world, entry),
                   syn_entry_column(self->world, entry), entry->before.cell, &entry->after.cell);
    }
}

bool is_undoing(const syn_space *space) {
    return space->batch.execution && space->batch.execution->applier.is_undo;
}

/* A session entity that the peer cannot see loses its parent, as it would by any destroy. */
void check_undoing(simulation *run, const syn_entry *entries, uint32_t count) {
    const syn_space *space = run->rig.space;
    if (!space->batch.execution) {
        return;
    }
    const witness self = {run, space->world, space->batch.author->key.high};
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (is_undoing(space) && syn_entry_changes_state(entry) &&
            syn_slot_lifetime(&self.world->entities, entry->entity) == SYN_LIFETIME_PERSISTENT) {
            take_entry(&self, entry, entries + count);
            run->totals->undone++;
        }
        put_entry(&self, entry);
    }
}

/* Actions. */

void start_history(simulation *run, const actor *who) {
    if (run->has_history) {
        syn_world_track_history(who->peer->world, draw(run, 4) ? 0 : 4000);
        syn_history_set_paused(who->peer->world, true);
    }
}

static void put_pending(simulation *run, const actor *who) {
    const syn_client *client = who->peer->client;
    const witness self = {run, client->world, client->session.key.high};
    for (uint32_t index = 0; index < client->pending.history.changes.count; index++) {
        put_entry(&self, &client->pending.history.changes.items[index]);
    }
}

void act_in_steps(simulation *run, const actor *who, void (*action)(simulation *, const actor *)) {
    syn_world *world = who->peer->world;
    if (!run->has_history) {
        action(run, who);
        return;
    }
    if (draw(run, 8) == 0 && syn_history_end_group(world) != SYN_OK) {
        syn_history_begin_group(world);
    }
    syn_history_set_paused(world, false);
    action(run, who);
    syn_history_set_paused(world, true);
    put_pending(run, who);
}

static syn_ticket reverse(simulation *run, const actor *who, bool redo) {
    syn_ticket ticket = 0;
    syn_history_end_group(who->peer->world);
    syn_status status = syn_client_reverse(who->peer->client, redo, &ticket);
    if (status == SYN_OK) {
        syn_client_ticket_discard(who->peer->client, ticket);
    } else if (status == SYN_ERR_STATE && draw(run, 2)) {
        syn_history_discard(who->peer->world, redo);
    }
    put_pending(run, who);
    return ticket;
}

static bool reverses_whole(simulation *run, const actor *who, bool redo) {
    syn_ticket ticket = reverse(run, who, redo);
    rig_settle(&run->rig);
    syn_skip skip = {.size = sizeof skip};
    return ticket && syn_pending_bytes(who->peer->client) == 0 &&
           syn_history_next_skip(who->peer->world, ticket, &skip) == SYN_DONE;
}

/* What returns takes its writer's keys and the server's marks, and a view lacks siblings. */
static void check_round_trip(simulation *run, const actor *who) {
    if (run->mixes_schemas || run->has_rules || run->has_calls) {
        return;
    }
    rig_verify(&run->rig, false);
    uint64_t before = digest_without_creators(syn_space_world(run->rig.space));
    uint32_t redo_count = 0;
    uint32_t count = 0;
    syn_history_get_step_count(who->peer->world, true, &redo_count);
    if (!syn_has_view(&who->peer->client->view) && reverses_whole(run, who, false) &&
        syn_history_get_step_count(who->peer->world, true, &count) == SYN_OK &&
        count > redo_count && reverses_whole(run, who, true)) {
        rig_require(&run->rig, digest_without_creators(syn_space_world(run->rig.space)) == before,
                    "undoing and then redoing has changed the space");
        run->totals->round_trips++;
    }
}

void use_history(simulation *run, const actor *who) {
    uint32_t choice = draw(run, 20);
    if (choice == 0) {
        check_round_trip(run, who);
        return;
    }
    for (uint32_t count = 1 + draw(run, 3); count > 0; count--) {
        reverse(run, who, choice > 12 || draw(run, 8) == 0);
    }
}

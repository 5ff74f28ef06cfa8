#include "rules/inheritance.h"
#include "space/state.h"
#include "world/pose.h"

static syn_carried_entity *find(const syn_carried *carried, syn_id id) {
    const uint64_t *index = syn_table_find(&carried->indexes, id.high, id.low);
    return index ? &carried->all.items[*index] : NULL;
}

/* NULL when out of memory. */
static syn_carried_entity *ensure(syn_carried *carried, syn_id id) {
    if (!find(carried, id) && SYN_RESERVE(carried->all, 1) &&
        syn_table_put(&carried->indexes, id.high, id.low, carried->all.count)) {
        carried->all.items[carried->all.count++] = (syn_carried_entity){.id = id};
    }
    return find(carried, id);
}

/* The last one takes its place. */
static void drop(syn_carried *carried, syn_carried_entity *entity) {
    syn_id id = entity->id;
    syn_buffer_free(&entity->inherited);
    *entity = carried->all.items[--carried->all.count];
    *syn_table_find(&carried->indexes, entity->id.high, entity->id.low) =
        (uint64_t)(entity - carried->all.items);
    syn_table_remove(&carried->indexes, id.high, id.low);
}

void syn_carried_init(syn_space *space) {
    space->carried.indexes.seed = space->world->entities.seed;
}

void syn_carried_free(syn_space *space) {
    for (uint32_t index = 0; index < space->carried.all.count; index++) {
        syn_buffer_free(&space->carried.all.items[index].inherited);
    }
    SYN_ARRAY_FREE(space->carried.all);
    SYN_ARRAY_FREE(space->carried.moved);
    syn_table_free(&space->carried.indexes);
}

static bool is_carried(const syn_entities *entities, uint32_t slot) {
    uint32_t parent = syn_slot_links(entities, slot).parent;
    return parent && syn_slot_lifetime(entities, slot) == SYN_LIFETIME_PERSISTENT &&
           syn_slot_lifetime(entities, parent) == SYN_LIFETIME_SESSION;
}

static bool may_move_one(const syn_world *world, const syn_entry *entry) {
    if (!syn_entry_has_component(entry)) {
        return entry->kind == SYN_ENTRY_PARENT;
    }
    const syn_pool *pool = world->pools.items[entry->pool];
    return (pool->type_id == SYN_ACCESS || syn_pool_matches(pool, world->engine->pose)) &&
           (syn_slot_links(&world->entities, entry->entity).first_child ||
            is_carried(&world->entities, entry->entity));
}

static void list_subtree(syn_space *space, uint32_t root) {
    const syn_entities *entities = &space->world->entities;
    syn_carried *carried = &space->carried;
    for (uint32_t slot = root; slot && !carried->all_may_have_moved;
         slot = syn_subtree_next(entities, root, slot)) {
        syn_carried_entity *entity = find(carried, syn_slot_id(entities, slot));
        if (entity && !entity->is_listed) {
            entity->is_listed = true;
            syn_space_survives(space, SYN_PUSH(carried->moved, entity->id));
        }
        carried->all_may_have_moved = ++carried->steps > carried->all.count;
        space->counters.upkeep_steps++;
    }
}

void syn_carried_note(syn_space *space, const syn_entry *entries, uint32_t count) {
    const syn_entities *entities = &space->world->entities;
    syn_carried *carried = &space->carried;
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (entry->kind == SYN_ENTRY_PARENT && is_carried(entities, entry->entity)) {
            syn_space_survives(space, ensure(carried, syn_slot_id(entities, entry->entity)));
        }
        if (carried->all.count > 0 && may_move_one(space->world, entry)) {
            list_subtree(space, entry->entity);
        }
    }
}

/* Storing. */

enum { POSE_LANES = 10 };
_Static_assert(sizeof(syn_pose) == POSE_LANES * sizeof(uint32_t), "a pose is floats alone");

static void write_record(syn_buffer *out, const syn_carried_entity *entity) {
    size_t start = syn_record_begin(out, SYN_RECORD_CARRIED);
    uint32_t lanes[POSE_LANES];
    memcpy(lanes, &entity->pose, sizeof lanes);
    syn_write_id(out, entity->id);
    syn_buffer_append_byte(out, entity->is_stored);
    for (uint32_t lane = 0; entity->is_stored && lane < POSE_LANES; lane++) {
        syn_write_fixed(out, lanes[lane], 4);
    }
    syn_buffer_append_buffer(out, &entity->inherited);
    syn_record_end(out, start);
}

static void save(syn_space *space, syn_carried_entity *entity) {
    const syn_entities *entities = &space->world->entities;
    space->counters.upkeep_steps++;
    entity->is_listed = false;
    uint32_t slot = syn_entities_find(entities, entity->id);
    bool stays = is_carried(entities, slot);
    syn_pose pose = stays ? syn_global_pose(space->world, slot) : entity->pose;
    syn_buffer former = entity->inherited;
    entity->inherited = (syn_buffer){0};
    if (stays) {
        syn_write_inherited(&space->rules, slot, &entity->inherited);
    }
    bool keeps_rules =
        !entity->inherited.failed &&
        syn_text_equal(syn_buffer_text(&former), syn_buffer_text(&entity->inherited));
    syn_buffer_free(&former);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the stored bits are what count */
    if (memcmp(&pose, &entity->pose, sizeof pose) != 0 || stays != entity->is_stored ||
        !keeps_rules) {
        entity->pose = pose;
        entity->is_stored = stays;
        write_record(syn_log_records(space), entity);
    }
    if (!stays) {
        drop(&space->carried, entity);
    }
}

void syn_carried_save(syn_space *space) {
    syn_carried *carried = &space->carried;
    if (carried->all_may_have_moved) {
        for (uint32_t index = carried->all.count; index-- > 0;) {
            save(space, &carried->all.items[index]);
        }
    } else {
        for (uint32_t index = 0; index < carried->moved.count; index++) {
            save(space, find(carried, carried->moved.items[index]));
        }
    }
    carried->moved.count = carried->steps = 0;
    carried->all_may_have_moved = false;
}

void syn_write_carried(const syn_space *space, syn_buffer *out) {
    SYN_ASSERT(space->carried.steps == 0);
    for (uint32_t index = 0; index < space->carried.all.count; index++) {
        write_record(out, &space->carried.all.items[index]);
    }
}

void syn_write_carried_afresh(syn_space *space, syn_buffer *out) {
    const syn_entities *entities = &space->world->entities;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot) && is_carried(entities, slot)) {
            syn_carried_entity entity = {.id = syn_slot_id(entities, slot),
                                         .pose = syn_global_pose(space->world, slot),
                                         .is_stored = true};
            syn_write_inherited(&space->rules, slot, &entity.inherited);
            write_record(out, &entity);
            syn_buffer_free(&entity.inherited);
        }
    }
}

/* Loading. */

bool syn_carried_load(syn_space *space, syn_reader *fields) {
    syn_carried_entity *entity = ensure(&space->carried, syn_read_id(fields));
    if (!entity) {
        return false;
    }
    uint32_t lanes[POSE_LANES] = {0};
    entity->is_stored = syn_read_at_most(fields, 1);
    for (uint32_t lane = 0; entity->is_stored && lane < POSE_LANES; lane++) {
        lanes[lane] = (uint32_t)syn_read_fixed(fields, 4);
    }
    memcpy(&entity->pose, lanes, sizeof lanes);
    syn_buffer_clear(&entity->inherited);
    syn_buffer_append(&entity->inherited, fields->at, fields->left);
    *fields = (syn_reader){.failed = fields->failed};
    bool has_memory = !entity->inherited.failed;
    if (!entity->is_stored) {
        drop(&space->carried, entity);
    }
    return has_memory;
}

void syn_carried_place(syn_space *space) {
    syn_carried *carried = &space->carried;
    syn_status status = SYN_OK;
    syn_edit_begin(space->world, SYN_EDIT_GROUP);
    for (uint32_t index = 0; status == SYN_OK && index < carried->all.count; index++) {
        const syn_carried_entity *entity = &carried->all.items[index];
        uint32_t slot = syn_entities_find(&space->world->entities, entity->id);
        status =
            slot ? syn_edit_pose(space->world, &syn_space_author, slot, &entity->pose) : SYN_OK;
        if (slot && status == SYN_OK) {
            status =
                syn_edit_inherit(&space->rules, &syn_space_author, slot,
                                 syn_reader_of(entity->inherited.data, entity->inherited.length));
        }
    }
    syn_space_survives(space, syn_edit_end(space->world, status) == SYN_OK);
    carried->all_may_have_moved = true;
    syn_carried_save(space);
}

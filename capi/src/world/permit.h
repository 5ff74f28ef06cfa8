/* The shortcut for the commonest edit: the host's lone write to a persistent entity.
 *
 * After one such write has taken the general path, the guards and the recorder are asked whether
 * they would accept any other to that column. Until the permit is revoked, a write then costs a
 * mark, its old value and its event. Short writes matter because the processor overlaps their cache
 * misses.
 */
#ifndef SYN_WORLD_PERMIT_H
#define SYN_WORLD_PERMIT_H

#include "world/change_set.h"
#include "world/store.h"

/** Follows a lone write of an inline value by the host to a persistent entity. */
void syn_seek_permit(syn_world *world, syn_column *column);

/* The child of a fork has none of its parent's permits. */
static inline uint64_t syn_permit_stamp(const syn_world *world) {
    return world->extensions.permit.serial + syn_process_mark;
}

static inline bool syn_keep_permitted(const syn_permit *permit, syn_column *column, uint32_t row,
                                      syn_cell before, syn_cell after) {
    syn_change_set *set = permit->set;
    if (row >= column->mark_count) {
        return false;
    }
    syn_entry *change = syn_find_open_write(set, column, row);
    if (!change) {
        if (set->open_count >= permit->most_open || set->changes.count == set->changes.capacity) {
            return false;
        }
        change = syn_add_open_write(set, column, row);
        syn_fill_write(change, (syn_ref){column->changes.pool, row}, column, before, 0);
        syn_sign_entry(&(syn_author){.origin = SYN_ORIGIN_LOCAL}, change);
    }
    change->after.cell = after;
    return true;
}

/** Writes a valid cell of `size` bytes if a permit covers it. Else it does nothing, and gives
 * false. */
static inline bool syn_write_permitted(syn_world *world, syn_column *column, uint32_t row,
                                       syn_cell cell, uint32_t size) {
    const syn_permit *permit = &world->extensions.permit;
    syn_ref component = {column->changes.pool, row};
    if (column->permit != syn_permit_stamp(world) ||
        !(syn_row_of(component)->flags & SYN_FLAG_PERSISTENT)) {
        return false;
    }
    uint8_t *stored = column->data + (size_t)row * size;
    syn_cell before = syn_load_cell(stored, size);
    bool is_reported =
        syn_is_reported(&world->events, SYN_ORIGIN_LOCAL, SYN_EVENT_PROPERTY_CHANGED, true);
    if ((before.words[0] == cell.words[0] && before.words[1] == cell.words[1]) ||
        (is_reported && !syn_has_room_for_write(&world->events)) ||
        (permit->set && !syn_keep_permitted(permit, column, row, before, cell))) {
        return false;
    }
    if (is_reported) {
        syn_queue_write(&world->events, component, column, SYN_ORIGIN_LOCAL);
    }
    syn_store_cell(stored, cell, size);
    syn_mark_changed(world, &column->changes, row);
    return true;
}

#endif

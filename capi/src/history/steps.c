#include "history/steps.h"

#include "base/hash.h"
#include "world/difference.h"

static uint64_t bytes_of(const syn_step *step) {
    return sizeof *step + (uint64_t)step->changes.capacity * sizeof(syn_change) + step->blob_bytes;
}

bool syn_steps_push(syn_steps *steps, uint64_t edit) {
    if (!SYN_QUEUE_RESERVE(steps->all, 1)) {
        return false;
    }
    steps->all.items[steps->all.count++] = (syn_step){.first_edit = edit, .last_edit = edit};
    steps->bytes += sizeof(syn_step);
    return true;
}

syn_change_list syn_steps_take(syn_steps *steps, syn_step *taken) {
    syn_change_list changes = taken->changes;
    steps->bytes -= bytes_of(taken);
    if (taken == steps->all.items) {
        SYN_QUEUE_DROP(steps->all, 1);
    } else {
        memmove(taken, taken + 1, (size_t)(syn_steps_top(steps) - taken) * sizeof *taken);
        steps->all.count--;
    }
    return changes;
}

void syn_steps_drop(const syn_world *world, syn_steps *steps, syn_step *step) {
    syn_change_list changes = syn_steps_take(steps, step);
    syn_change_list_free(world, &changes);
}

void syn_steps_free(const syn_world *world, syn_steps *steps) {
    while (steps->all.count > 0) {
        syn_steps_drop(world, steps, syn_steps_top(steps));
    }
    SYN_ASSERT(steps->bytes == 0);
    SYN_QUEUE_FREE(steps->all);
}

syn_step *syn_steps_find(const syn_steps *steps, uint64_t edit) {
    uint32_t low = 0;
    for (uint32_t high = steps->all.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (steps->all.items[middle].last_edit < edit) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < steps->all.count && steps->all.items[low].first_edit <= edit
               ? &steps->all.items[low]
               : NULL;
}

/* The index of the first change of this edit or a later one. */
static uint32_t find_edit(const syn_change_list *changes, uint64_t edit) {
    uint32_t low = 0;
    for (uint32_t high = changes->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (changes->items[middle].edit < edit) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Most steps are one edit, and never grow. */
static bool make_room(syn_change_list *list, uint32_t extra) {
    if (list->capacity > 0 || extra == 0) {
        return SYN_RESERVE(*list, extra);
    }
    list->capacity = syn_resize(&list->items, extra, sizeof *list->items) ? extra : 0;
    return list->capacity > 0;
}

bool syn_steps_put(const syn_world *world, syn_steps *steps, syn_step *step, uint64_t edit,
                   syn_change_list *changes) {
    syn_change_list *list = &step->changes;
    uint32_t start = find_edit(list, edit);
    uint32_t old_count = find_edit(list, edit + 1) - start;
    steps->bytes -= bytes_of(step);
    bool has_room = make_room(list, changes->count > old_count ? changes->count - old_count : 0);
    if (!has_room) {
        syn_change_list_free(world, changes);
    }
    if (old_count + changes->count > 0) {
        syn_change *place = list->items + start;
        step->blob_bytes += syn_changes_blob_bytes(world, changes->items, changes->count) -
                            syn_changes_blob_bytes(world, place, old_count);
        syn_changes_release(world, place, old_count);
        if (changes->count != old_count) {
            memmove(place + changes->count, place + old_count,
                    (size_t)(list->count - start - old_count) * sizeof *place);
        }
        for (uint32_t index = 0; index < changes->count; index++) {
            place[index] = changes->items[index];
        }
        list->count = list->count - old_count + changes->count;
    }
    SYN_ARRAY_FREE(*changes);
    step->last_edit = edit > step->last_edit ? edit : step->last_edit;
    steps->bytes += bytes_of(step);
    return has_room;
}

/* Someone else's write in between keeps the two apart, so that undoing stops at it. */
static bool fold(const syn_world *world, syn_change *earlier, const syn_change *later) {
    const syn_column *column = syn_change_column(world, later);
    if (later->kind > SYN_CHANGE_AMOUNT || earlier->kind != later->kind ||
        !syn_same_id(earlier->entity, later->entity) || earlier->component != later->component ||
        !syn_cell_equal(column, earlier->after.cell, later->before.cell)) {
        return false;
    }
    syn_cell_release(column, earlier->after.cell);
    syn_cell_release(column, later->before.cell);
    earlier->after = later->after;
    return true;
}

void syn_steps_fold(const syn_world *world, syn_steps *steps, syn_step *step, uint64_t last_edit) {
    syn_change_list *list = &step->changes;
    syn_table latest = {.seed = world->entities.seed};
    uint32_t kept = 0;
    for (uint32_t index = 0; index < list->count; index++) {
        const syn_change *change = &list->items[index];
        if (change->kind >= SYN_CHANGE_CELL || change->edit > last_edit) {
            syn_table_free(&latest);
        } else {
            uint64_t component =
                syn_mix(syn_mix(change->entity.high) + change->entity.low) + change->component;
            uint64_t column = (uint64_t)change->pool << 16 | change->column;
            const uint64_t *earlier = syn_table_find(&latest, component, column);
            if (earlier && fold(world, &list->items[*earlier], change)) {
                continue;
            }
            if (!syn_table_put(&latest, component, column, kept)) {
                syn_table_free(&latest);
            }
        }
        list->items[kept++] = *change;
    }
    syn_table_free(&latest);
    steps->bytes -= step->blob_bytes;
    step->folded_count = list->count = kept;
    step->blob_bytes = syn_changes_blob_bytes(world, list->items, kept);
    steps->bytes += step->blob_bytes;
}

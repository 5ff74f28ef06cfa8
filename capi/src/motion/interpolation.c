/* The properties that a world follows for interpolation, each with its track. */
#include "motion/interpolation.h"

#include <math.h>

#include "base/table.h"
#include "motion/track.h"
#include "schema/value_types.h"
#include "world/world.h"

typedef struct followed {
    syn_component component;
    uint32_t key;
    uint32_t parent; /**< The slot that its entity was under when the track last restarted. */
    syn_track track;
} followed;

typedef struct motion {
    SYN_ARRAY(followed) followed;
    syn_table indexes; /**< Into `followed`, by component and key. */
} motion;

static void destroy(void *state) {
    motion *self = state;
    for (uint32_t index = 0; index < self->followed.count; index++) {
        syn_free(self->followed.items[index].track.samples.items);
    }
    syn_free(self->followed.items);
    syn_table_free(&self->indexes);
    syn_free(self);
}

static const syn_extension_type extension = {.destroy = destroy};

static followed *find(const syn_world *world, syn_ref component, const syn_column *column) {
    const motion *self = syn_find_extension(&world->extensions, &extension);
    const uint64_t *index =
        self ? syn_table_find(&self->indexes, syn_ref_handle(component), column->key) : NULL;
    return index && column->property ? &self->followed.items[*index] : NULL;
}

static syn_point point_of(const syn_column *column, const void *cell) {
    syn_point point = {0};
    memcpy(&point, cell, column->cell_size);
    return point;
}

static uint32_t parent_of(const syn_world *world, syn_ref component) {
    return syn_slot_links(&world->entities, syn_row_of(component)->entity).parent;
}

static void restart(const syn_world *world, followed *property, syn_ref component,
                    const syn_column *column) {
    syn_point point = point_of(column, syn_column_at(column, component.row));
    property->parent = parent_of(world, component);
    syn_track_restart(&property->track, &point);
}

void syn_interpolation_record(syn_world *world) {
    bool follows_any = syn_find_extension(&world->extensions, &extension) != NULL;
    for (uint32_t index = 0; follows_any && index < world->journal.entries.count; index++) {
        const syn_entry *entry = &world->journal.entries.items[index];
        if (entry->kind != SYN_ENTRY_VALUE) {
            continue;
        }
        const syn_column *column = syn_entry_column(world, entry);
        followed *property = find(world, syn_entry_component(world, entry), column);
        if (!property) {
            continue;
        }
        syn_point point = point_of(column, &entry->after.cell);
        /* This world's own edits come back from the server too, after a rebase. */
        if (entry->origin == SYN_ORIGIN_PEER && entry->cause == SYN_CAUSE_EDIT &&
            entry->actor != world->peer) {
            syn_track_add(&property->track, entry->server_time, &point);
        } else {
            syn_track_restart(&property->track, &point);
        }
    }
}

static void drop_the_gone(const syn_world *world, motion *self) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < self->followed.count; index++) {
        const followed *property = &self->followed.items[index];
        if (syn_peek_component(world, property->component).pool) {
            *syn_table_find(&self->indexes, property->component, property->key) = kept;
            self->followed.items[kept++] = *property;
        } else {
            syn_table_remove(&self->indexes, property->component, property->key);
            syn_free(property->track.samples.items);
        }
    }
    self->followed.count = kept;
}

/* Gives NULL when out of memory. */
static followed *follow(syn_world *world, syn_ref component, const syn_column *column) {
    motion *self = syn_find_extension(&world->extensions, &extension);
    if (!self) {
        self = syn_calloc(1, sizeof *self);
        if (!self) {
            return NULL;
        }
        syn_extend(world, &extension, self);
    }
    if (self->followed.count == self->followed.capacity) {
        /* The room that follows a sweep pays for the next one. */
        drop_the_gone(world, self);
        if (!SYN_RESERVE(self->followed, self->followed.count / 2 + 1)) {
            return NULL;
        }
    }
    followed *property = &self->followed.items[self->followed.count];
    *property = (followed){.component = syn_ref_handle(component), .key = column->key};
    if (!syn_table_reserve(&self->indexes, 1) || !SYN_RESERVE(property->track.samples, 1)) {
        return NULL;
    }
    syn_table_put(&self->indexes, property->component, property->key, self->followed.count++);
    restart(world, property, component, column);
    return property;
}

syn_status syn_interpolate(syn_world *world, syn_component component, uint32_t key, double time,
                           double delay, syn_value *out_value) {
    SYN_REQUIRE(world, out_value);
    if (!isfinite(time + delay) || delay < 0) {
        return syn_fail(world, SYN_ERR_ARGUMENT,
                        "the time and the delay must be finite, and the delay 0 or more");
    }
    syn_ref target;
    syn_column *column = NULL;
    SYN_TRY(syn_resolve_component(world, component, &target));
    SYN_TRY(syn_resolve_key(world, target.pool, key, &column));
    if (syn_float_count(column->type) == 0) {
        return syn_fail(world, SYN_ERR_TYPE, "%s is not a float or a vector",
                        syn_describe_column(target.pool, column).text);
    }
    followed *property = find(world, target, column);
    property = property ? property : follow(world, target, column);
    if (!property) {
        return syn_fail_memory(world);
    }
    /* Values from under two parents are in different spaces, and nothing lies between them. */
    if (property->parent != parent_of(world, target)) {
        restart(world, property, target, column);
    }
    syn_point current = point_of(column, syn_column_at(column, target.row));
    syn_point shown = syn_track_read(&property->track, &current, time, delay,
                                     column->property->format == SYN_FORMAT_QUATERNION);
    *out_value = (syn_value){.type = column->type};
    memcpy(out_value->as.vector, &shown, sizeof shown);
    return SYN_OK;
}

syn_status syn_skip_interpolation(syn_world *world, syn_component component) {
    SYN_REQUIRE(world, true);
    syn_ref target;
    SYN_TRY(syn_resolve_component(world, component, &target));
    for (uint32_t index = 0; index < target.pool->columns.count; index++) {
        const syn_column *column = target.pool->columns.items[index];
        followed *property = find(world, target, column);
        if (property) {
            restart(world, property, target, column);
        }
    }
    return SYN_OK;
}

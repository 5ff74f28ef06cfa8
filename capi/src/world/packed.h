/* Values packed in a caller's array, as bulk calls and chunks exchange them. */
#ifndef SYN_WORLD_PACKED_H
#define SYN_WORLD_PACKED_H

#include "schema/validate.h"
#include "world/world.h"

/** A property by name, with its column in the pool that was last selected. */
typedef struct syn_packed {
    syn_text name;
    syn_value_type type;
    const syn_pool *pool;
    syn_column *column;
} syn_packed;

/** In an array of bools, any byte but 0 is true, while a cell holds only 0 or 1. */
static inline bool syn_is_packed_as_stored(syn_value_type type) {
    return type != SYN_VALUE_BOOL;
}

/** Refuses the types that have no fixed size. */
syn_status syn_require_packable(syn_world *world, syn_value_type type);

syn_status syn_packed_lookup(syn_world *world, syn_packed *packed, const syn_pool *pool);

static inline syn_status syn_packed_select(syn_world *world, syn_packed *packed,
                                           const syn_pool *pool) {
    return packed->pool == pool ? SYN_OK : syn_packed_lookup(world, packed, pool);
}

/** Puts the row in front of the message of a failure, and gives `status`. */
static inline syn_status syn_at_row(syn_world *world, uint32_t row, syn_status status) {
    if (status != SYN_OK) {
        syn_fail(world, status, "row %u: %s", (unsigned)row, world->error.text);
    }
    return status;
}

/** One of the three steps below, for one value. */
typedef syn_status (*syn_packed_step)(syn_world *world, const syn_author *author, syn_ref component,
                                      syn_column *column, const uint8_t *bytes);

/** Also makes sure that it can be stored. */
syn_status syn_packed_check(syn_world *world, const syn_author *author, syn_ref component,
                            syn_column *column, const uint8_t *bytes);

/** Stores a checked value in a world that nothing observes. Cannot fail. */
syn_status syn_packed_store(syn_world *world, const syn_author *author, syn_ref component,
                            syn_column *column, const uint8_t *bytes);

/** Writes a value through syn_edit_value. */
syn_status syn_packed_edit(syn_world *world, const syn_author *author, syn_ref component,
                           syn_column *column, const uint8_t *bytes);

/** Whether `count` packed floats or vectors may all be stored without syn_packed_check. */
bool syn_packed_plainly_valid(const syn_column *column, const void *values, uint32_t count);

/** Stores checked values, bools aside, in neighbouring rows of a world that nothing observes. */
void syn_packed_store_run(syn_world *world, syn_column *column, uint32_t first_row,
                          const void *values, uint32_t count);

#endif

/* Memory that is freed all at once. A zeroed arena is empty. */
#ifndef SYN_SCHEMA_ARENA_H
#define SYN_SCHEMA_ARENA_H

#include "base/common.h"

typedef struct syn_arena {
    struct syn_arena_block *blocks;
    bool failed; /**< Whether any allocation has failed. */
} syn_arena;

/** Zeroed room for `count` items, or NULL when out of memory. */
void *syn_arena_allocate(syn_arena *arena, size_t count, size_t item_size);

/** A copy with a NUL after it, or the empty text when out of memory. */
syn_text syn_arena_copy(syn_arena *arena, syn_text text);

/** Leaves the arena empty and usable. */
void syn_arena_free(syn_arena *arena);

#endif

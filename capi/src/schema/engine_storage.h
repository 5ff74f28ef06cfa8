/* What an engine owns, for the two files that make one. */
#ifndef SYN_SCHEMA_ENGINE_STORAGE_H
#define SYN_SCHEMA_ENGINE_STORAGE_H

#include <stdatomic.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/table.h"
#include "schema/schema.h"

typedef struct syn_engine_storage {
    syn_engine engine;
    atomic_uint references;
    syn_arena arena;
    syn_names type_names;
    syn_table type_indexes;
    syn_buffer exported;
    syn_text json;
    SYN_ARRAY(syn_engine *) sources; /**< Those that a merged engine points into, and retains. */
} syn_engine_storage;

/** An engine with no types and one reference, or NULL when out of memory. */
syn_engine_storage *syn_engine_allocate(void);

/** Completes an engine from types and stubs in its arena, in any order. An interface without an id
 * gets one. False when out of memory. */
bool syn_engine_settle(syn_engine_storage *storage, syn_type *types, uint32_t count,
                       syn_stub *stubs, uint32_t stub_count);

#endif

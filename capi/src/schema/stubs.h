/* Whether a schema has a stub for a typeId or a key. */
#ifndef SYN_SCHEMA_STUBS_H
#define SYN_SCHEMA_STUBS_H

#include "schema/schema.h"

static inline const syn_stub *syn_schema_stub(const syn_engine *engine, syn_type_id type_id) {
    for (uint32_t index = 0; index < engine->stub_count; index++) {
        if (engine->stubs[index].type_id == type_id) {
            return &engine->stubs[index];
        }
    }
    return NULL;
}

static inline bool syn_schema_reserves_type(const syn_engine *engine, syn_type_id type_id) {
    return syn_schema_stub(engine, type_id) != NULL;
}

static inline bool syn_schema_reserves_key(const syn_type *type, uint32_t key) {
    for (uint32_t index = 0; index < type->reserved_key_count; index++) {
        if (type->reserved_keys[index] == key) {
            return true;
        }
    }
    return false;
}

#endif

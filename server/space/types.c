#include "space/state.h"

void syn_types_free(syn_space *space) {
    syn_table_free(&space->types.recorded_pools);
}

static bool keep_record(syn_space *space, const syn_type_record *record) {
    syn_mark_dispute(&space->rules, record);
    return syn_type_records_put(&space->rules.types, record);
}

static void set_record(syn_space *space, const syn_type_record *record) {
    syn_write_type_record(syn_frame_records(space), record);
    syn_write_type_record(syn_log_records(space), record);
    syn_space_survives(space, keep_record(space, record));
}

static void record_if_new(syn_space *space, const syn_type_record *record) {
    syn_type_record old = syn_type_records_get(&space->rules.types, record->type_id, record->key);
    if (syn_type_record_exists(record) && !syn_type_record_exists(&old)) {
        set_record(space, record);
    }
}

static void record_column(syn_space *space, const syn_pool *pool, const syn_column *column) {
    /* A backup may have brought another type for the key than the server's schemas have. */
    if (space->batch.execution && space->batch.execution->policy->keeps_disputes) {
        syn_type_record brought =
            syn_type_records_get(&space->batch.execution->proposed, pool->type_id, column->key);
        record_if_new(space, &brought);
    }
    record_if_new(space, &(syn_type_record){pool->type_id, column->key, column->type, {"", 0}});
}

static void record_pool(syn_space *space, const syn_pool *pool) {
    if (!syn_table_find(&space->types.recorded_pools, pool->index, 0)) {
        syn_type_record declared = syn_declared_type(space->world, pool->type_id, SYN_WHOLE_TYPE);
        record_if_new(space, &declared);
        for (uint32_t index = 0; index < pool->known_count; index++) {
            record_column(space, pool, pool->columns.items[index]);
        }
        syn_space_survives(space, syn_table_put(&space->types.recorded_pools, pool->index, 0, 1));
    }
    if (space->batch.execution) {
        syn_type_record proposed =
            syn_type_records_get(&space->batch.execution->proposed, pool->type_id, SYN_WHOLE_TYPE);
        record_if_new(space, &proposed);
    }
}

void syn_types_note_edit(syn_space *space, const syn_entry *entries, uint32_t count) {
    /* An edit names the same few again and again. */
    const void *noted[16] = {0};
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        bool is_write = entry->kind == SYN_ENTRY_VALUE && !(entry->flags & SYN_ENTRY_IMPLIED);
        if (!is_write && entry->kind != SYN_ENTRY_ADD) {
            continue;
        }
        const syn_pool *pool = space->world->pools.items[entry->pool];
        const syn_column *column = is_write ? syn_entry_column(space->world, entry) : NULL;
        const void *subject = column ? (const void *)column : pool;
        const void **place =
            &noted[(entry->pool * 5U + (column ? entry->column + 1U : 0)) % SYN_COUNT_OF(noted)];
        if (*place != subject && column) {
            record_column(space, pool, column);
        } else if (*place != subject) {
            record_pool(space, pool);
        }
        *place = subject;
    }
}

bool syn_types_drop(syn_space *space, syn_type_id type_id, uint32_t key) {
    bool found = false;
    syn_type_record record;
    for (uint32_t cursor = 0; syn_type_records_next(&space->rules.types, &cursor, &record);) {
        if (record.type_id == type_id && (key == SYN_WHOLE_TYPE || record.key == key)) {
            set_record(space, &(syn_type_record){type_id, record.key, 0, {"", 0}});
            found = true;
        }
    }
    syn_table_free(&space->types.recorded_pools);
    return found;
}

void syn_write_type_records(const syn_space *space, syn_buffer *out) {
    syn_type_record record;
    for (uint32_t cursor = 0; syn_type_records_next(&space->rules.types, &cursor, &record);) {
        syn_write_type_record(out, &record);
    }
}

bool syn_type_record_load(syn_space *space, syn_reader *fields) {
    syn_type_record record = syn_read_type_record(fields);
    return keep_record(space, &record);
}

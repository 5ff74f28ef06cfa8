#include "space/state.h"

static bool keep_record(syn_space *space, const syn_type_record *record) {
    syn_mark_dispute(&space->rules, record);
    return syn_type_records_put(&space->rules.types, record);
}

static void set_record(syn_space *space, const syn_type_record *record) {
    syn_write_type_record(syn_news(space), record);
    syn_tell_all(space);
    syn_snapshots_drop_shared(space);
    syn_write_type_record(syn_log_records(space), record);
    syn_space_survives(space, keep_record(space, record));
}

static void record_if_new(syn_space *space, const syn_type_record *record) {
    syn_type_record old = syn_type_records_get(&space->rules.types, record->type_id, record->key);
    if (syn_type_record_exists(record) && !syn_type_record_exists(&old)) {
        set_record(space, record);
    }
}

/* The schema stands for the record, unless a backup has brought another type than it has. */
static void record_if_undefined(syn_space *space, const syn_type_record *record) {
    syn_type_record defined = syn_declared_type(space->world, record->type_id, record->key);
    if (!syn_type_record_exists(&defined) || syn_type_records_clash(&defined, record)) {
        record_if_new(space, record);
    }
}

static void record_proposed(syn_space *space, const syn_pool *pool, uint32_t key) {
    syn_type_record proposed =
        syn_type_records_get(&space->batch.execution->proposed, pool->type_id, key);
    record_if_undefined(space, &proposed);
}

static void record_column(syn_space *space, const syn_pool *pool, const syn_column *column) {
    if (!column->property) {
        record_if_undefined(space,
                            &(syn_type_record){pool->type_id, column->key, column->type, {"", 0}});
    }
}

static void record_pool(syn_space *space, const syn_pool *pool) {
    const syn_execution *execution = space->batch.execution;
    if (!execution || execution->proposed.table.count == 0) {
        return;
    }
    record_proposed(space, pool, SYN_WHOLE_TYPE);
    for (uint32_t index = 0; execution->policy->keeps_disputes && index < pool->known_count;
         index++) {
        record_proposed(space, pool, pool->columns.items[index]->key);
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

void syn_types_keep_retired(syn_space *space, const syn_engine *next) {
    for (uint32_t index = 0; index < space->world->pools.count; index++) {
        const syn_pool *pool = space->world->pools.items[index];
        for (uint32_t column = 0; pool->visible_count > 0 && column <= pool->known_count;
             column++) {
            uint32_t key =
                column < pool->known_count ? pool->columns.items[column]->key : SYN_WHOLE_TYPE;
            syn_type_record before = syn_declared_type(space->world, pool->type_id, key);
            syn_type_record after = syn_defined_type(next, pool->type_id, key);
            if (!syn_type_record_exists(&after)) {
                record_if_new(space, &before);
            }
        }
    }
}

void syn_types_review(syn_space *space) {
    syn_type_record record;
    for (uint32_t cursor = 0; syn_type_records_next(&space->rules.types, &cursor, &record);) {
        syn_mark_dispute(&space->rules, &record);
    }
}

/* Rows that a restore has just hidden count, so that it cannot take the schema back. */
bool syn_types_may_dispute(const syn_space *space, const syn_type_record *brought) {
    syn_type_record filed = syn_defined_type(space->config.engine, brought->type_id, brought->key);
    syn_type_record defined = syn_declared_type(space->world, brought->type_id, brought->key);
    const syn_pool *pool = syn_find_pool(space->world, brought->type_id);
    bool may = syn_type_record_exists(&filed) && !syn_type_records_clash(&filed, &defined);
    for (uint32_t row = 0; may && pool && row < pool->row_count; row++) {
        may = !(pool->rows[row].stamp & SYN_IN_USE) || (pool->rows[row].flags & SYN_FLAG_FRESH);
    }
    return may;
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

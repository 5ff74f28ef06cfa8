#include "rules/type_records.h"

#include <stdio.h>

#include "schema/validate.h"

void syn_type_records_free(syn_type_records *records) {
    for (uint32_t index = 0; index < records->ids.count; index++) {
        syn_blob_release(records->ids.items[index]);
    }
    syn_free(records->ids.items);
    syn_table_free(&records->table);
    *records = (syn_type_records){.table = records->table};
}

syn_type_record syn_type_records_get(const syn_type_records *records, syn_type_id type_id,
                                     uint32_t key) {
    syn_type_record record = {type_id, key, SYN_VALUE_NONE, {"", 0}};
    const uint64_t *found = syn_table_find(&records->table, type_id, key);
    if (found && key == SYN_WHOLE_TYPE) {
        record.id = syn_blob_text(records->ids.items[*found]);
    } else if (found) {
        record.type = (uint32_t)*found;
    }
    return record;
}

bool syn_type_records_next(const syn_type_records *records, uint32_t *cursor,
                           syn_type_record *out_record) {
    while (*cursor < records->table.capacity) {
        const syn_table_slot *slot = &records->table.slots[(*cursor)++];
        if (slot->used) {
            *out_record = syn_type_records_get(records, slot->high, (uint32_t)slot->low);
            if (syn_type_record_exists(out_record)) {
                return true;
            }
        }
    }
    return false;
}

/* A record that is gone keeps its place, so that a walk may drop records as it goes. */
bool syn_type_records_put(syn_type_records *records, const syn_type_record *record) {
    if (record->key != SYN_WHOLE_TYPE) {
        return syn_table_put(&records->table, record->type_id, record->key, record->type);
    }
    const uint64_t *found = syn_table_find(&records->table, record->type_id, record->key);
    uint32_t index = found ? (uint32_t)*found : records->ids.count;
    if (!found && !(SYN_PUSH(records->ids, NULL) &&
                    syn_table_put(&records->table, record->type_id, record->key, index))) {
        return false;
    }
    syn_blob *id = NULL;
    if (!syn_blob_create(record->id, &id)) {
        return false;
    }
    syn_blob_release(records->ids.items[index]);
    records->ids.items[index] = id;
    return true;
}

syn_type_record syn_defined_type(const syn_engine *engine, syn_type_id type_id, uint32_t key) {
    syn_type_record record = {type_id, key, SYN_VALUE_NONE, {"", 0}};
    const syn_type *type = engine ? syn_schema_type(engine, type_id) : NULL;
    if (type && key == SYN_WHOLE_TYPE) {
        record.id = type->id;
    } else if (type) {
        const syn_property *property = syn_schema_property(type, key);
        record.type = property ? property->type : SYN_VALUE_NONE;
    }
    return record;
}

syn_type_record syn_declared_type(const syn_world *world, syn_type_id type_id, uint32_t key) {
    return syn_defined_type(world->engine, type_id, key);
}

syn_quoted syn_describe_purge(syn_type_id type_id, uint32_t key) {
    syn_quoted command;
    (void)snprintf(command.text, sizeof command.text,
                   key == SYN_WHOLE_TYPE ? "`syntity purge URL %llu`"
                                         : "`syntity purge URL %llu --key %u`",
                   (unsigned long long)type_id, key);
    return command;
}

bool syn_type_records_clash(const syn_type_record *left, const syn_type_record *right) {
    return syn_type_record_exists(left) && syn_type_record_exists(right) &&
           (left->type != right->type || !syn_text_equal(left->id, right->id));
}

syn_status syn_fail_dispute(syn_world *world, const syn_type_record *mine, const char *owner,
                            const syn_type_record *theirs) {
    unsigned long long type_id = mine->type_id;
    if (mine->key == SYN_WHOLE_TYPE) {
        return syn_fail(world, SYN_ERR_CONFLICT,
                        "typeId %llu is %s in this client, but %s in %s, so its components are not "
                        "shared; give one of them another typeId, or erase the other with %s",
                        type_id, syn_quote(mine->id).text, syn_quote(theirs->id).text, owner,
                        syn_describe_purge(type_id, mine->key).text);
    }
    const syn_pool *pool = syn_find_pool(world, mine->type_id);
    const syn_column *column = pool ? syn_pool_known_column(pool, mine->key) : NULL;
    return syn_fail(world, SYN_ERR_CONFLICT,
                    "%s%stypeId %llu, key %u is %s in this client, but %s in %s, so it is not "
                    "shared; give the new type a new key, or erase the old one's values with %s",
                    column ? syn_describe_column(pool, column).text : "", column ? ": " : "",
                    type_id, mine->key, syn_describe_value_type(mine->type).text,
                    syn_describe_value_type(theirs->type).text, owner,
                    syn_describe_purge(type_id, mine->key).text);
}

void syn_write_type_record(syn_buffer *out, const syn_type_record *record) {
    size_t start = syn_record_begin(out, SYN_RECORD_TYPE);
    syn_write_number(out, record->type_id);
    syn_write_number(out, record->key);
    if (record->key == SYN_WHOLE_TYPE) {
        syn_write_text(out, record->id);
    } else {
        syn_write_number(out, record->type);
    }
    syn_record_end(out, start);
}

syn_type_record syn_read_type_record(syn_reader *fields) {
    syn_type_record record = {.type_id = syn_read_at_most(fields, SYN_MAX_TYPE_ID), .id = {"", 0}};
    record.key = (uint32_t)syn_read_at_most(fields, SYN_WHOLE_TYPE);
    if (record.key == SYN_WHOLE_TYPE) {
        record.id = syn_read_utf8(fields, SYN_MAX_NAME_BYTES);
    } else {
        record.type = syn_read_u32(fields);
    }
    return record;
}

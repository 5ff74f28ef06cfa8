#include "wire/definitions.h"

#include "schema/validate.h"
#include "world/edit.h"

void syn_definitions_free(syn_definitions *definitions) {
    for (uint32_t index = 0; index < definitions->shapes.count; index++) {
        syn_blob_release(definitions->shapes.items[index].bytes);
        syn_free(definitions->shapes.items[index].defaults.items);
    }
    syn_free(definitions->prefixes.items);
    syn_free(definitions->columns.items);
    syn_free(definitions->shapes.items);
    *definitions = (syn_definitions){0};
}

void syn_definitions_unbind(syn_definitions *definitions) {
    for (uint32_t index = 0; index < definitions->shapes.count; index++) {
        definitions->shapes.items[index].pool = NULL;
    }
    for (uint32_t index = 0; index < definitions->columns.count; index++) {
        definitions->columns.items[index].pool = NULL;
        definitions->columns.items[index].column = NULL;
    }
}

syn_status syn_fail_unreadable(syn_world *world, const char *what) {
    return syn_fail(world, SYN_ERR_PROTOCOL, "%s is cut short or malformed", what);
}

syn_status syn_skip_unknown(syn_world *world, uint8_t kind, const char *what) {
    if (kind >= SYN_FIRST_OPTIONAL_KIND) {
        return SYN_OK;
    }
    return syn_fail(world, SYN_ERR_PROTOCOL, "a %s of kind %u does not belong here", what, kind);
}

static bool read_prefix(syn_definitions *definitions, syn_reader *fields) {
    syn_id prefix = {.high = syn_read_fixed(fields, 8)};
    prefix.low = syn_read_fixed(fields, 4) << 32;
    return SYN_PUSH(definitions->prefixes, prefix);
}

static uint32_t read_value_type(syn_reader *fields) {
    uint32_t type = (uint32_t)syn_read_at_most(fields, SYN_MAX_VALUE_TYPE);
    if (type == SYN_VALUE_NONE) {
        syn_reader_fail(fields);
    }
    return type;
}

static bool read_column(syn_definitions *definitions, syn_reader *fields) {
    syn_column_definition column = {.type_id = syn_read_at_most(fields, SYN_MAX_TYPE_ID)};
    column.key = (uint32_t)syn_read_at_most(fields, SYN_MAX_KEY);
    column.type = read_value_type(fields);
    column.implied_component = syn_read_at_most(fields, SYN_MAX_COMPONENT_ID + 1);
    return SYN_PUSH(definitions->columns, column);
}

static bool read_shape(syn_definitions *definitions, syn_reader *fields) {
    syn_shape shape = {.type_id = syn_read_at_most(fields, SYN_MAX_TYPE_ID)};
    if (!SYN_RESERVE(definitions->shapes, 1) ||
        !syn_blob_create((syn_text){(const char *)fields->at, (uint32_t)fields->left},
                         &shape.bytes)) {
        return false;
    }
    syn_text copy = syn_blob_text(shape.bytes);
    *fields = syn_reader_of((const uint8_t *)copy.data, copy.length);
    shape.id = syn_read_utf8(fields, SYN_MAX_NAME_BYTES);
    shape.properties = *fields;
    for (uint32_t count = 0; fields->left > 0; count++) {
        syn_read_at_most(fields, SYN_MAX_KEY);
        syn_read_typed(fields, read_value_type(fields), &(syn_value){0});
        if (count == SYN_MAX_PROPERTIES) {
            syn_reader_fail(fields);
        }
    }
    definitions->shapes.items[definitions->shapes.count++] = shape;
    return true;
}

syn_status syn_definitions_read(syn_definitions *definitions, syn_world *world, uint8_t kind,
                                syn_reader *fields) {
    bool kept = true;
    if (kind == SYN_RECORD_RESET) {
        syn_definitions_free(definitions);
    } else if (kind == SYN_RECORD_PREFIX) {
        kept = read_prefix(definitions, fields);
    } else if (kind == SYN_RECORD_COLUMN) {
        kept = read_column(definitions, fields);
    } else {
        kept = read_shape(definitions, fields);
    }
    if (!kept) {
        return syn_fail_memory(world);
    }
    return fields->failed ? syn_fail_unreadable(world, "a definition") : SYN_OK;
}

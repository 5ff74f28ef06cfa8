#include "wire/decoder.h"

#include "syntity/message.h"
#include "world/difference.h"
#include "world/edit.h"
#include "world/items.h"
#include "world/merge.h"

syn_id syn_decode_entity(syn_decoder *decoder) {
    syn_reader *reader = decoder->reader;
    const syn_reference previous = decoder->previous;
    uint64_t first = syn_read_at_most(reader, (uint64_t)UINT32_MAX << 1 | 1);
    uint64_t prefix = first & 1 ? first >> 1 : previous.prefix;
    uint64_t counter = first & 1 ? syn_read_number(reader) : previous.counter + (first >> 1);
    if (reader->failed || prefix >= decoder->definitions->prefixes.count || counter > UINT32_MAX) {
        syn_reader_fail(reader);
        return (syn_id){0};
    }
    decoder->previous = (syn_reference){(uint32_t)prefix, (uint32_t)counter};
    syn_id id = decoder->definitions->prefixes.items[prefix];
    id.low |= counter;
    if (id.high == 0 && id.low == 0) {
        syn_reader_fail(reader);
    }
    return id;
}

static syn_text read_name(syn_reader *reader, bool is_there) {
    return is_there ? syn_read_utf8(reader, SYN_MAX_NAME_BYTES) : (syn_text){"", 0};
}

static bool read_values(syn_decoder *decoder, syn_operation *operation) {
    bool is_one = operation->code >= SYN_OP_VALUE;
    uint32_t index =
        is_one ? operation->code - (uint32_t)SYN_OP_VALUE : syn_read_u32(decoder->reader);
    operation->count = is_one ? 1 : syn_read_u32(decoder->reader);
    operation->code = SYN_OP_VALUES;
    if (index >= decoder->definitions->columns.count) {
        return false;
    }
    operation->column = &decoder->definitions->columns.items[index];
    return true;
}

static void read_create(syn_decoder *decoder, syn_operation *operation) {
    uint32_t flags = operation->code & SYN_CREATE_FLAGS;
    operation->code = SYN_OP_CREATE;
    operation->lifetime =
        flags & SYN_CREATE_SESSION ? SYN_LIFETIME_SESSION : SYN_LIFETIME_PERSISTENT;
    operation->entity = syn_decode_entity(decoder);
    operation->name = read_name(decoder->reader, flags & SYN_CREATE_NAMED);
    operation->parent = flags & SYN_CREATE_CHILD ? syn_decode_entity(decoder) : (syn_id){0};
}

static bool read_add(syn_decoder *decoder, syn_operation *operation) {
    syn_reader *reader = decoder->reader;
    operation->entity = syn_decode_entity(decoder);
    uint32_t index = syn_read_u32(reader);
    operation->component = syn_read_at_most(reader, SYN_MAX_COMPONENT_ID);
    uint32_t number = (uint32_t)syn_read_at_most(reader, SYN_FIRST_LOCAL_NUMBER);
    operation->number = number ? number - 1 : SYN_NEXT_NUMBER;
    operation->name = read_name(reader, operation->code == SYN_OP_ADD_NAMED);
    operation->code = SYN_OP_ADD;
    if (index >= decoder->definitions->shapes.count) {
        return false;
    }
    operation->shape = &decoder->definitions->shapes.items[index];
    return true;
}

static bool read_message(syn_decoder *decoder, syn_operation *operation) {
    syn_reader *reader = decoder->reader;
    bool has_entity = syn_read_at_most(reader, 1);
    operation->entity = has_entity ? syn_decode_entity(decoder) : (syn_id){0};
    operation->peer = syn_read_u32(reader);
    operation->name = read_name(reader, true);
    operation->text = syn_read_utf8(reader, SYN_MAX_MESSAGE_BYTES);
    return has_entity || operation->peer != SYN_TO_RUNNER;
}

static uint64_t read_component(syn_reader *reader, const syn_column_definition *column) {
    return column->implied_component ? column->implied_component - 1
                                     : syn_read_at_most(reader, SYN_MAX_COMPONENT_ID);
}

static bool read_cell(syn_decoder *decoder, syn_operation *operation) {
    uint32_t index = syn_read_u32(decoder->reader);
    if (index >= decoder->definitions->columns.count) {
        return false;
    }
    operation->column = &decoder->definitions->columns.items[index];
    operation->entity = operation->write.entity = syn_decode_entity(decoder);
    operation->write.component = read_component(decoder->reader, operation->column);
    return true;
}

static bool read_items(syn_reader *reader, syn_operation *operation) {
    syn_read_typed(reader, operation->column->type, &operation->write.value);
    operation->item_ids = syn_read_bytes(reader);
    return syn_is_list_type(operation->write.value.type) &&
           syn_are_item_ids(operation->item_ids, operation->write.value.count);
}

SYN_NOINLINE static bool read_difference(syn_decoder *decoder, syn_operation *operation) {
    syn_reader *reader = decoder->reader;
    if (!read_cell(decoder, operation)) {
        return false;
    }
    syn_value_type type = (syn_value_type)operation->column->type;
    uint64_t flags =
        syn_read_at_most(reader, decoder->allowed == SYN_REQUESTS ? SYN_DIFFERENCE_FLAGS : 0);
    operation->flag = flags & SYN_DIFFERENCE_REQUIRED;
    operation->is_assigned = flags & SYN_DIFFERENCE_ASSIGNED;
    operation->is_placed = flags & SYN_DIFFERENCE_PLACED;
    operation->fallback.type = SYN_VALUE_NONE;
    if (flags & SYN_DIFFERENCE_FALLBACK) {
        syn_read_typed(reader, type, &operation->fallback);
    }
    if (syn_merging_of(type) == SYN_MERGES_ITEMS) {
        bool has_items = read_items(reader, operation);
        operation->removed.as.text = syn_read_bytes(reader);
        return has_items && (operation->is_placed ? syn_is_item_place : syn_are_item_ranges)(
                                operation->removed.as.text);
    }
    syn_read_typed(reader, type, &operation->write.value);
    if (syn_merging_of(type) == SYN_MERGES_KEYS) {
        syn_read_typed(reader, type, &operation->removed);
    }
    return syn_merging_of(type) != SYN_MERGES_NOTHING && !operation->is_placed;
}

SYN_NOINLINE static bool read_value_condition(syn_decoder *decoder, syn_operation *operation) {
    if (!read_cell(decoder, operation)) {
        return false;
    }
    operation->flag = syn_read_at_most(decoder->reader, 1);
    operation->checksum = syn_read_fixed(decoder->reader, 8);
    operation->keys.type = SYN_VALUE_NONE;
    if (operation->code == SYN_OP_REQUIRE_VALUE) {
        return true;
    }
    syn_value_type type = (syn_value_type)operation->column->type;
    operation->code = SYN_OP_REQUIRE_VALUE;
    syn_read_typed(decoder->reader, type, &operation->keys);
    return syn_merging_of(type) == SYN_MERGES_KEYS;
}

static void read_entity_condition(syn_decoder *decoder, syn_operation *operation) {
    bool has_aspect = operation->code == SYN_OP_REQUIRE_ASPECT;
    operation->code = SYN_OP_REQUIRE_ENTITY;
    operation->entity = syn_decode_entity(decoder);
    operation->number =
        has_aspect ? (uint32_t)syn_read_at_most(decoder->reader, SYN_ASPECT_CONTENTS) : 0;
    operation->checksum = has_aspect ? syn_read_fixed(decoder->reader, 8) : 0;
}

/* False for an operation that does not belong here. */
static bool read_fields(syn_decoder *decoder, syn_operation *operation) {
    syn_reader *reader = decoder->reader;
    bool is_request = decoder->allowed == SYN_REQUESTS;
    uint8_t code = operation->code;
    if (code >= SYN_OP_VALUE || code == SYN_OP_VALUES) {
        return read_values(decoder, operation);
    }
    if (decoder->allowed == SYN_VALUES_ALONE) {
        return false;
    }
    if ((code & ~SYN_CREATE_FLAGS) == SYN_OP_CREATE) {
        read_create(decoder, operation);
        return true;
    }
    switch (code) {
    case SYN_OP_DESTROY:
    case SYN_OP_DESTROY_EXISTING:
        operation->code = SYN_OP_DESTROY;
        operation->flag = code == SYN_OP_DESTROY_EXISTING;
        operation->entity = syn_decode_entity(decoder);
        return is_request || !operation->flag;
    case SYN_OP_NAME:
        operation->entity = syn_decode_entity(decoder);
        operation->name = read_name(reader, true);
        return true;
    case SYN_OP_PARENT:
    case SYN_OP_UNPARENT:
    case SYN_OP_PLACE:
        operation->code = SYN_OP_PARENT;
        operation->entity = syn_decode_entity(decoder);
        operation->parent = code != SYN_OP_UNPARENT ? syn_decode_entity(decoder) : (syn_id){0};
        operation->next = code == SYN_OP_PLACE ? syn_decode_entity(decoder) : (syn_id){0};
        return true;
    case SYN_OP_ADD:
    case SYN_OP_ADD_NAMED:
        return read_add(decoder, operation);
    case SYN_OP_REMOVE:
    case SYN_OP_REMOVE_EXISTING:
        operation->code = SYN_OP_REMOVE;
        operation->flag = code == SYN_OP_REMOVE_EXISTING;
        operation->entity = syn_decode_entity(decoder);
        operation->type_id = syn_read_at_most(reader, SYN_MAX_TYPE_ID);
        operation->component = syn_read_at_most(reader, SYN_MAX_COMPONENT_ID);
        return is_request || !operation->flag;
    case SYN_OP_CREATOR:
        operation->peer = syn_read_u32(reader);
        return !is_request;
    case SYN_OP_COPIED:
    case SYN_OP_INITIAL:
        operation->flag = syn_read_at_most(reader, 1);
        return is_request;
    case SYN_OP_MESSAGE:
        return read_message(decoder, operation) && is_request;
    case SYN_OP_CLEAR:
        return is_request;
    case SYN_OP_DIFFERENCE:
        return read_difference(decoder, operation);
    case SYN_OP_LIST:
        return read_cell(decoder, operation) && read_items(reader, operation);
    case SYN_OP_REQUIRE_VALUE:
    case SYN_OP_REQUIRE_KEYS:
        return read_value_condition(decoder, operation) && is_request;
    case SYN_OP_REQUIRE_ENTITY:
    case SYN_OP_REQUIRE_ASPECT:
        read_entity_condition(decoder, operation);
        return is_request;
    default:
        return false;
    }
}

bool syn_decode_operation(syn_decoder *decoder, syn_operation *out_operation) {
    if (decoder->reader->left == 0) {
        return false;
    }
    out_operation->code = syn_read_byte(decoder->reader);
    out_operation->entity = out_operation->parent = (syn_id){0};
    if (!read_fields(decoder, out_operation)) {
        syn_reader_fail(decoder->reader);
    }
    return !decoder->reader->failed;
}

SYN_FLATTEN bool syn_decode_values(syn_decoder *decoder, const syn_column_definition *column,
                                   syn_decoded_value *out_values, uint32_t count) {
    syn_reader *reader = decoder->reader;
    for (syn_decoded_value *decoded = out_values; decoded < out_values + count; decoded++) {
        decoded->entity = syn_decode_entity(decoder);
        decoded->component = read_component(reader, column);
        syn_read_typed(reader, column->type, &decoded->value);
    }
    return !reader->failed;
}

#include "schema/list.h"

#include <stdio.h>

#include "schema/literal.h"
#include "schema/validate.h"

syn_status syn_list_next(const syn_value *list, uint32_t *cursor, syn_value *out_item) {
    if (!list || !cursor || !out_item) {
        return SYN_ERR_ARGUMENT;
    }
    if (!syn_is_list_type(list->type)) {
        return SYN_ERR_TYPE;
    }
    if (*cursor >= list->as.text.length) {
        return SYN_DONE;
    }
    if (!list->as.text.data) {
        return SYN_ERR_ARGUMENT;
    }
    syn_value item = {.type = syn_item_type(list->type)};
    const syn_value_descriptor *descriptor = syn_descriptor_of(item.type);
    const char *start = list->as.text.data + *cursor;
    uint32_t left = list->as.text.length - *cursor;
    uint32_t size = descriptor->packed_size;
    if (descriptor->blob) {
        const char *end = memchr(start, 0, left);
        if (!end) {
            return SYN_ERR_ARGUMENT;
        }
        item.as.text = (syn_text){start, (uint32_t)(end - start)};
        size = item.as.text.length + 1;
    } else if (size > left || (descriptor->codec == SYN_CODEC_FLAG && (uint8_t)*start > 1)) {
        return SYN_ERR_ARGUMENT;
    } else {
        memcpy(&item.as, start, size);
    }
    *cursor += size;
    *out_item = item;
    return SYN_OK;
}

/* The offset that is `count` items after `offset`. */
static uint32_t skip_items(const syn_value *list, uint32_t offset, uint32_t count) {
    uint32_t size = syn_packed_size(syn_item_type(list->type));
    if (size > 0) {
        return offset + count * size;
    }
    for (; count > 0; count--) {
        offset += (uint32_t)strlen(list->as.text.data + offset) + 1;
    }
    return offset;
}

syn_value syn_list_slice(const syn_value *list, uint32_t start, uint32_t end) {
    SYN_ASSERT(start <= end && end <= list->count);
    syn_value slice = {.type = list->type, .count = end - start, .as.text = {"", 0}};
    if (start < end) {
        uint32_t from = skip_items(list, 0, start);
        uint32_t to =
            end == list->count ? list->as.text.length : skip_items(list, from, end - start);
        slice.as.text = (syn_text){list->as.text.data + from, to - from};
    }
    return slice;
}

syn_value syn_list_at(const syn_value *list, uint32_t index) {
    syn_value item = syn_list_slice(list, index, index + 1);
    syn_list_next(&item, &(uint32_t){0}, &item);
    return item;
}

void syn_list_append(syn_buffer *packed, const syn_value *added) {
    if (!syn_is_blob_type(added->type)) {
        syn_buffer_append(packed, &added->as, syn_packed_size(added->type));
        return;
    }
    syn_buffer_append(packed, added->as.text.data, added->as.text.length);
    if (!syn_is_list_type(added->type)) {
        syn_buffer_append_byte(packed, 0);
    }
}

syn_status syn_at_item(syn_error *error, uint32_t index, syn_status status) {
    return status == SYN_OK ? SYN_OK
                            : syn_error_set(error, status, "item %u: %s", index, error->text);
}

static syn_status check_list(const syn_value *list, syn_error *error) {
    uint32_t cursor = 0;
    uint32_t count = 0;
    syn_value item;
    for (; syn_list_next(list, &cursor, &item) == SYN_OK; count++) {
        SYN_TRY(syn_at_item(error, count, syn_check_type(item.type, &item, error)));
    }
    if (cursor != list->as.text.length || count != list->count) {
        return syn_error_set(error, SYN_ERR_VALUE, "%u bytes are not %u packed items of type %s",
                             list->as.text.length, list->count,
                             syn_type_word(syn_item_type(list->type)));
    }
    return SYN_OK;
}

static uint32_t count_items(const syn_value *list) {
    uint32_t size = syn_packed_size(syn_item_type(list->type));
    if (size > 0) {
        return list->as.text.length / size;
    }
    uint32_t ends = 0;
    for (uint32_t index = 0; index < list->as.text.length; index++) {
        ends += list->as.text.data[index] == 0;
    }
    return ends;
}

static syn_status pack_item(syn_literal *literal, syn_value_type type, syn_buffer *packed,
                            syn_error *error) {
    syn_value item = {.type = type, .as.text = literal->numbers[0]};
    SYN_TRY(syn_is_blob_type(type) ? syn_literal_check_shape(literal, type, error)
                                   : syn_literal_to_value(literal, type, &item, error));
    syn_list_append(packed, &item);
    return SYN_OK;
}

static syn_status decode_list(syn_literal *literal, syn_value_type type, syn_error *error) {
    SYN_TRY(syn_literal_check_shape(literal, type, error));
    syn_buffer packed = {.failed = literal->bytes.failed};
    syn_status status = SYN_OK;
    syn_literal item;
    for (uint32_t index = 0, cursor = 0;
         status == SYN_OK && syn_literal_next(literal, &cursor, &item); index++) {
        status = syn_at_item(error, index, pack_item(&item, syn_item_type(type), &packed, error));
    }
    syn_buffer_free(&literal->bytes);
    literal->bytes = packed;
    return status;
}

static void put_list(syn_json_writer *writer, const syn_value *list) {
    syn_value item;
    syn_json_begin_array(writer, SYN_JSON_INLINE);
    for (uint32_t cursor = 0; syn_list_next(list, &cursor, &item) == SYN_OK;) {
        syn_json_put_value(writer, &item);
    }
    syn_json_end_array(writer);
}

/* Its items if they are few and short, else their number. */
static syn_quoted describe_list(const syn_value *list) {
    enum { SHOWN = 60 };
    syn_quoted quoted = {"["};
    size_t used = 1;
    syn_value item;
    for (uint32_t cursor = 0; used < SHOWN && syn_list_next(list, &cursor, &item) == SYN_OK;) {
        used += (size_t)snprintf(quoted.text + used, sizeof quoted.text - used, "%s%s",
                                 used > 1 ? ", " : "", syn_describe_value(&item).text);
    }
    if (used < SHOWN) {
        quoted.text[used] = ']';
    } else {
        (void)snprintf(quoted.text, sizeof quoted.text, "a list of length %u", list->count);
    }
    return quoted;
}

const syn_blob_functions syn_list_functions = {.check = check_list,
                                               .count = count_items,
                                               .decode = decode_list,
                                               .put = put_list,
                                               .describe = describe_list};

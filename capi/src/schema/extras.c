/* Members that the format does not know are kept, as sorted JSON. */
#include "base/text.h"
#include "schema/members.h"

/** Inside an unknown member, where no name is known. */
#define NO_LEVEL ((syn_level)0)

static int compare_members(const void *left, const void *right) {
    return strcmp((*(const cJSON *const *)left)->string, (*(const cJSON *const *)right)->string);
}

static void put_item(syn_schema_reader *reader, syn_json_writer *writer, const cJSON *item);

// NOLINTNEXTLINE(misc-no-recursion): no deeper than SYN_JSON_MAX_DEPTH
static void put_object(syn_schema_reader *reader, syn_json_writer *writer, const cJSON *object,
                       syn_level level) {
    SYN_ARRAY(const cJSON *) members = {0};
    for (const cJSON *member = object->child; member; member = member->next) {
        if (!syn_member_belongs(member->string, level)) {
            reader->scratch.failed |= !SYN_PUSH(members, member);
        }
    }
    syn_json_begin_object(writer, SYN_JSON_INLINE);
    if (members.items) {
        qsort(members.items, members.count, sizeof(const cJSON *), compare_members);
        for (uint32_t index = 0; index < members.count; index++) {
            const cJSON *member = members.items[index];
            put_item(reader, syn_json_member(writer, member->string), member);
        }
    }
    syn_json_end_object(writer);
    syn_free(members.items);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than SYN_JSON_MAX_DEPTH
static void put_item(syn_schema_reader *reader, syn_json_writer *writer, const cJSON *item) {
    if (cJSON_IsObject(item)) {
        put_object(reader, writer, item, NO_LEVEL);
    } else if (cJSON_IsArray(item)) {
        syn_json_begin_array(writer, SYN_JSON_INLINE);
        for (const cJSON *child = item->child; child; child = child->next) {
            put_item(reader, writer, child);
        }
        syn_json_end_array(writer);
    } else if (cJSON_IsString(item)) {
        syn_json_put_string(writer, syn_tree_text(item));
    } else if (cJSON_IsNumber(item)) {
        syn_json_put_raw(writer, syn_tree_text(item));
    } else if (cJSON_IsBool(item)) {
        syn_json_put_bool(writer, cJSON_IsTrue(item));
    } else {
        syn_json_put_raw(writer, syn_text_of("null"));
    }
}

syn_text syn_read_extras(syn_schema_reader *reader, const cJSON *object, syn_level level) {
    syn_check_members(reader, object, level);
    bool any = false;
    for (const cJSON *member = object->child; member; member = member->next) {
        any |= !syn_member_belongs(member->string, level);
    }
    if (!any) {
        return SYN_NO_EXTRAS;
    }
    syn_buffer buffer = {0};
    put_object(reader, &(syn_json_writer){.buffer = &buffer}, object, level);
    syn_text extras = syn_arena_copy(reader->kept, syn_buffer_text(&buffer));
    reader->scratch.failed |= buffer.failed;
    syn_buffer_free(&buffer);
    return extras;
}

#include "scene/definitions.h"

#include <inttypes.h>

#include "scene/scan.h"
#include "schema/literal.h"
#include "schema/members.h"

typedef struct reader {
    syn_json *json;
    syn_scene_definitions *definitions;
    syn_literal literal;
    SYN_ARRAY(syn_property) properties;
} reader;

static syn_text keep(reader *self, syn_text text) {
    return syn_scan_keep(self->json, &self->definitions->arena, text);
}

/* Gives the index of the scanner's member among `names`, or skips it and gives `count`. */
static uint32_t match_member(syn_json *json, syn_members *members) {
    uint32_t index = 0;
    while (index < members->count && strcmp(json->name.data, members->names[index]) != 0) {
        index++;
    }
    if (index == members->count) {
        syn_json_skip(json);
    }
    members->seen |= 1U << index;
    return index;
}

static void read_property(reader *self, const syn_members *entry) {
    enum { KEY, NAME, TYPE, DEFAULT_VALUE, RESERVED };
    static const char *const known[] = {"key", "name", "type", "defaultValue", "reserved"};
    syn_json *json = self->json;
    syn_members members = syn_scan_object(json, "a property", known, SYN_COUNT_OF(known), RESERVED);
    syn_property property = {0};
    bool reserved = false;
    uint32_t default_offset = 0;
    while (syn_json_more(json)) {
        uint32_t member = match_member(json, &members);
        if (member == KEY) {
            property.key = (uint32_t)syn_scan_unsigned(json, SYN_MAX_KEY);
        } else if (member == NAME) {
            property.name = keep(self, syn_scan_name(json));
        } else if (member == TYPE) {
            property.type = syn_scan_type_word(json);
        } else if (member == DEFAULT_VALUE) {
            default_offset = json->start;
            syn_literal_scan(&self->literal, json);
        } else if (member == RESERVED) {
            reserved = syn_scan_flag(json);
        }
    }
    /* Those of an interface have neither, and which the entry is may not be known yet. */
    bool is_of_interface =
        !syn_members_saw(&members, KEY) && !syn_members_saw(&members, DEFAULT_VALUE);
    if (reserved || (is_of_interface && !syn_members_saw(entry, 0)) ||
        !syn_scan_require(json, &members) || json->error.status != SYN_OK) {
        return;
    }
    syn_error error;
    syn_value *value = &property.default_value;
    if (syn_literal_to_value(&self->literal, property.type, value, &error) != SYN_OK) {
        syn_scan_refuse(json, default_offset, &error);
    } else if (syn_is_blob_type(property.type)) {
        value->as.text = keep(self, value->as.text);
    }
    if (self->properties.count == SYN_MAX_PROPERTIES) {
        syn_json_fail(json, members.start, "a type has at most %d properties", SYN_MAX_PROPERTIES);
    } else if (!SYN_PUSH(self->properties, property)) {
        syn_json_fail_memory(json);
    }
}

static int compare_keys(const void *left, const void *right) {
    return (int)((const syn_property *)left)->key - (int)((const syn_property *)right)->key;
}

static void settle_properties(reader *self, syn_type *type, uint32_t offset) {
    syn_arena *arena = &self->definitions->arena;
    uint32_t count = self->properties.count;
    syn_property *properties = syn_arena_allocate(arena, count, sizeof *properties);
    if (!properties || !syn_names_create(&type->property_names, arena, count)) {
        syn_json_fail_memory(self->json);
        return;
    }
    if (count > 0) {
        memcpy(properties, self->properties.items, count * sizeof *properties);
        qsort(properties, count, sizeof *properties, compare_keys);
    }
    for (uint32_t index = 0; index < count; index++) {
        const syn_property *property = &properties[index];
        if ((index > 0 && property[-1].key == property->key) ||
            syn_names_find(&type->property_names, property->name)) {
            syn_json_fail(self->json, offset,
                          "the key %u or the name %s is listed twice; give each property its own",
                          property->key, syn_quote(property->name).text);
            return;
        }
        syn_names_add(&type->property_names, property->name, property);
    }
    type->properties = properties;
    type->property_count = count;
}

static void add_type(reader *self, syn_type *type, uint32_t offset) {
    syn_scene_definitions *definitions = self->definitions;
    settle_properties(self, type, offset);
    if (syn_table_find(&definitions->indexes, 0, type->type_id)) {
        syn_json_fail(self->json, offset, "typeId %" PRIu64 " is listed twice; keep one",
                      type->type_id);
    } else if (definitions->types.count == SYN_MAX_TYPES) {
        syn_json_fail(self->json, offset, "a scene defines at most %d types", SYN_MAX_TYPES);
    } else if (!syn_table_put(&definitions->indexes, 0, type->type_id, definitions->types.count) ||
               !SYN_PUSH(definitions->types, *type)) {
        syn_json_fail_memory(self->json);
    }
}

static void read_entry(reader *self) {
    enum { TYPE_ID, NAME, PROPERTIES, REPLICATE, RESERVED, ID, INTERFACE };
    static const char *const known[] = {"typeId",   "name", "properties", "replicate",
                                        "reserved", "id",   "interface"};
    syn_json *json = self->json;
    syn_members members = syn_scan_object(json, "a type", known, SYN_COUNT_OF(known), REPLICATE);
    syn_type type = {.replicate = true};
    bool reserved = false;
    bool has_access = false;
    self->properties.count = 0;
    while (syn_json_more(json)) {
        has_access |= syn_may_mean_access(json->name);
        uint32_t member = match_member(json, &members);
        if (member == TYPE_ID) {
            type.type_id = syn_scan_unsigned(json, SYN_MAX_TYPE_ID);
        } else if (member == NAME) {
            type.name = keep(self, syn_scan_name(json));
        } else if (member == PROPERTIES) {
            syn_scan_kind(json, SYN_JSON_ARRAY, "an array of properties");
            while (syn_json_more(json)) {
                read_property(self, &members);
            }
        } else if (member == REPLICATE) {
            type.replicate = syn_scan_flag(json);
        } else if (member == RESERVED) {
            reserved = syn_scan_flag(json);
        } else if (member == ID) {
            type.id = keep(self, syn_scan_name(json));
        } else if (member == INTERFACE) {
            syn_json_skip(json);
        }
    }
    bool is_interface = syn_members_saw(&members, INTERFACE) && !syn_members_saw(&members, TYPE_ID);
    if (!reserved && !is_interface && syn_scan_require(json, &members) &&
        json->error.status == SYN_OK) {
        add_type(self, &type, members.start);
        if (has_access && !SYN_PUSH(self->definitions->with_access, type.type_id)) {
            syn_json_fail_memory(json);
        }
    }
}

static void index_names(syn_json *json, syn_scene_definitions *definitions, uint32_t offset) {
    if (!syn_names_create(&definitions->names, &definitions->arena, definitions->types.count)) {
        syn_json_fail_memory(json);
    }
    for (uint32_t index = 0; index < definitions->types.count && !json->error.status; index++) {
        const syn_type *type = &definitions->types.items[index];
        if (syn_names_find(&definitions->names, type->name)) {
            syn_json_fail(json, offset, "%s is listed twice; keep one", syn_quote(type->name).text);
        } else {
            syn_names_add(&definitions->names, type->name, type);
        }
    }
}

void syn_scene_read_definitions(syn_json *json, syn_scene_definitions *definitions) {
    reader self = {.json = json, .definitions = definitions};
    uint32_t start = json->start;
    syn_scan_kind(json, SYN_JSON_ARRAY, "an array of types");
    while (syn_json_more(json)) {
        read_entry(&self);
    }
    index_names(json, definitions, start);
    syn_buffer_free(&self.literal.bytes);
    syn_free(self.properties.items);
}

void syn_scene_definitions_free(syn_scene_definitions *definitions) {
    syn_free(definitions->types.items);
    syn_free(definitions->with_access.items);
    syn_table_free(&definitions->indexes);
    syn_arena_free(&definitions->arena);
}

const syn_type *syn_scene_definition(const syn_scene_definitions *definitions,
                                     syn_type_id type_id) {
    const uint64_t *index = syn_table_find(&definitions->indexes, 0, type_id);
    return index ? &definitions->types.items[*index] : NULL;
}

static bool has_key(const syn_type *type, uint32_t key) {
    return type && syn_schema_property(type, key);
}

bool syn_scene_defines_more(const syn_scene_definitions *definitions, const syn_engine *first,
                            const syn_engine *second) {
    for (uint32_t index = 0; index < definitions->types.count; index++) {
        const syn_type *defined = &definitions->types.items[index];
        const syn_type *one = syn_schema_type(first, defined->type_id);
        const syn_type *other = syn_schema_type(second, defined->type_id);
        if (!one && !other) {
            return true;
        }
        for (uint32_t place = 0; place < defined->property_count; place++) {
            uint32_t key = defined->properties[place].key;
            if (!has_key(one, key) && !has_key(other, key)) {
                return true;
            }
        }
    }
    return false;
}

bool syn_scene_loses_access(const syn_scene_definitions *definitions, const syn_engine *engine) {
    for (uint32_t index = 0; index < definitions->with_access.count; index++) {
        const syn_type *type = syn_schema_type(engine, definitions->with_access.items[index]);
        if (!type || !type->declared) {
            return true;
        }
    }
    return false;
}

/* Putting a type's properties and stubs in order, and finding them again. */
#include "base/text.h"
#include "schema/schema.h"

static int compare_keys(const void *left, const void *right) {
    uint32_t left_key = *(const uint32_t *)left;
    uint32_t right_key = *(const uint32_t *)right;
    return (left_key > right_key) - (left_key < right_key);
}

static int compare_properties(const void *left, const void *right) {
    return compare_keys(&((const syn_property *)left)->key, &((const syn_property *)right)->key);
}

void syn_type_set_properties(syn_type *type, syn_property *properties, uint32_t count,
                             syn_arena *arena) {
    qsort(properties, count, sizeof *properties, compare_properties);
    type->properties = properties;
    type->property_count = count;
    uint32_t name_count = count;
    for (uint32_t index = 0; index < count; index++) {
        name_count += properties[index].former_names.count;
    }
    if (!syn_names_create(&type->property_names, arena, name_count)) {
        return;
    }
    for (uint32_t index = 0; index < count; index++) {
        syn_names_add(&type->property_names, properties[index].name, &properties[index]);
    }
    for (uint32_t index = 0; index < count; index++) {
        syn_add_former_names(&type->property_names, properties[index].former_names,
                             &properties[index]);
    }
}

void syn_type_set_reserved_keys(syn_type *type, uint32_t *keys, uint32_t count) {
    qsort(keys, count, sizeof *keys, compare_keys);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (kept == 0 || keys[kept - 1] != keys[index]) {
            keys[kept++] = keys[index];
        }
    }
    type->reserved_keys = keys;
    type->reserved_key_count = kept;
}

bool syn_has_former_name(syn_former_names names, syn_text name) {
    for (uint32_t index = 0; index < names.count; index++) {
        if (syn_text_equal(names.items[index], name)) {
            return true;
        }
    }
    return false;
}

bool syn_yields_name(const syn_type *holder, syn_text name) {
    return holder->built_in && !holder->is_interface && holder->type_id >= SYN_FIRST_KEPT_TYPE_ID &&
           !syn_text_equal(holder->id, name);
}

void syn_add_former_names(syn_names *names, syn_former_names former, const void *item) {
    for (uint32_t index = 0; index < former.count; index++) {
        if (!syn_names_find(names, former.items[index])) {
            syn_names_add(names, former.items[index], item);
        }
    }
}

const syn_property *syn_schema_search_property(const syn_type *type, uint32_t key) {
    uint32_t low = 0;
    /* Keys are distinct, so none comes later than its own value. */
    uint32_t high = key < type->property_count ? key + 1 : type->property_count;
    if (high > 1 && type->properties[high - 2].key == key) {
        return &type->properties[high - 2]; /* The keys count from 1. */
    }
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (type->properties[middle].key == key) {
            return &type->properties[middle];
        }
        if (type->properties[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

bool syn_schema_matches(const syn_type *type, const syn_type *wanted) {
    for (uint32_t index = 0; index < type->interface_count; index++) {
        if (type->interfaces[index] == wanted) {
            return true;
        }
    }
    return type == wanted;
}

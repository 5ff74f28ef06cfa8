/* A scene as canonical JSON. */
#include "scene/data.h"
#include "schema/literal.h"
#include "schema/validate.h"
#include "world/edit.h"

static void put_word(syn_json_writer *writer, const char *name, const char *word) {
    syn_json_put_string(syn_json_member(writer, name), syn_text_of(word));
}

static void put_name(syn_json_writer *writer, const char *name, syn_text text) {
    if (text.length > 0) {
        syn_json_put_string(syn_json_member(writer, name), text);
    }
}

static void put_type(syn_json_writer *writer, const syn_type *type) {
    syn_json_begin_object(writer, SYN_JSON_INLINE);
    syn_json_put_int(syn_json_member(writer, "typeId"), (int64_t)type->type_id);
    put_name(writer, "name", type->name);
    syn_json_begin_object(syn_json_member(writer, "keys"), SYN_JSON_INLINE);
    for (uint32_t index = 0; index < type->property_count; index++) {
        const syn_property *property = &type->properties[index];
        if (property->name.length > 0) {
            syn_json_put_int(syn_json_member(writer, property->name.data), property->key);
        }
    }
    syn_json_end_object(writer);
    syn_json_end_object(writer);
}

/* The names as they were when the scene was saved, by which a reader tells a schema that has been
 * renamed since from a slip in editing. */
static void put_types(syn_json_writer *writer, const syn_world *world, const syn_scene *scene) {
    bool used[SYN_MAX_TYPES] = {0};
    for (uint32_t index = 0; index < scene->components.count; index++) {
        used[syn_find_pool(world, scene->components.items[index].type_id)->index] = true;
    }
    syn_json_begin_array(syn_json_member(writer, "types"), SYN_JSON_BLOCK);
    for (uint32_t index = 0; index < world->engine->component_type_count; index++) {
        const syn_type *type = &world->engine->types[index];
        if (used[syn_find_pool(world, type->type_id)->index]) {
            put_type(writer, type);
        }
    }
    syn_json_end_array(writer);
}

static void put_value(syn_json_writer *writer, const syn_type *type, const syn_scene_value *value) {
    const syn_property *property = type ? syn_schema_property(type, value->key) : NULL;
    syn_json_begin_object(writer, SYN_JSON_INLINE);
    syn_json_put_int(syn_json_member(writer, "key"), value->key);
    if (value->disputed) {
        syn_json_put_bool(syn_json_member(writer, "disputed"), true);
    } else if (property) {
        put_name(writer, "name", property->name);
    }
    if (syn_is_opaque_type(value->value.type)) {
        syn_json_put_int(syn_json_member(writer, "type"), value->value.type);
    } else {
        put_word(writer, "type", syn_type_word(value->value.type));
    }
    syn_json_put_value(syn_json_member(writer, "value"), &value->value);
    syn_json_end_object(writer);
}

static void put_component(syn_json_writer *writer, const syn_world *world, const syn_scene *scene,
                          const syn_scene_component *component) {
    const syn_type *type = syn_find_pool(world, component->type_id)->type;
    syn_json_begin_object(writer, SYN_JSON_BLOCK);
    syn_json_put_int(syn_json_member(writer, "typeId"), (int64_t)component->type_id);
    if (type) {
        put_name(writer, "type", type->name);
    }
    put_name(writer, "name", component->name);
    if (component->id != syn_derived_component_id(component->name)) {
        syn_json_put_int(syn_json_member(writer, "id"), (int64_t)component->id);
    }
    syn_json_put_int(syn_json_member(writer, "number"), component->number);
    if (component->stored) {
        syn_json_put_bool(syn_json_member(writer, "stored"), true);
    }
    syn_json_begin_array(syn_json_member(writer, "properties"), SYN_JSON_BLOCK);
    for (uint32_t index = 0; index < component->value_count; index++) {
        put_value(writer, type, &scene->values.items[component->first_value + index]);
    }
    syn_json_end_array(writer);
    syn_json_end_object(writer);
}

static void put_entity(syn_json_writer *writer, const syn_world *world, const syn_scene *scene,
                       const syn_scene_entity *entity) {
    syn_json_begin_object(writer, SYN_JSON_BLOCK);
    put_word(writer, "id", syn_id_format(entity->id).text);
    syn_json_put_string(syn_json_member(writer, "name"), entity->name);
    if (entity->has_parent && syn_id_is_none(entity->parent_id)) {
        syn_json_put_raw(syn_json_member(writer, "parent"), syn_text_of("null"));
    } else if (entity->has_parent) {
        put_word(writer, "parent", syn_id_format(entity->parent_id).text);
    }
    if (entity->lifetime != SYN_LIFETIME_PERSISTENT) {
        put_word(writer, "lifetime", syn_lifetime_word(entity->lifetime));
    }
    syn_json_begin_array(syn_json_member(writer, "components"), SYN_JSON_BLOCK);
    for (uint32_t index = 0; index < entity->component_count; index++) {
        put_component(writer, world, scene,
                      &scene->components.items[entity->first_component + index]);
    }
    syn_json_end_array(writer);
    syn_json_end_object(writer);
}

static int compare_entities(const void *left_entity, const void *right_entity) {
    syn_id left = ((const syn_scene_entity *)left_entity)->id;
    syn_id right = ((const syn_scene_entity *)right_entity)->id;
    if (left.high != right.high) {
        return left.high < right.high ? -1 : 1;
    }
    return (left.low > right.low) - (left.low < right.low);
}

/* One world makes its ids in order, so they often need no sorting. */
static void sort_entities(syn_scene_entity *entities, uint32_t count) {
    for (uint32_t index = 1; index < count; index++) {
        if (compare_entities(&entities[index - 1], &entities[index]) > 0) {
            qsort(entities, count, sizeof *entities, compare_entities);
            return;
        }
    }
}

syn_status syn_scene_write(syn_world *world, syn_scene *scene, syn_buffer *text) {
    sort_entities(scene->entities.items, scene->entities.count);
    syn_buffer_clear(text);
    syn_json_writer writer = {.buffer = text};
    syn_json_begin_object(&writer, SYN_JSON_BLOCK);
    put_word(&writer, "format", SYN_SCENE_FORMAT);
    syn_json_put_int(syn_json_member(&writer, "version"), SYN_SCENE_VERSION);
    put_types(&writer, world, scene);
    syn_json_begin_array(syn_json_member(&writer, "entities"), SYN_JSON_BLOCK);
    for (uint32_t index = 0;
         index < scene->entities.count && !text->failed && text->length <= SYN_MAX_SCENE_BYTES;
         index++) {
        put_entity(&writer, world, scene, &scene->entities.items[index]);
    }
    syn_json_end_array(&writer);
    syn_json_end_object(&writer);
    syn_buffer_append_byte(text, '\n');
    if (text->length > SYN_MAX_SCENE_BYTES) {
        return syn_fail(world, SYN_ERR_LIMIT,
                        "the scene would be over the limit of %d bytes; save it as subtrees",
                        SYN_MAX_SCENE_BYTES);
    }
    return text->failed ? syn_fail_memory(world) : SYN_OK;
}

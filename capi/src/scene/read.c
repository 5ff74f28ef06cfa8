/* A scene's text, read into arrays and checked in full before anything is loaded. */
#include <inttypes.h>

#include "scene/data.h"
#include "scene/names.h"
#include "scene/scan.h"
#include "schema/literal.h"
#include "schema/validate.h"
#include "world/edit.h"

/* Its known and extra columns. */
enum { MOST_VALUES = 2 * SYN_MAX_PROPERTIES };

/* Where a value was written, and its name, kept until its component's typeId is sure to be read. */
typedef struct label {
    uint32_t offset;
    uint32_t name_start;
    uint32_t name_length;
} label;

typedef struct reader {
    syn_world *world;
    syn_scene *scene;
    syn_json json;
    syn_literal literal;
    syn_table names;
    SYN_ARRAY(label) labels;
    syn_buffer label_names;
} reader;

static bool is_sound(const reader *self) {
    return self->json.error.status == SYN_OK;
}

static void need_memory(reader *self, bool allocated) {
    if (!allocated) {
        syn_json_fail_memory(&self->json);
    }
}

static syn_text keep(reader *self, syn_text text) {
    text = syn_arena_copy(&self->scene->texts, text);
    need_memory(self, !self->scene->texts.failed);
    return text;
}

/* Fails at something that the scanner has left, and adds the steps to it to the path. */
static void fail_behind(reader *self, uint32_t offset, const char *list, uint32_t index,
                        const char *member, const syn_error *error) {
    need_memory(self, error->status != SYN_ERR_MEMORY);
    if (is_sound(self)) {
        syn_json_fail(&self->json, offset, "%s", error->text);
        if (list) {
            syn_json_path_add_name(&self->json.error_path, syn_text_of(list));
            syn_json_path_add_index(&self->json.error_path, index);
        }
        if (member) {
            syn_json_path_add_name(&self->json.error_path, syn_text_of(member));
        }
    }
}

static label read_label(reader *self) {
    syn_text name = syn_scan_name(&self->json);
    label result = {self->json.start, self->label_names.length, name.length};
    syn_buffer_append(&self->label_names, name.data, name.length);
    need_memory(self, !self->label_names.failed);
    return result;
}

static syn_text label_name(const reader *self, label written) {
    return (syn_text){(const char *)self->label_names.data + written.name_start,
                      written.name_length};
}

/* A type that has a name here goes by that alone, so that a value has one spelling. */
static syn_value_type read_type_number(syn_json *json) {
    syn_value_type type = (syn_value_type)syn_scan_unsigned(json, SYN_MAX_VALUE_TYPE);
    if (!syn_is_opaque_type(type)) {
        syn_json_fail(json, json->start,
                      "only the types of later versions, from %d on, go by number; write the name "
                      "of a type, such as \"float\"",
                      SYN_FIRST_OPAQUE_TYPE);
    }
    return type;
}

static syn_value_type read_value_type(syn_json *json) {
    if (json->token == SYN_JSON_NUMBER) {
        return read_type_number(json);
    }
    syn_value_type type = SYN_VALUE_NONE;
    syn_error error;
    if (syn_scan_kind(json, SYN_JSON_STRING, "the name of a type, such as \"float\"") &&
        syn_type_from_word(json->text, &type, &error) != SYN_OK) {
        syn_json_fail(json, json->start, "%s", error.text);
    }
    return type;
}

static bool read_flag(syn_json *json) {
    return json->token != SYN_JSON_FALSE && syn_scan_kind(json, SYN_JSON_TRUE, "true or false");
}

static void read_value(reader *self) {
    enum { KEY, TYPE, VALUE, NAME, DISPUTED };
    static const char *const known[] = {"key", "type", "value", "name", "disputed"};
    syn_json *json = &self->json;
    syn_members members = syn_scan_object(json, "a property", known, SYN_COUNT_OF(known), 3);
    syn_scene_value value = {0};
    syn_value_type type = SYN_VALUE_NONE;
    label written = {0};
    uint32_t value_offset = 0;
    while (syn_scan_member(json, &members)) {
        if (members.current == KEY) {
            value.key = (uint32_t)syn_scan_unsigned(json, UINT16_MAX);
        } else if (members.current == TYPE) {
            type = read_value_type(json);
        } else if (members.current == VALUE) {
            value_offset = json->start;
            syn_literal_scan(&self->literal, json);
        } else if (members.current == NAME) {
            written = read_label(self);
        } else {
            value.disputed = read_flag(json);
        }
    }
    syn_error error;
    if (is_sound(self) &&
        syn_literal_to_value(&self->literal, type, &value.value, &error) != SYN_OK) {
        fail_behind(self, value_offset, NULL, 0, "value", &error);
    }
    if (is_sound(self) && syn_is_blob_type(type)) {
        value.value.as.text = keep(self, value.value.as.text);
    }
    written.offset = members.start;
    need_memory(self, SYN_PUSH(self->scene->values, value) && SYN_PUSH(self->labels, written));
}

static void read_values(reader *self) {
    syn_scan_kind(&self->json, SYN_JSON_ARRAY, "an array of properties");
    while (syn_json_more(&self->json)) {
        if (self->labels.count == MOST_VALUES) {
            syn_json_fail(&self->json, self->json.start, "a component holds at most %d values",
                          MOST_VALUES);
        }
        read_value(self);
    }
}

static bool repeats_earlier(const syn_scene_value *values, uint32_t last) {
    for (uint32_t index = 0; index < last; index++) {
        if (values[index].key == values[last].key &&
            values[index].value.type == values[last].value.type) {
            return true;
        }
    }
    return false;
}

static syn_status check_value_type(const syn_pool *pool, const syn_scene_value *value,
                                   syn_error *error) {
    const syn_column *column = pool ? syn_pool_known_column(pool, value->key) : NULL;
    if (!column || column->type == value->value.type || column->shadowed || value->disputed) {
        return SYN_OK;
    }
    return syn_error_set(error, SYN_ERR_SCENE,
                         "%s is of type %s in the schema, but %s here; a key never changes its "
                         "type, so correct the scene or load the schema that it was saved with",
                         syn_describe_column(pool, column).text, syn_type_word(column->type),
                         syn_describe_value_type(value->value.type).text);
}

static void check_values(reader *self, const syn_scene_component *component) {
    const syn_pool *pool = syn_find_pool(self->world, component->type_id);
    bool ascending = true;
    for (uint32_t index = 0; index < component->value_count && is_sound(self); index++) {
        const syn_scene_value *values = self->scene->values.items + component->first_value;
        label written = self->labels.items[index];
        syn_error error;
        syn_status status = SYN_OK;
        if (written.name_length > 0) {
            status =
                syn_scene_check_key_name(&self->names, pool ? pool->type : NULL, component->type_id,
                                         values[index].key, label_name(self, written), &error);
        }
        ascending &= index == 0 || values[index - 1].key < values[index].key;
        if (status == SYN_OK && !ascending && repeats_earlier(values, index)) {
            status = syn_error_set(&error, SYN_ERR_SCENE, "key %u is listed twice; keep one",
                                   values[index].key);
        }
        if (status != SYN_OK || check_value_type(pool, &values[index], &error) != SYN_OK) {
            fail_behind(self, written.offset, "properties", index, NULL, &error);
        }
    }
}

static void check_unique(reader *self, const syn_scene_entity *entity,
                         const syn_scene_component *component, uint32_t offset) {
    const syn_scene *scene = self->scene;
    for (uint32_t index = entity->first_component; index < scene->components.count; index++) {
        const syn_scene_component *earlier = &scene->components.items[index];
        if (earlier->type_id == component->type_id && earlier->id == component->id) {
            syn_json_fail(&self->json, offset,
                          "the entity has this component of typeId %" PRIu64
                          " twice; remove one, or give it another \"id\"",
                          component->type_id);
        }
    }
    if (scene->components.count - entity->first_component > SYN_MAX_NUMBER) {
        syn_json_fail(&self->json, offset, "an entity holds at most %u components",
                      SYN_MAX_NUMBER + 1);
    }
}

static void read_component(reader *self, const syn_scene_entity *entity) {
    enum { TYPE_ID, TYPE, NAME, ID, NUMBER, STORED, PROPERTIES };
    static const char *const known[] = {"typeId", "type",   "name",      "id",
                                        "number", "stored", "properties"};
    syn_json *json = &self->json;
    syn_members members = syn_scan_object(json, "a component", known, SYN_COUNT_OF(known), 1);
    syn_scene_component component = {
        .name = {"", 0}, .number = SYN_NEXT_NUMBER, .first_value = self->scene->values.count};
    label type_name = {0};
    self->labels.count = 0;
    syn_buffer_clear(&self->label_names);
    while (syn_scan_member(json, &members)) {
        if (members.current == TYPE_ID) {
            component.type_id = syn_scan_unsigned(json, SYN_MAX_TYPE_ID);
        } else if (members.current == TYPE) {
            type_name = read_label(self);
        } else if (members.current == NAME) {
            component.name = keep(self, syn_scan_name(json));
        } else if (members.current == ID) {
            component.id = syn_scan_unsigned(json, SYN_MAX_COMPONENT_ID);
        } else if (members.current == NUMBER) {
            component.number = (uint32_t)syn_scan_unsigned(json, SYN_MAX_NUMBER);
        } else if (members.current == STORED) {
            component.stored = read_flag(json);
        } else {
            read_values(self);
        }
    }
    component.value_count = self->labels.count;
    if (!syn_members_saw(&members, ID)) {
        component.id = syn_derived_component_id(component.name);
    }
    syn_error error;
    if (is_sound(self) && type_name.name_length > 0 &&
        syn_scene_check_type_name(&self->names, self->world->engine, component.type_id,
                                  label_name(self, type_name), &error) != SYN_OK) {
        fail_behind(self, type_name.offset, NULL, 0, "type", &error);
    }
    check_values(self, &component);
    check_unique(self, entity, &component, members.start);
    need_memory(self, SYN_PUSH(self->scene->components, component));
}

static syn_lifetime read_lifetime(syn_json *json) {
    for (syn_lifetime lifetime = SYN_LIFETIME_PERSISTENT; lifetime <= SYN_LIFETIME_LOCAL;
         lifetime++) {
        if (json->token == SYN_JSON_STRING &&
            syn_text_equal(json->text, syn_text_of(syn_lifetime_word(lifetime)))) {
            return lifetime;
        }
    }
    syn_json_fail(json, json->start,
                  "this is not a lifetime; write \"persistent\", \"session\" or \"local\"");
    return SYN_LIFETIME_PERSISTENT;
}

static syn_id read_own_id(reader *self) {
    syn_scene *scene = self->scene;
    syn_id id = syn_scan_id(&self->json);
    uint32_t earlier = syn_scene_find(scene, id);
    if (earlier != SYN_NOT_IN_SCENE) {
        syn_json_fail(&self->json, self->json.start,
                      "entities[%u] has the id %s too; give each entity its own", earlier,
                      syn_id_format(id).text);
    }
    need_memory(self, syn_table_put(&scene->indexes, id.high, id.low, scene->entities.count));
    return id;
}

static void read_entity(reader *self) {
    enum { ID, NAME, PARENT, LIFETIME, COMPONENTS };
    static const char *const known[] = {"id", "name", "parent", "lifetime", "components"};
    syn_json *json = &self->json;
    syn_members members = syn_scan_object(json, "an entity", known, SYN_COUNT_OF(known), 1);
    syn_scene_entity entity = {.name = {"", 0}, .first_component = self->scene->components.count};
    while (syn_scan_member(json, &members)) {
        if (members.current == ID) {
            entity.id = read_own_id(self);
        } else if (members.current == NAME) {
            entity.name = keep(self, syn_scan_name(json));
        } else if (members.current == PARENT) {
            entity.offset = json->start;
            entity.parent_id = json->token == SYN_JSON_NULL ? (syn_id){0} : syn_scan_id(json);
        } else if (members.current == LIFETIME) {
            entity.lifetime = read_lifetime(json);
        } else {
            syn_scan_kind(json, SYN_JSON_ARRAY, "an array of components");
            while (syn_json_more(json)) {
                read_component(self, &entity);
            }
        }
    }
    entity.component_count = self->scene->components.count - entity.first_component;
    entity.has_name = syn_members_saw(&members, NAME);
    entity.has_parent = syn_members_saw(&members, PARENT);
    need_memory(self, SYN_PUSH(self->scene->entities, entity));
}

/* A newer scene may differ in any other way, so its version is looked for first, wherever it is. */
static void read_heading(reader *self) {
    syn_json *json = &self->json;
    int64_t version = 0;
    uint32_t version_offset = 0;
    if (syn_scan_find(json, "version") && json->token == SYN_JSON_NUMBER) {
        version_offset = json->start;
        version = (int64_t)syn_scan_unsigned(json, INT64_MAX);
    }
    if (version > SYN_SCENE_VERSION) {
        syn_json_fail(json, version_offset,
                      "the scene is of version %" PRId64 ", which is newer than the version %d "
                      "that Syntity " SYN_VERSION " reads; update Syntity",
                      version, SYN_SCENE_VERSION);
    }
    if (!syn_scan_find(json, "format") || json->token != SYN_JSON_STRING ||
        strcmp(json->text.data, SYN_SCENE_FORMAT) != 0) {
        syn_json_rewind(json);
        syn_json_fail(json, 0,
                      "this is not a scene, which is an object with \"format\": \"" SYN_SCENE_FORMAT
                      "\"");
    }
    if (version != SYN_SCENE_VERSION) {
        syn_json_rewind(json);
        syn_json_fail(json, version_offset, "the scene has no valid version; write \"version\": %d",
                      SYN_SCENE_VERSION);
    }
    if (syn_scan_find(json, "types")) {
        syn_scene_read_names(self->world, json, &self->names);
    }
}

static void read_body(reader *self) {
    enum { ENTITIES };
    static const char *const known[] = {"entities", "format", "version", "types"};
    syn_json *json = &self->json;
    syn_json_rewind(json);
    syn_json_next(json);
    syn_members members = syn_scan_object(json, "a scene", known, SYN_COUNT_OF(known), 1);
    while (syn_scan_member(json, &members)) {
        if (members.current != ENTITIES) {
            syn_json_skip(json);
        } else if (syn_scan_kind(json, SYN_JSON_ARRAY, "an array of entities")) {
            while (syn_json_more(json)) {
                read_entity(self);
            }
        }
    }
    syn_json_next(json);
}

static void refuse_parent(reader *self, uint32_t index, const char *fault) {
    const syn_scene_entity *entity = &self->scene->entities.items[index];
    syn_error error;
    syn_error_set(&error, SYN_ERR_SCENE, "the parent %s %s", syn_id_format(entity->parent_id).text,
                  fault);
    fail_behind(self, entity->offset, "entities", index, "parent", &error);
}

static void link_parents(reader *self, bool is_prefab) {
    syn_scene *scene = self->scene;
    for (uint32_t index = 0; index < scene->entities.count && is_sound(self); index++) {
        syn_scene_entity *entity = &scene->entities.items[index];
        entity->parent = syn_scene_find(scene, entity->parent_id);
        if (entity->parent != SYN_NOT_IN_SCENE) {
            if (scene->entities.items[entity->parent].lifetime == SYN_LIFETIME_LOCAL &&
                entity->lifetime != SYN_LIFETIME_LOCAL) {
                refuse_parent(self, index, "is local, so its children must be local too");
            }
        } else if (!syn_id_is_none(entity->parent_id) &&
                   (is_prefab || !syn_entities_find(&self->world->entities, entity->parent_id))) {
            refuse_parent(self, index,
                          is_prefab
                              ? "is not in the prefab; add it, or write null"
                              : "is in neither the scene nor the world; add it, or write null");
        }
    }
}

/* Climbs from each entity to the first that is placed, and places that path from the top down. */
static void order_entities(reader *self, uint8_t *states) {
    enum { WAITING, CLIMBED, PLACED };
    const syn_scene_entity *entities = self->scene->entities.items;
    uint32_t placed = 0;
    for (uint32_t start = 0; start < self->scene->entities.count; start++) {
        uint32_t index = start;
        for (; index != SYN_NOT_IN_SCENE && states[index] == WAITING;
             index = entities[index].parent) {
            states[index] = CLIMBED;
            placed++;
        }
        if (index != SYN_NOT_IN_SCENE && states[index] == CLIMBED) {
            refuse_parent(self, index, "makes a cycle; give one of its entities another parent");
            return;
        }
        uint32_t position = placed;
        for (uint32_t step = start; step != index; step = entities[step].parent) {
            states[step] = PLACED;
            self->scene->order[--position] = step;
        }
    }
}

static void read_hierarchy(reader *self, bool is_prefab) {
    syn_scene *scene = self->scene;
    link_parents(self, is_prefab);
    if (!is_sound(self) || scene->entities.count == 0) {
        return;
    }
    uint8_t *states = syn_calloc(scene->entities.count, 1);
    scene->order = syn_calloc(scene->entities.count, sizeof *scene->order);
    if (states && scene->order) {
        order_entities(self, states);
    } else {
        syn_json_fail_memory(&self->json);
    }
    syn_free(states);
}

static syn_status report(syn_world *world, const syn_json *json) {
    if (json->error.status == SYN_OK) {
        return SYN_OK;
    }
    if (json->error.status == SYN_ERR_MEMORY) {
        return syn_fail_memory(world);
    }
    syn_json_place place = {0};
    syn_json_locate(json->source, json->error_offset, &place);
    const char *path = json->error_path.text;
    return syn_fail(world, SYN_ERR_SCENE, "line %u, column %u of the scene: %s%s%s%s", place.line,
                    place.column, json->error.text, *path ? " (at " : "", path, *path ? ")" : "");
}

syn_status syn_scene_read(syn_world *world, const uint8_t *bytes, uint32_t byte_count,
                          bool is_prefab, syn_scene *scene) {
    reader self = {.world = world, .scene = scene, .names.seed = world->entities.seed};
    scene->indexes.seed = world->entities.seed;
    syn_json_open(&self.json, bytes, byte_count, SYN_MAX_SCENE_BYTES);
    read_heading(&self);
    read_body(&self);
    read_hierarchy(&self, is_prefab);
    syn_status status = report(world, &self.json);
    syn_json_close(&self.json);
    syn_buffer_free(&self.literal.bytes);
    syn_buffer_free(&self.label_names);
    syn_table_free(&self.names);
    syn_free(self.labels.items);
    return status;
}

/* Reads an entity's components. Version 1 lists them, with every value by its key. Version 2 has
 * them under the names of their types, and goes by key only for what has no name. */
#include <inttypes.h>

#include "scene/names.h"
#include "scene/reader.h"
#include "schema/merge.h"
#include "schema/validate.h"
#include "world/edit.h"

/* Its known and extra columns. */
enum { MOST_VALUES = 2 * SYN_MAX_PROPERTIES };

typedef syn_scene_reader reader;
typedef syn_scene_label label;

static bool is_sound(const reader *self) {
    return self->input.json.error.status == SYN_OK;
}

static void need_memory(reader *self, bool allocated) {
    if (!allocated) {
        syn_json_fail_memory(&self->input.json);
    }
}

static syn_text keep(reader *self, syn_text text) {
    return syn_scan_keep(&self->input.json, &self->scene->texts, text);
}

/* Fails at something that the scanner has left, and adds the steps to it to the path. */
static void fail_behind(reader *self, uint32_t offset, const char *list, uint32_t index,
                        const char *member, const syn_error *error) {
    need_memory(self, error->status != SYN_ERR_MEMORY);
    if (is_sound(self)) {
        syn_json_fail(&self->input.json, offset, "%s", error->text);
        if (list) {
            syn_json_path_add_name(&self->input.json.error_path, syn_text_of(list));
            syn_json_path_add_index(&self->input.json.error_path, index);
        }
        if (member) {
            syn_json_path_add_name(&self->input.json.error_path, syn_text_of(member));
        }
    }
}

/* Values by key. */

static label read_label(reader *self) {
    syn_text name = syn_scan_name(&self->input.json);
    label result = {self->input.json.start, syn_short_length(&self->label_names), name.length};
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

static void read_value(reader *self) {
    enum { KEY, TYPE, VALUE, NAME, DISPUTED };
    static const char *const known[] = {"key", "type", "value", "name", "disputed"};
    syn_json *json = &self->input.json;
    syn_members members = syn_scan_object(json, "a property", known, SYN_COUNT_OF(known), 3);
    syn_scene_value value = {0};
    syn_value_type type = SYN_VALUE_NONE;
    label written = {0};
    uint32_t value_offset = 0;
    while (syn_scan_member(json, &members)) {
        if (members.current == KEY) {
            value.key = (uint32_t)syn_scan_unsigned(json, UINT16_MAX);
        } else if (members.current == TYPE) {
            type =
                json->token == SYN_JSON_NUMBER ? read_type_number(json) : syn_scan_type_word(json);
        } else if (members.current == VALUE) {
            value_offset = json->start;
            syn_literal_scan(&self->literal, json);
        } else if (members.current == NAME) {
            written = read_label(self);
        } else {
            value.disputed = syn_scan_flag(json);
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
    syn_scan_kind(&self->input.json, SYN_JSON_ARRAY, "an array of properties");
    while (syn_json_more(&self->input.json)) {
        if (self->labels.count >= MOST_VALUES) {
            syn_json_fail(&self->input.json, self->input.json.start,
                          "a component holds at most %d values", MOST_VALUES);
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
                         "%s is of type %s in the schema, but %s here; key %u cannot change its "
                         "type, so correct the scene or load the schema that it was saved with",
                         syn_describe_column(pool, column).text, syn_type_word(column->type),
                         syn_describe_value_type(value->value.type).text, value->key);
}

static void check_values(reader *self, const syn_scene_component *component) {
    const syn_pool *pool = syn_find_pool(self->world, component->type_id);
    bool ascending = true;
    for (uint32_t index = 0; index < component->value_count && is_sound(self); index++) {
        const syn_scene_value *values = self->scene->values.items + component->first_value;
        label written = self->labels.items[index];
        syn_error error;
        syn_status status = SYN_OK;
        if (written.name_length > 0 && self->version == 1) {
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
            fail_behind(self, written.offset, self->version == 1 ? "properties" : NULL, index, NULL,
                        &error);
        }
    }
}

static void check_unique(reader *self, const syn_scene_entity *entity,
                         const syn_scene_component *component) {
    const syn_scene *scene = self->scene;
    uint32_t offset = component->offset;
    for (uint32_t index = entity->first_component; index < scene->components.count; index++) {
        const syn_scene_component *earlier = &scene->components.items[index];
        if (earlier->type_id == component->type_id && earlier->id == component->id) {
            syn_json_fail(&self->input.json, offset,
                          "the entity has this component of typeId %" PRIu64
                          " twice; remove one, or give it another %s",
                          component->type_id,
                          self->version == 1 ? "\"id\"" : "\"$name\" or \"$id\"");
        }
    }
    if (scene->components.count - entity->first_component > SYN_MAX_NUMBER) {
        syn_json_fail(&self->input.json, offset, "an entity holds at most %u components",
                      SYN_MAX_NUMBER + 1);
    }
}

static syn_scene_component begin_component(reader *self) {
    self->labels.count = 0;
    syn_buffer_clear(&self->label_names);
    return (syn_scene_component){.id = SYN_NEW_ID,
                                 .name = {"", 0},
                                 .number = SYN_NEXT_NUMBER,
                                 .first_value = self->scene->values.count,
                                 .offset = self->input.json.start};
}

static void end_component(reader *self, const syn_scene_entity *entity,
                          syn_scene_component *component) {
    component->value_count = self->labels.count;
    if (component->id == SYN_NEW_ID) {
        component->id = syn_derived_component_id(component->name);
    }
    check_values(self, component);
    check_unique(self, entity, component);
    need_memory(self, SYN_PUSH(self->scene->components, *component));
}

/* Version 1. */

static void read_listed_component(reader *self, const syn_scene_entity *entity) {
    enum { TYPE_ID, TYPE, NAME, ID, NUMBER, STORED, PROPERTIES };
    static const char *const known[] = {"typeId", "type",   "name",      "id",
                                        "number", "stored", "properties"};
    syn_json *json = &self->input.json;
    syn_members members = syn_scan_object(json, "a component", known, SYN_COUNT_OF(known), 1);
    syn_scene_component component = begin_component(self);
    label type_name = {0};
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
            component.stored = syn_scan_flag(json);
        } else {
            read_values(self);
        }
    }
    syn_error error;
    if (is_sound(self) && type_name.name_length > 0 &&
        syn_scene_check_type_name(&self->names, self->world->engine, component.type_id,
                                  label_name(self, type_name), &error) != SYN_OK) {
        fail_behind(self, type_name.offset, NULL, 0, "type", &error);
    }
    end_component(self, entity, &component);
}

/* Version 2. */

/* A type as the scene defines it and as the world knows it. Either may be NULL. */
typedef struct named_type {
    syn_type_id type_id;
    const syn_type *definition;
    const syn_pool *pool;
} named_type;

static bool skip_note(syn_json *json) {
    bool is_note = strncmp(json->name.data, "x-", 2) == 0;
    if (is_note) {
        syn_json_skip(json);
    }
    return is_note;
}

static const syn_property *find_property(named_type type, syn_text name) {
    const syn_property *property =
        type.definition ? syn_names_find(&type.definition->property_names, name) : NULL;
    return property || !type.pool || !type.pool->type
               ? property
               : syn_schema_property_named(type.pool->type, name);
}

static void refuse_property(syn_json *json, named_type type) {
    static const char *const labels[] = {"$name", "$id", "$number", "$stored", "$properties"};
    const syn_type *known = type.definition || !type.pool ? type.definition : type.pool->type;
    syn_suggestion suggestion = {.wanted = json->name};
    for (uint32_t index = 0; known && index < known->property_count; index++) {
        syn_suggestion_offer(&suggestion, known->properties[index].name);
    }
    for (uint32_t index = 0; json->name.data[0] == '$' && index < SYN_COUNT_OF(labels); index++) {
        syn_suggestion_offer(&suggestion, syn_text_of(labels[index]));
    }
    syn_json_fail(json, json->name_start, "the type has no property %s%s",
                  syn_quote(json->name).text,
                  suggestion.best.length ? syn_suggestion_phrase(&suggestion).text
                                         : "; add it to the scene's \"types\", or remove it");
}

static void read_named_value(reader *self, named_type type) {
    syn_json *json = &self->input.json;
    const syn_property *property = find_property(type, json->name);
    if (!property) {
        if (!skip_note(json)) {
            refuse_property(json, type);
        }
        return;
    }
    syn_scene_value value = {.key = property->key};
    label written = {.offset = json->name_start};
    uint32_t offset = json->start;
    syn_error error;
    syn_literal_scan(&self->literal, json);
    if (is_sound(self) &&
        syn_literal_to_value(&self->literal, property->type, &value.value, &error) != SYN_OK) {
        syn_scan_refuse(json, offset, &error);
    }
    if (is_sound(self) && syn_is_blob_type(property->type)) {
        value.value.as.text = keep(self, value.value.as.text);
    }
    need_memory(self, SYN_PUSH(self->scene->values, value) && SYN_PUSH(self->labels, written));
}

/* False if the member is none of those that describe the component itself. */
static bool read_own_member(reader *self, syn_scene_component *component) {
    syn_json *json = &self->input.json;
    const char *name = json->name.data;
    if (name[0] != '$') {
        return false;
    }
    if (strcmp(name, "$id") == 0) {
        component->id = syn_scan_unsigned(json, SYN_MAX_COMPONENT_ID);
    } else if (strcmp(name, "$name") == 0) {
        component->name = keep(self, syn_scan_name(json));
    } else if (strcmp(name, "$number") == 0) {
        component->number = (uint32_t)syn_scan_unsigned(json, SYN_MAX_NUMBER);
    } else if (strcmp(name, "$stored") == 0) {
        component->stored = syn_scan_flag(json);
    } else if (strcmp(name, "$properties") == 0) {
        read_values(self);
    } else {
        return false;
    }
    return true;
}

static bool gives_key(const reader *self, const syn_scene_component *component, uint32_t key) {
    for (uint32_t index = 0; index < component->value_count; index++) {
        if (self->scene->values.items[component->first_value + index].key == key) {
            return true;
        }
    }
    return false;
}

static void check_identity(reader *self, named_type type, uint32_t offset) {
    const syn_type *known = type.pool ? type.pool->type : NULL;
    if (known && syn_is_other_type(type.definition, known)) {
        syn_json_fail(&self->input.json, offset,
                      "typeId %" PRIu64 " is %s in the schema, but %s here; give one of them "
                      "another typeId, or load the schema that the scene was saved with",
                      type.type_id, syn_quote(known->id).text, syn_quote(type.definition->id).text);
    }
}

/* The defaults that a component leaves to its definition are values of the scene too. */
static void check_definition(reader *self, named_type type, const syn_scene_component *component) {
    const syn_type *definition = type.definition;
    uint32_t index = (uint32_t)(definition - self->definitions.types.items);
    if (self->checked[index / 8] >> index % 8 & 1) {
        return;
    }
    check_identity(self, type, component->offset);
    bool all_fit = true;
    for (uint32_t place = 0; place < definition->property_count && is_sound(self); place++) {
        const syn_property *property = &definition->properties[place];
        syn_scene_value value = {.value = property->default_value, .key = property->key};
        syn_error error;
        bool fits = check_value_type(type.pool, &value, &error) == SYN_OK;
        if (!fits && !gives_key(self, component, property->key)) {
            syn_scan_refuse(&self->input.json, component->offset, &error);
        }
        all_fit &= fits;
    }
    self->checked[index / 8] |= (uint8_t)((all_fit && is_sound(self)) << index % 8);
}

static void read_named_component(reader *self, const syn_scene_entity *entity, named_type type) {
    syn_json *json = &self->input.json;
    syn_scene_component component = begin_component(self);
    component.type_id = type.type_id;
    component.definition = type.definition;
    syn_scan_kind(json, SYN_JSON_OBJECT, "a component as an object of its values");
    while (syn_json_more(json)) {
        if (!read_own_member(self, &component)) {
            read_named_value(self, type);
        }
    }
    end_component(self, entity, &component);
    if (type.definition && is_sound(self)) {
        check_definition(self, type, &component);
    }
}

static void refuse_type(reader *self) {
    syn_json *json = &self->input.json;
    const syn_engine *engine = self->world->engine;
    syn_suggestion suggestion = {.wanted = json->name};
    for (uint32_t index = 0; index < self->definitions.types.count; index++) {
        syn_suggestion_offer(&suggestion, self->definitions.types.items[index].name);
    }
    for (uint32_t index = 0; index < engine->component_type_count; index++) {
        syn_suggestion_offer(&suggestion, engine->types[index].name);
    }
    syn_json_fail(json, json->name_start, "no component type is named %s%s",
                  syn_quote(json->name).text,
                  suggestion.best.length ? syn_suggestion_phrase(&suggestion).text
                                         : "; add it to the scene's \"types\", or load its schema");
}

/* The scene's own names come first, so that a later renaming does not change what it means. */
static bool find_type(reader *self, named_type *out_type) {
    syn_text name = self->input.json.name;
    syn_type_id type_id = 0;
    const syn_type *definition = NULL;
    if (!syn_text_to_unsigned(name, &type_id)) {
        definition = syn_names_find(&self->definitions.names, name);
        const syn_type *named =
            definition ? definition : syn_schema_type_named(self->world->engine, name);
        type_id = named ? named->type_id : UINT64_MAX;
    }
    if (type_id > SYN_MAX_TYPE_ID) {
        return false;
    }
    *out_type = (named_type){
        type_id, definition ? definition : syn_scene_definition(&self->definitions, type_id),
        syn_find_pool(self->world, type_id)};
    return true;
}

static void read_components_of_type(reader *self, const syn_scene_entity *entity) {
    syn_json *json = &self->input.json;
    named_type type;
    if (!find_type(self, &type)) {
        if (!skip_note(json)) {
            refuse_type(self);
        }
        return;
    }
    if (json->token != SYN_JSON_ARRAY) {
        read_named_component(self, entity, type);
        return;
    }
    while (syn_json_more(json)) {
        read_named_component(self, entity, type);
    }
}

static int compare_components(const void *left_component, const void *right_component) {
    const syn_scene_component *left = left_component;
    const syn_scene_component *right = right_component;
    if (left->type_id != right->type_id) {
        return left->type_id < right->type_id ? -1 : 1;
    }
    return (left->offset > right->offset) - (left->offset < right->offset);
}

/* By typeId, since a tool may put the members of an object in any order. */
static void number_components(syn_scene_component *components, uint32_t count) {
    for (uint32_t index = 1; index < count; index++) {
        if (components[index - 1].type_id > components[index].type_id) {
            qsort(components, count, sizeof *components, compare_components);
            break;
        }
    }
    syn_numbering numbering = {0};
    for (syn_scene_component *each = components; each < components + count; each++) {
        if (each->number == SYN_NEXT_NUMBER) {
            each->number = syn_implied_number(&numbering, each->definition);
        }
        syn_note_number(&numbering, each->number);
    }
}

void syn_scene_read_components(syn_scene_reader *self, const syn_scene_entity *entity) {
    syn_json *json = &self->input.json;
    syn_scene *scene = self->scene;
    if (self->version == 1) {
        syn_scan_kind(json, SYN_JSON_ARRAY, "an array of components");
        while (syn_json_more(json)) {
            read_listed_component(self, entity);
        }
        return;
    }
    syn_scan_kind(json, SYN_JSON_OBJECT, "an object from the names of types to components");
    while (syn_json_more(json)) {
        read_components_of_type(self, entity);
    }
    if (scene->components.count > entity->first_component) {
        number_components(scene->components.items + entity->first_component,
                          scene->components.count - entity->first_component);
    }
}

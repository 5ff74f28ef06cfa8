#include "scene/writer.h"
#include "schema/export.h"
#include "schema/literal.h"

void syn_scene_writer_free(syn_scene_writer *writer) {
    SYN_ARRAY_FREE(writer->roots);
    SYN_ARRAY_FREE(writer->components);
    SYN_ARRAY_FREE(writer->columns);
}

/* The order of entities: each before its children, and roots by id. */

typedef struct sorted_root {
    syn_id id;
    uint32_t slot;
} sorted_root;

static int compare_ids(syn_id left, syn_id right) {
    if (left.high != right.high) {
        return left.high < right.high ? -1 : 1;
    }
    return (left.low > right.low) - (left.low < right.low);
}

static int compare_roots(const void *left, const void *right) {
    return compare_ids(((const sorted_root *)left)->id, ((const sorted_root *)right)->id);
}

/* One world makes its ids in order, so they often need no sorting. */
static bool sort_roots(const syn_entities *entities, uint32_t *slots, uint32_t count) {
    uint32_t in_order = 1;
    while (in_order < count && compare_ids(syn_slot_id(entities, slots[in_order - 1]),
                                           syn_slot_id(entities, slots[in_order])) < 0) {
        in_order++;
    }
    if (in_order >= count) {
        return true;
    }
    sorted_root *roots = syn_calloc(count, sizeof *roots);
    if (!roots) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        roots[index] = (sorted_root){syn_slot_id(entities, slots[index]), slots[index]};
    }
    qsort(roots, count, sizeof *roots, compare_roots);
    for (uint32_t index = 0; index < count; index++) {
        slots[index] = roots[index].slot;
    }
    syn_free(roots);
    return true;
}

static bool find_roots(syn_scene_writer *self) {
    const syn_entities *entities = &self->world->entities;
    if (self->root) {
        return SYN_PUSH(self->roots, self->root);
    }
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot) && !syn_slot_links(entities, slot).parent &&
            syn_entity_is_shared(self->world, slot) && !SYN_PUSH(self->roots, slot)) {
            return false;
        }
    }
    return sort_roots(entities, self->roots.items, self->roots.count);
}

static void go_to_root(syn_scene_writer *self, uint32_t index) {
    self->root_index = index;
    self->slot = index < self->roots.count ? self->roots.items[index] : 0;
}

static void advance(syn_scene_writer *self) {
    const syn_world *world = self->world;
    uint32_t root = self->roots.items[self->root_index];
    self->slot = syn_subtree_next(&world->entities, root, self->slot);
    while (!syn_entity_is_shared(world, self->slot) && syn_entity_is_shared(world, root)) {
        self->slot = syn_subtree_skip(&world->entities, root, self->slot);
    }
    if (!self->slot) {
        go_to_root(self, self->root_index + 1);
    }
}

/* Types. */

/* A schema that the data disputes does not describe it, so such a type goes by numbers. */
static const syn_type *definition_of(const syn_pool *pool) {
    for (uint32_t index = 0; index < pool->known_count; index++) {
        if (pool->columns.items[index]->shadowed) {
            return NULL;
        }
    }
    return pool->type;
}

/* An export has the whole of its space's schema. */
static bool is_exported(const syn_scene_writer *self, const syn_type *type) {
    const syn_engine *space = self->schemas ? self->world->schemas.space : NULL;
    if (!space) {
        return false;
    }
    const syn_type *stored = type->is_interface ? syn_schema_type_named(space, type->name)
                                                : syn_schema_type(space, type->type_id);
    return stored && stored->declared;
}

static void find_used_types(syn_scene_writer *self, bool *used) {
    const syn_world *world = self->world;
    const syn_engine *engine = world->engine;
    bool seen[SYN_MAX_TYPES] = {0};
    for (go_to_root(self, 0); self->slot; advance(self)) {
        for (syn_ref component = syn_first_component(world, self->slot); component.pool;
             component = syn_next_component(world, component)) {
            seen[component.pool->index] = true;
        }
    }
    for (uint32_t index = engine->component_type_count; index < engine->type_count; index++) {
        used[index] = is_exported(self, &engine->types[index]);
    }
    for (uint32_t index = 0; index < engine->component_type_count; index++) {
        const syn_type *type = &engine->types[index];
        const syn_pool *pool = syn_find_pool(world, type->type_id);
        used[index] = (seen[pool->index] || is_exported(self, type)) && definition_of(pool);
        for (uint32_t place = 0; used[index] && place < type->interface_count; place++) {
            used[type->interfaces[place] - engine->types] = !type->interfaces[place]->built_in;
        }
    }
}

/* As a schema document, one level in. */
static void put_types(syn_scene_writer *self, syn_buffer *text) {
    const syn_engine *engine = self->world->engine;
    bool used[SYN_MAX_TYPES] = {0};
    find_used_types(self, used);
    SYN_ARRAY(syn_type) types = {0};
    uint32_t component_count = 0;
    for (uint32_t index = 0; index < engine->type_count; index++) {
        if (used[index]) {
            text->failed |= !SYN_PUSH(types, engine->types[index]);
            component_count = engine->types[index].is_interface ? component_count : types.count;
        }
    }
    syn_engine chosen = {
        .types = types.items, .type_count = types.count, .component_type_count = component_count};
    const syn_engine *space = self->world->schemas.space;
    if (self->schemas && space) {
        chosen.stubs = space->stubs;
        chosen.stub_count = space->stub_count;
    }
    syn_buffer document = {0};
    syn_export_schemas(&chosen, &document);
    text->failed |= document.failed;
    for (uint32_t index = 0; index + 1 < document.length; index++) {
        syn_buffer_append_byte(text, document.data[index]);
        syn_buffer_append(text, "  ", document.data[index] == '\n' ? 2 : 0);
    }
    syn_buffer_free(&document);
    syn_free(types.items);
}

static void put_heading(syn_scene_writer *self, syn_buffer *text) {
    syn_buffer_format(text, "{\n  \"format\": \"%s\",\n  \"version\": %d,\n  \"types\": ",
                      SYN_SCENE_FORMAT, SYN_SCENE_VERSION);
    put_types(self, text);
    syn_buffer_append_string(text, ",\n  \"entities\": [");
}

/* Values. */

static bool goes_by_name(const syn_column *column) {
    return column->property && column->property->name.length > 0 &&
           column->property->name.data[0] != '$';
}

/* Whether the schemas have another type for the column's key. */
static bool is_disputed(const syn_scene_writer *self, const syn_pool *pool,
                        const syn_column *column) {
    const syn_type *type = self->schemas ? syn_schema_type(self->schemas, pool->type_id) : NULL;
    const syn_property *property = type ? syn_schema_property(type, column->key) : NULL;
    return (property && property->type != column->type) ||
           (!column->property && syn_pool_known_column(pool, column->key));
}

static int compare_columns(const void *left_column, const void *right_column) {
    const syn_column *left = *(const syn_column *const *)left_column;
    const syn_column *right = *(const syn_column *const *)right_column;
    return left->key != right->key ? (int)left->key - (int)right->key
                                   : (int)left->type - (int)right->type;
}

static void put_by_key(syn_scene_writer *self, syn_json_writer *writer, syn_ref component) {
    qsort((void *)self->columns.items, self->columns.count, sizeof(syn_column *), compare_columns);
    syn_json_begin_array(syn_json_member(writer, "$properties"), SYN_JSON_INLINE);
    for (uint32_t index = 0; index < self->columns.count; index++) {
        const syn_column *column = self->columns.items[index];
        syn_value value = syn_column_value(column, component.row);
        syn_json_begin_object(writer, SYN_JSON_INLINE);
        syn_json_put_int(syn_json_member(writer, "key"), column->key);
        if (is_disputed(self, component.pool, column)) {
            syn_json_put_bool(syn_json_member(writer, "disputed"), true);
        }
        syn_json_member(writer, "type");
        if (syn_is_opaque_type(value.type)) {
            syn_json_put_int(writer, value.type);
        } else {
            syn_json_put_string(writer, syn_text_of(syn_type_word(value.type)));
        }
        syn_json_put_value(syn_json_member(writer, "value"), &value);
        syn_json_end_object(writer);
    }
    syn_json_end_array(writer);
}

static void put_values(syn_scene_writer *self, syn_json_writer *writer, syn_ref component,
                       bool is_defined) {
    const syn_pool *pool = component.pool;
    self->columns.count = 0;
    for (uint32_t index = 0; index < pool->columns.count; index++) {
        const syn_column *column = pool->columns.items[index];
        bool is_plain = is_defined && column->property && !is_disputed(self, pool, column);
        if (column->shadowed || !syn_column_has(column, component.row) ||
            (is_plain && syn_cell_holds(column, syn_column_cell(column, component.row),
                                        &column->property->default_value))) {
            continue;
        }
        if (is_plain && goes_by_name(column)) {
            syn_value value = syn_column_value(column, component.row);
            syn_json_put_value(syn_json_member(writer, column->property->name.data), &value);
        } else if (!SYN_PUSH(self->columns, column)) {
            writer->buffer->failed = true;
        }
    }
    if (self->columns.count > 0) {
        put_by_key(self, writer, component);
    }
}

/* Components. */

static void put_component(syn_scene_writer *self, syn_buffer *text, syn_ref component,
                          const syn_type *definition, syn_numbering *numbering) {
    syn_json_writer writer = {.buffer = text};
    syn_text name = syn_blob_text(syn_ref_name(component));
    uint32_t number = syn_row_of(component)->number;
    syn_json_begin_object(&writer, SYN_JSON_INLINE);
    if (name.length > 0) {
        syn_json_put_string(syn_json_member(&writer, "$name"), name);
    }
    if (syn_ref_id(component) != syn_derived_component_id(name)) {
        syn_json_put_int(syn_json_member(&writer, "$id"), (int64_t)syn_ref_id(component));
    }
    if (number != syn_implied_number(numbering, definition)) {
        syn_json_put_int(syn_json_member(&writer, "$number"), number);
    }
    syn_note_number(numbering, number);
    if (self->schemas && syn_is_local_by(self->schemas, component.pool->type_id, definition)) {
        syn_json_put_bool(syn_json_member(&writer, "$stored"), true);
    }
    put_values(self, &writer, component, definition != NULL);
    syn_json_end_object(&writer);
}

static void put_type_name(syn_buffer *text, const syn_pool *pool, const syn_type *definition) {
    uint64_t number = 0;
    if (definition && definition->name.length > 0 &&
        !syn_text_to_unsigned(definition->name, &number)) {
        syn_json_quote(text, definition->name);
    } else {
        syn_digits digits = syn_number_from_int((int64_t)pool->type_id);
        syn_json_quote(text, (syn_text){digits.text, digits.length});
    }
}

static int compare_components(const void *left_component, const void *right_component) {
    syn_ref left = *(const syn_ref *)left_component;
    syn_ref right = *(const syn_ref *)right_component;
    if (left.pool != right.pool) {
        return left.pool->type_id < right.pool->type_id ? -1 : 1;
    }
    return syn_row_of(left)->number - syn_row_of(right)->number;
}

/* By typeId, then by number. */
static bool list_components(syn_scene_writer *self) {
    syn_type_id previous = 0;
    bool in_order = true;
    self->components.count = 0;
    for (syn_ref component = syn_first_component(self->world, self->slot); component.pool;
         component = syn_next_component(self->world, component)) {
        in_order &= previous <= component.pool->type_id;
        previous = component.pool->type_id;
        if (!SYN_PUSH(self->components, component)) {
            return false;
        }
    }
    if (!in_order) {
        qsort(self->components.items, self->components.count, sizeof(syn_ref), compare_components);
    }
    return true;
}

/* Each has a line of its own, so that a review shows which one changed. */
static void put_components(syn_scene_writer *self, syn_buffer *text) {
    const syn_ref *components = self->components.items;
    uint32_t count = self->components.count;
    syn_numbering numbering = {0};
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const syn_pool *pool = components[first].pool;
        const syn_type *definition = definition_of(pool);
        while (end < count && components[end].pool == pool) {
            end++;
        }
        syn_buffer_append_string(text, first ? ",\n      " : "\n      ");
        put_type_name(text, pool, definition);
        syn_buffer_append_string(text, end - first > 1 ? ": [\n        " : ": ");
        for (uint32_t index = first; index < end; index++) {
            syn_buffer_append_string(text, index > first ? ",\n        " : "");
            put_component(self, text, components[index], definition, &numbering);
        }
        syn_buffer_append_string(text, end - first > 1 ? "\n      ]" : "");
    }
    syn_buffer_append_string(text, count ? "\n    }" : "}");
}

/* Entities. */

static void put_id(syn_buffer *text, const syn_entities *entities, uint32_t slot) {
    syn_id_digits digits = syn_id_format(syn_slot_id(entities, slot));
    syn_buffer_append_byte(text, '"');
    syn_buffer_append(text, digits.text, sizeof digits.text - 1);
    syn_buffer_append_byte(text, '"');
}

static void put_entity(syn_scene_writer *self, syn_buffer *text) {
    const syn_entities *entities = &self->world->entities;
    uint32_t slot = self->slot;
    uint32_t parent = syn_slot_links(entities, slot).parent;
    syn_buffer_append_string(text, self->written++ ? ",\n    {\"id\": " : "\n    {\"id\": ");
    put_id(text, entities, slot);
    syn_buffer_append_string(text, ", \"name\": ");
    syn_json_quote(text, syn_name_text(syn_slot_name(entities, slot)));
    /* What the root of a subtree hangs from is no part of it. */
    if (!parent) {
        syn_buffer_append_string(text, ", \"parent\": null");
    } else if (slot != self->root) {
        syn_buffer_append_string(text, ", \"parent\": ");
        put_id(text, entities, parent);
    }
    if (syn_slot_lifetime(entities, slot) != SYN_LIFETIME_PERSISTENT) {
        syn_buffer_append_string(text, ", \"lifetime\": ");
        syn_json_quote(text, syn_text_of(syn_lifetime_word(syn_slot_lifetime(entities, slot))));
    }
    syn_buffer_append_string(text, ", \"components\": {");
    text->failed |= !list_components(self);
    put_components(self, text);
    syn_buffer_append_byte(text, '}');
}

syn_status syn_scene_write(syn_scene_writer *writer, syn_buffer *text, uint32_t enough) {
    SYN_ASSERT(!writer->is_done);
    syn_buffer_clear(text);
    if (!writer->has_begun) {
        writer->has_begun = true;
        if (!find_roots(writer)) {
            return syn_fail_memory(writer->world);
        }
        put_heading(writer, text);
        go_to_root(writer, 0);
    }
    for (; writer->slot && !text->failed && text->length <= enough; advance(writer)) {
        put_entity(writer, text);
    }
    if (!writer->slot) {
        writer->is_done = true;
        syn_buffer_append_string(text, writer->written ? "\n  ]" SYN_SCENE_END : "]" SYN_SCENE_END);
    }
    return text->failed ? syn_fail_memory(writer->world) : SYN_OK;
}

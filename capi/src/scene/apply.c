/* Gives a scene's entities their components. */
#include <inttypes.h>

#include "scene/loader.h"
#include "schema/list.h"
#include "schema/validate.h"
#include "world/edit.h"

typedef struct applier {
    syn_world *world;
    const syn_author *author;
    const syn_author *value_author;
    syn_scene *scene;
    syn_scene_plan plan;
    bool is_created;
} applier;

/* Points a reference to an entity of the scene at that entity's copy, whose id `digits` gets. */
static void remap(const applier *self, syn_value *value, syn_id_digits *digits) {
    const syn_scene *scene = self->scene;
    const syn_entities *entities = &self->world->entities;
    syn_id id;
    if (!syn_id_parse(value->as.text, &id)) {
        return;
    }
    uint32_t index = syn_scene_find(scene, id);
    if (index != SYN_NOT_IN_SCENE) {
        *digits = syn_id_format(syn_slot_id(entities, scene->entities.items[index].slot));
        value->as.text = syn_text_of(digits->text);
    }
}

static syn_status write_value(const applier *self, syn_ref target, syn_column *column,
                              const syn_value *value) {
    return syn_column_has(column, target.row) &&
                   syn_cell_holds(column, syn_column_cell(column, target.row), value)
               ? SYN_OK
               : syn_edit_value(self->world, self->value_author, target, column, value);
}

/* For the id of an entity, or a list of them. */
static syn_status write_remapped(const applier *self, syn_ref target, syn_column *column,
                                 syn_value value) {
    syn_id_digits digits;
    if (!syn_is_list_type(value.type)) {
        remap(self, &value, &digits);
        return write_value(self, target, column, &value);
    }
    syn_buffer packed = {0};
    syn_value item;
    for (uint32_t cursor = 0; syn_list_next(&value, &cursor, &item) == SYN_OK;) {
        remap(self, &item, &digits);
        syn_list_append(&packed, &item);
    }
    value.as.text = syn_buffer_text(&packed);
    syn_status status =
        packed.failed ? syn_fail_memory(self->world) : write_value(self, target, column, &value);
    syn_buffer_free(&packed);
    return status;
}

static syn_status apply_value(const applier *self, syn_ref target, const syn_scene_value *source) {
    syn_value value = source->value;
    syn_column *column = syn_pool_known_column(target.pool, source->key);
    if (column && column->type != value.type && !column->shadowed && !source->disputed) {
        return syn_fail(self->world, SYN_ERR_TYPE, "%s is of type %s here, and cannot take a %s",
                        syn_describe_column(target.pool, column).text, syn_type_word(column->type),
                        syn_describe_value_type(value.type).text);
    }
    if (!column || column->type != value.type) {
        if (self->plan.validates) {
            return syn_fail(self->world, SYN_ERR_NOT_FOUND,
                            "%s has no property of key %u and type %s",
                            syn_describe_pool(target.pool).text, source->key,
                            syn_describe_value_type(value.type).text);
        }
        SYN_TRY(syn_ensure_column(self->world, target.pool, source->key, value.type, &column));
    }
    if (self->plan.new_ids && column->property && column->property->format == SYN_FORMAT_ENTITY) {
        return write_remapped(self, target, column, value);
    }
    return write_value(self, target, column, &value);
}

static bool mentions(const syn_scene *scene, const syn_scene_component *component,
                     const syn_column *column) {
    for (uint32_t index = 0; index < component->value_count; index++) {
        const syn_scene_value *value = &scene->values.items[component->first_value + index];
        if (value->key == column->key && value->value.type == column->type) {
            return true;
        }
    }
    const syn_property *defined =
        component->definition ? syn_schema_property(component->definition, column->key) : NULL;
    return defined && defined->type == column->type;
}

/* Whether the column holds more for this row than a fresh load of `component` would. */
static bool is_surplus(const syn_scene *scene, const syn_scene_component *component,
                       const syn_column *column, uint32_t row) {
    bool is_set = column->property
                      ? !syn_cell_equal(column, column->default_cell, syn_column_cell(column, row))
                      : syn_column_has(column, row);
    return is_set && !column->shadowed && !mentions(scene, component, column);
}

static syn_status add_component(const applier *self, uint32_t entity, syn_pool *pool,
                                const syn_scene_component *component, syn_ref *out_target) {
    syn_world *world = self->world;
    /* A type that has changed its `replicate` since is numbered in the other range now. So is an
     * unknown one that is imported, since a server takes no local number. */
    bool in_range = (!pool->type && !self->plan.is_import) ||
                    pool->replicate == (component->number < SYN_FIRST_LOCAL_NUMBER);
    return syn_edit_add(world, self->author, entity, pool, component->id,
                        in_range ? component->number : SYN_NEXT_NUMBER, component->name,
                        out_target);
}

/* Only adding a component can name it or clear an extra value. Within one edit it comes back under
 * its old handle, and the journal keeps the text of its old values alive. */
static syn_status renew_if_needed(const applier *self, const syn_scene_component *component,
                                  syn_ref *target) {
    syn_pool *pool = target->pool;
    bool needed = !syn_text_equal(component->name, syn_blob_text(syn_ref_name(*target)));
    for (uint32_t index = 0; !needed && self->plan.replace && index < pool->columns.count;
         index++) {
        needed = is_surplus(self->scene, component, pool->columns.items[index], target->row);
    }
    if (!needed) {
        return SYN_OK;
    }
    uint32_t count = self->plan.replace ? 0 : pool->columns.count;
    syn_value *kept = syn_arena_allocate(&self->scene->texts, count, sizeof *kept);
    if (!kept) {
        return syn_fail_memory(self->world);
    }
    for (uint32_t index = 0; index < count; index++) {
        const syn_column *column = pool->columns.items[index];
        if (is_surplus(self->scene, component, column, target->row)) {
            kept[index] = syn_column_value(column, target->row);
        }
    }
    uint32_t entity = syn_row_of(*target)->entity;
    SYN_TRY(syn_edit_remove(self->world, self->author, *target));
    SYN_TRY(add_component(self, entity, pool, component, target));
    for (uint32_t index = 0; index < count; index++) {
        if (kept[index].type != SYN_VALUE_NONE) {
            SYN_TRY(syn_edit_value(self->world, self->author, *target, pool->columns.items[index],
                                   &kept[index]));
        }
    }
    return SYN_OK;
}

/* With no schema, only this tells that a component was local. */
static bool has_local_number(const syn_scene_component *component) {
    return component->number >= SYN_FIRST_LOCAL_NUMBER && component->number <= SYN_MAX_NUMBER;
}

bool syn_scene_leaves_out(const syn_world *world, syn_scene_plan plan,
                          const syn_scene_component *component) {
    if (!plan.is_import) {
        return false;
    }
    const syn_type *known = syn_schema_type(world->engine, component->type_id);
    bool is_local = known && !known->replicate;
    if (plan.schemas &&
        (is_local || syn_is_local_by(plan.schemas, component->type_id, component->definition))) {
        return !component->stored;
    }
    if (known || component->definition ||
        (plan.schemas && syn_schema_type(plan.schemas, component->type_id))) {
        return false;
    }
    return has_local_number(component);
}

/* What the scene leaves out has the default that the scene defines, whatever the world's is now. */
static syn_status apply_values(const applier *self, syn_ref target,
                               const syn_scene_component *component) {
    const syn_type *definition = component->definition;
    uint32_t defined_count = definition ? definition->property_count : 0;
    bool given[SYN_MAX_PROPERTIES];
    memset(given, 0, defined_count);
    for (uint32_t index = 0; index < component->value_count; index++) {
        const syn_scene_value *value = &self->scene->values.items[component->first_value + index];
        const syn_property *defined =
            definition ? syn_schema_property(definition, value->key) : NULL;
        if (defined && defined->type == value->value.type) {
            given[defined - definition->properties] = true;
        }
        SYN_TRY(apply_value(self, target, value));
    }
    for (uint32_t index = 0; index < defined_count; index++) {
        const syn_property *defined = &definition->properties[index];
        if (!given[index]) {
            SYN_TRY(apply_value(
                self, target,
                &(syn_scene_value){.value = defined->default_value, .key = defined->key}));
        }
    }
    return SYN_OK;
}

static syn_status apply_component(const applier *self, const syn_scene_entity *entity,
                                  const syn_scene_component *component) {
    syn_world *world = self->world;
    if (self->plan.validates && !syn_schema_type(world->engine, component->type_id)) {
        return syn_fail(world, SYN_ERR_NOT_FOUND, "no schema has the typeId %" PRIu64,
                        component->type_id);
    }
    syn_pool *pool = NULL;
    SYN_TRY(syn_ensure_pool(world, component->type_id, &pool));
    if (syn_scene_leaves_out(world, self->plan, component)) {
        return SYN_OK;
    }
    if (!pool->type && pool->replicate && has_local_number(component) && !self->plan.is_import &&
        syn_is_recorded(world) && syn_entity_is_shared(world, entity->slot)) {
        return syn_fail(world, SYN_ERR_SCENE,
                        "the component of typeId %" PRIu64 " on %s does not replicate, and without "
                        "its schema this world would share it; load that schema",
                        component->type_id, syn_describe_entity(world, entity->slot).text);
    }
    syn_ref target = self->is_created
                         ? (syn_ref){0}
                         : syn_find_component(world, entity->slot, pool, component->id);
    SYN_TRY(target.pool ? renew_if_needed(self, component, &target)
                        : add_component(self, entity->slot, pool, component, &target));
    return apply_values(self, target, component);
}

static syn_status remove_surplus(const applier *self, const syn_scene_entity *entity) {
    syn_ref next = {0};
    for (syn_ref held = syn_first_component(self->world, entity->slot); held.pool; held = next) {
        next = syn_next_component(self->world, held);
        bool stays = !held.pool->replicate;
        for (uint32_t index = 0; !stays && index < entity->component_count; index++) {
            const syn_scene_component *component =
                &self->scene->components.items[entity->first_component + index];
            stays = component->type_id == held.pool->type_id && component->id == syn_ref_id(held) &&
                    !syn_scene_leaves_out(self->world, self->plan, component);
        }
        if (!stays) {
            SYN_TRY(syn_edit_remove(self->world, self->author, held));
        }
    }
    return SYN_OK;
}

syn_status syn_loader_fill(syn_loader *loader, const syn_scene_entity *entity) {
    syn_loaded *loaded = &loader->loaded.items[entity->slot];
    syn_author copier = syn_loader_copier(loader);
    const applier self = {.world = loader->world,
                          .author = &copier,
                          .value_author = loader->plan.validates ? loader->author : &copier,
                          .scene = loader->scene,
                          .plan = loader->plan,
                          .is_created = loaded->created};
    uint32_t entries_before = self.world->journal.entries.count;
    if (self.plan.replace) {
        SYN_TRY(remove_surplus(&self, entity));
    }
    for (uint32_t index = 0; index < entity->component_count; index++) {
        SYN_TRY(apply_component(&self, entity,
                                &self.scene->components.items[entity->first_component + index]));
    }
    if (self.world->journal.entries.count != entries_before) {
        loaded->changed = true;
    }
    return SYN_OK;
}

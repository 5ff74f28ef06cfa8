/* Gives a scene's entities their place in a world. Siblings arrive in the order of the scene,
 * wherever in it their parent is. */
#include <stdio.h>

#include "scene/loader.h"
#include "scene/reader.h"
#include "world/edit.h"

void syn_loader_free(syn_loader *loader) {
    SYN_ARRAY_FREE(loader->loaded);
    SYN_ARRAY_FREE(loader->waiting);
    syn_table_free(&loader->awaited);
}

static syn_json_place place_at(const syn_loader *self, uint32_t offset) {
    return self->plan.text ? syn_json_place_at(self->plan.text, offset) : (syn_json_place){0};
}

static syn_status refuse(const syn_loader *self, syn_json_place place, uint32_t position,
                         const char *member, const syn_error *error) {
    char path[48];
    (void)snprintf(path, sizeof path, "entities[%u].%s", position, member);
    return syn_scene_fail(self->world, place, path, error->text);
}

syn_status syn_loader_refuse_parent(const syn_loader *loader, const syn_waiting_child *child,
                                    const char *fault) {
    syn_error error;
    syn_error_set(&error, SYN_ERR_SCENE, "the parent %s %s", syn_id_format(child->parent_id).text,
                  fault);
    return refuse(loader, child->place, syn_loaded_at(loader, child->slot).position - 1, "parent",
                  &error);
}

/* The entity that an id of the scene stands for so far, or 0. */
static uint32_t find(const syn_loader *self, syn_id id) {
    if (!self->plan.new_ids) {
        return syn_entities_find(&self->world->entities, id);
    }
    uint32_t index = syn_scene_find(self->scene, id);
    return index == SYN_NOT_IN_SCENE ? 0 : self->scene->entities.items[index].slot;
}

static syn_loaded *note(syn_loader *self, uint32_t slot) {
    uint32_t extra = slot < self->loaded.count ? 0 : slot + 1 - self->loaded.count;
    if (!SYN_RESERVE(self->loaded, extra)) {
        return NULL;
    }
    memset(self->loaded.items + self->loaded.count, 0, extra * sizeof(syn_loaded));
    self->loaded.count += extra;
    return &self->loaded.items[slot];
}

static syn_status move(syn_loader *self, uint32_t slot, uint32_t parent) {
    if (syn_slot_links(&self->world->entities, slot).parent == parent) {
        return SYN_OK;
    }
    syn_author copier = syn_loader_copier(self);
    self->loaded.items[slot].changed = true;
    return syn_edit_parent(self->world, &copier, slot, parent);
}

static bool comes_after(const syn_entities *entities, uint32_t sibling, uint32_t slot) {
    while (sibling && sibling != slot) {
        sibling = syn_slot_links(entities, sibling).next;
    }
    return sibling != 0;
}

/* A child that stands before one which the scene lists earlier leaves, and arrives again. */
static syn_status attach(syn_loader *self, uint32_t slot, uint32_t parent) {
    const syn_entities *entities = &self->world->entities;
    uint32_t previous = syn_loaded_at(self, parent).last_child;
    if (self->plan.reorders && previous && syn_slot_links(entities, slot).parent == parent &&
        !comes_after(entities, previous, slot)) {
        SYN_TRY(move(self, slot, 0));
    }
    SYN_TRY(move(self, slot, parent));
    syn_loaded *above = note(self, parent);
    if (!above) {
        return syn_fail_memory(self->world);
    }
    above->last_child = slot & SYN_MAX_ROWS;
    return SYN_OK;
}

/* A child waits for a parent that has yet to come, behind a sibling that waits, or because an
 * entity that has yet to move would make a cycle. It waits at the root, so that it is in no such
 * cycle. */
static syn_status place_child(syn_loader *self, const syn_scene_entity *entity) {
    syn_id id = entity->parent_id;
    uint32_t parent = find(self, id);
    if (syn_loaded_at(self, parent).position && !syn_table_find(&self->awaited, id.high, id.low)) {
        syn_status status = attach(self, entity->slot, parent);
        if (status != SYN_ERR_HIERARCHY) {
            return status;
        }
    }
    if (syn_slot_links(&self->world->entities, entity->slot).parent != parent) {
        SYN_TRY(move(self, entity->slot, 0));
    }
    syn_waiting_child child = {id, entity->slot, place_at(self, entity->parent_offset)};
    self->awaited.seed = self->world->entities.seed;
    return SYN_PUSH(self->waiting, child) && syn_table_put(&self->awaited, id.high, id.low, 0)
               ? SYN_OK
               : syn_fail_memory(self->world);
}

static syn_status find_or_make(syn_loader *self, const syn_author *author,
                               syn_scene_entity *entity) {
    syn_world *world = self->world;
    syn_id id = entity->id;
    uint32_t slot = find(self, id);
    if (syn_loaded_at(self, slot).position) {
        syn_error error;
        syn_error_set(&error, SYN_ERR_SCENE,
                      "entities[%u] has the id %s too; give each entity its own",
                      syn_loaded_at(self, slot).position - 1, syn_id_format(id).text);
        return refuse(self, place_at(self, entity->id_offset), entity->position, "id", &error);
    }
    entity->slot = slot;
    if (!slot) {
        SYN_TRY(syn_edit_create(world, author, self->plan.new_ids ? NULL : &id, entity->lifetime,
                                world->peer, &entity->slot));
    }
    syn_loaded *loaded = note(self, entity->slot);
    self->scene->indexes.seed = world->entities.seed;
    if (!loaded || (self->plan.new_ids &&
                    !syn_table_put(&self->scene->indexes, id.high, id.low, entity->position))) {
        return syn_fail_memory(world);
    }
    *loaded = (syn_loaded){.position = entity->position + 1, .created = !slot};
    return SYN_OK;
}

syn_status syn_loader_place(syn_loader *loader, syn_scene_entity *entity) {
    const syn_entities *entities = &loader->world->entities;
    syn_author copier = syn_loader_copier(loader);
    SYN_TRY(find_or_make(loader, &copier, entity));
    uint32_t slot = entity->slot;
    if (entity->has_name &&
        !syn_text_equal(entity->name, syn_name_text(syn_slot_name(entities, slot)))) {
        loader->loaded.items[slot].changed = true;
        SYN_TRY(syn_edit_name(loader->world, &copier, slot, entity->name));
    }
    if (!syn_scene_is_root(entity)) {
        return place_child(loader, entity);
    }
    return entity->has_parent || loader->loaded.items[slot].created
               ? move(loader, slot, loader->plan.parent)
               : SYN_OK;
}

static syn_status link_child(syn_loader *self, const syn_waiting_child *child) {
    const syn_entities *entities = &self->world->entities;
    uint32_t parent = find(self, child->parent_id);
    if (!parent) {
        return syn_loader_refuse_parent(
            self, child,
            self->plan.new_ids ? "is not in the prefab; add it, or write null"
                               : "is in neither the scene nor the world; add it, or write null");
    }
    syn_status status = attach(self, child->slot, parent);
    if (status != SYN_ERR_HIERARCHY || !syn_loaded_at(self, parent).position) {
        return status;
    }
    bool is_under_local = syn_slot_lifetime(entities, parent) == SYN_LIFETIME_LOCAL &&
                          syn_slot_lifetime(entities, child->slot) != SYN_LIFETIME_LOCAL;
    return syn_loader_refuse_parent(self, child,
                                    is_under_local ? SYN_PARENT_IS_LOCAL : SYN_PARENT_MAKES_CYCLE);
}

syn_status syn_loader_link(syn_loader *loader) {
    for (uint32_t index = 0; index < loader->waiting.count; index++) {
        const syn_waiting_child *child = &loader->waiting.items[index];
        SYN_TRY(child->slot ? link_child(loader, child) : SYN_OK);
    }
    return SYN_OK;
}

/* Every entity exists before any value is written, since a reference may point ahead. */
static syn_status apply(syn_loader *self) {
    const syn_scene *scene = self->scene;
    for (uint32_t index = 0; index < scene->entities.count; index++) {
        SYN_TRY(syn_loader_place(self, &scene->entities.items[index]));
    }
    SYN_TRY(syn_loader_link(self));
    for (uint32_t index = 0; index < scene->entities.count; index++) {
        SYN_TRY(syn_loader_fill(self, &scene->entities.items[index]));
    }
    return SYN_OK;
}

syn_status syn_scene_apply(syn_world *world, const syn_author *author, syn_scene *scene,
                           syn_scene_plan plan) {
    syn_loader loader = {.world = world, .author = author, .scene = scene, .plan = plan};
    syn_status status = apply(&loader);
    syn_loader_free(&loader);
    return status;
}

#include "scene/backup.h"

#include "world/edit.h"
#include "world/orphans.h"
#include "world/pose.h"

void syn_world_share_all_types(syn_world *world) {
    SYN_ASSERT(world->entities.visible_count == 0);
    world->schemas.shares_all = true;
    for (uint32_t index = 0; index < world->pools.count; index++) {
        world->pools.items[index]->replicate = true;
    }
}

/* Importing. */

void syn_import_free(syn_import *import) {
    syn_scene_free(&import->scene);
    syn_loader_free(&import->loader);
    syn_loader_free(&import->skipped);
    (void)syn_world_destroy(import->skipped.world);
    syn_free(import->skipped_parents.items);
    syn_free(import->filled.items);
    *import = (syn_import){0};
}

static syn_status drain(const syn_import *self) {
    return self->drain ? self->drain(self->drain_self) : SYN_OK;
}

static syn_status skip(syn_import *self, syn_scene_entity entity) {
    syn_world *world = self->reader->world;
    syn_loader *skipped = &self->skipped;
    if ((!skipped->world &&
         syn_world_create_bare(world->engine, world->ids.random, &skipped->world) != SYN_OK) ||
        !SYN_RESERVE(self->skipped_parents, 1)) {
        return syn_fail_memory(world);
    }
    skipped->author = &syn_host;
    skipped->scene = &self->scene;
    skipped->plan.text = self->loader.plan.text;
    entity.has_parent = false;
    syn_edit_begin(skipped->world, SYN_EDIT_GROUP);
    syn_status status = syn_loader_place(skipped, &entity);
    status = status == SYN_OK ? syn_loader_fill(skipped, &entity) : status;
    if (syn_edit_end(skipped->world, status) != SYN_OK) {
        return syn_fail(world, skipped->world->error.status, "%s", skipped->world->error.text);
    }
    /* A world that only grows gives out its slots in order. */
    SYN_ASSERT(entity.slot == self->skipped_parents.count + 1);
    self->skipped_parents.items[self->skipped_parents.count++] = entity.parent_id;
    self->summary.skipped++;
    return SYN_OK;
}

static syn_status load(syn_import *self, syn_scene_entity *entity) {
    const syn_scene *scene = &self->scene;
    if (entity->lifetime != SYN_LIFETIME_PERSISTENT) {
        return skip(self, *entity);
    }
    for (uint32_t index = entity->first_component; index < scene->components.count; index++) {
        const syn_scene_component *component = &scene->components.items[index];
        self->summary.skipped_components +=
            syn_scene_leaves_out(self->loader.world, self->loader.plan, component);
        for (uint32_t place = 0; place < component->value_count; place++) {
            self->has_disputes |= scene->values.items[component->first_value + place].disputed;
        }
    }
    SYN_TRY(syn_loader_place(&self->loader, entity));
    SYN_TRY(syn_loader_fill(&self->loader, entity));
    return SYN_PUSH(self->filled, entity->slot) ? drain(self) : syn_fail_memory(self->loader.world);
}

syn_status syn_import_shed(syn_import *import) {
    syn_world *world = import->reader->world;
    for (uint32_t index = 0; index < import->filled.count; index++) {
        uint32_t slot = import->filled.items[index];
        syn_ref pose = syn_pose_component(world, slot);
        syn_ref next = {0};
        for (syn_ref each = syn_first_component(world, slot); each.pool; each = next) {
            next = syn_next_component(world, each);
            if (each.pool != pose.pool || each.row != pose.row) {
                SYN_TRY(syn_edit_remove(world, &(syn_author){.trusted = true}, each));
            }
        }
    }
    import->filled.count = 0;
    return SYN_OK;
}

/* The child of an entity that is left out becomes a root, and keeps its global pose. */

typedef struct orphan {
    uint32_t slot;
    syn_pose pose;
} orphan;

typedef struct orphanage {
    SYN_ARRAY(orphan) orphans;
    syn_table parents; /* The scene's, from the slot of each child that waits to its index. */
} orphanage;

static uint32_t find_skipped(const syn_import *self, syn_id id) {
    return self->skipped.world ? syn_entities_find(&self->skipped.world->entities, id) : 0;
}

/* Composes the poses of the entity and its ancestors in the scene. False if they make a cycle. */
static bool find_global_pose(const syn_import *self, const syn_table *parents, uint32_t slot,
                             syn_pose *out_pose) {
    const syn_world *world = self->loader.world;
    const syn_entities *entities = &world->entities;
    syn_affine global = syn_affine_identity;
    syn_id id = syn_slot_id(entities, slot);
    for (uint32_t left = entities->slot_count + self->summary.skipped; left > 0; left--) {
        uint32_t skipped = find_skipped(self, id);
        slot = skipped ? 0 : syn_entities_find(entities, id);
        if (!skipped && !slot) {
            *out_pose = syn_affine_pose(&global);
            return true;
        }
        syn_affine local = syn_affine_of(skipped ? syn_pose_component(self->skipped.world, skipped)
                                                 : syn_pose_component(world, slot));
        global = syn_affine_compose(&local, &global);
        const uint64_t *waiting = syn_table_find(parents, slot, 0);
        uint32_t parent = syn_slot_links(entities, slot).parent;
        if (skipped) {
            id = self->skipped_parents.items[skipped - 1];
        } else if (waiting) {
            id = self->loader.waiting.items[*waiting].parent_id;
        } else {
            id = parent ? syn_slot_id(entities, parent) : (syn_id){0};
        }
    }
    return false;
}

static syn_status find_orphans(syn_import *self, orphanage *found) {
    syn_loader *loader = &self->loader;
    for (uint32_t index = 0; index < loader->waiting.count; index++) {
        if (!syn_table_put(&found->parents, loader->waiting.items[index].slot, 0, index)) {
            return syn_fail_memory(loader->world);
        }
    }
    for (uint32_t index = 0; index < loader->waiting.count; index++) {
        syn_waiting_child *child = &loader->waiting.items[index];
        uint32_t parent = find_skipped(self, child->parent_id);
        orphan lost = {.slot = child->slot};
        if (!parent || syn_entities_find(&loader->world->entities, child->parent_id)) {
            continue;
        }
        if (!syn_entity_is_shared(self->skipped.world, parent)) {
            return syn_loader_refuse_parent(loader, child, SYN_PARENT_IS_LOCAL);
        }
        if (!find_global_pose(self, &found->parents, child->slot, &lost.pose)) {
            return syn_loader_refuse_parent(loader, child, SYN_PARENT_MAKES_CYCLE);
        }
        if (!SYN_PUSH(found->orphans, lost)) {
            return syn_fail_memory(loader->world);
        }
        child->slot = 0;
    }
    return SYN_OK;
}

static syn_status place_orphans(syn_import *self) {
    orphanage found = {0};
    syn_status status = self->skipped.world ? find_orphans(self, &found) : SYN_OK;
    for (uint32_t index = 0; status == SYN_OK && index < found.orphans.count; index++) {
        const orphan *lost = &found.orphans.items[index];
        status = syn_edit_pose(self->loader.world, self->author, lost->slot, &lost->pose);
    }
    syn_free(found.orphans.items);
    syn_table_free(&found.parents);
    return status;
}

syn_status syn_import_destroy_surplus(syn_import *import) {
    syn_world *world = import->reader->world;
    const syn_entities *entities = &world->entities;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot) &&
            syn_slot_lifetime(entities, slot) == SYN_LIFETIME_PERSISTENT &&
            !syn_loaded_at(&import->loader, slot).position) {
            SYN_TRY(syn_edit_destroy(world, import->author, slot));
            SYN_TRY(drain(import));
            import->summary.destroyed++;
        }
    }
    return SYN_OK;
}

static syn_status finish(syn_import *self) {
    SYN_TRY(place_orphans(self));
    SYN_TRY(syn_loader_link(&self->loader));
    for (uint32_t slot = 1; slot < self->loader.loaded.count; slot++) {
        syn_loaded loaded = self->loader.loaded.items[slot];
        self->summary.created += loaded.created;
        self->summary.changed += !loaded.created && loaded.changed;
        self->summary.unchanged += loaded.position && !loaded.created && !loaded.changed;
    }
    return self->replace ? syn_import_destroy_surplus(self) : SYN_OK;
}

syn_status syn_import_run(syn_import *import) {
    syn_scene_reader *reader = import->reader;
    syn_loader *loader = &import->loader;
    loader->world = reader->world;
    loader->author = import->author;
    loader->scene = &import->scene;
    loader->plan = (syn_scene_plan){.reorders = reader->version > 1,
                                    .is_import = true,
                                    .replace = import->replace,
                                    .schemas = import->schemas,
                                    .text = &reader->input.json};
    syn_scene_entity *entity = NULL;
    syn_status status = SYN_OK;
    while ((status = syn_scene_pass_entity(reader, &import->scene, &entity)) == SYN_OK) {
        SYN_TRY(load(import, entity));
    }
    return status == SYN_DONE ? finish(import) : status;
}

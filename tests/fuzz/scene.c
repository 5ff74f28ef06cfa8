/* Any bytes either load nothing, or load a world whose scene reads back as the same text. */
#include "scene/scene.h"

#include "world/world.h"

static const char schema[] =
    "{\"typeId\": 7, \"name\": \"Link\", \"properties\": ["
    "{\"key\": 0, \"name\": \"target\", \"type\": \"string\", \"defaultValue\": \"\","
    " \"format\": \"entity\"},"
    "{\"key\": 1, \"name\": \"tags\", \"type\": \"stringToStringMap\", \"defaultValue\": {}}]}";

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static syn_engine *make_engine(void) {
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    require(syn_documents_create(&documents) == SYN_OK &&
            syn_documents_add(documents, NULL, 0, (const uint8_t *)schema, sizeof schema - 1) ==
                SYN_OK &&
            syn_engine_create(documents, NULL, NULL, &engine) == SYN_OK);
    syn_documents_destroy(documents);
    return engine;
}

static void check_loaded(syn_world *world, syn_world *other, const uint8_t *bytes, uint32_t count) {
    syn_text saved;
    syn_text again;
    require(syn_scene_load(world, bytes, count) == SYN_OK);
    require(syn_scene_save(world, 0, &saved) == SYN_OK);
    require(syn_scene_load(other, (const uint8_t *)saved.data, saved.length) == SYN_OK);
    require(syn_scene_save(other, 0, &again) == SYN_OK && syn_text_equal(saved, again));
    syn_entity instance = 0;
    if (world->entities.visible_count > 0) {
        require(syn_scene_instantiate(world, bytes, count, 0, &instance) == SYN_OK);
        require(syn_entity_clone(world, instance, &instance) == SYN_OK);
        require(syn_entity_move(world, instance, other, 0, &instance) == SYN_OK);
    }
    syn_import_summary summary;
    require(syn_scene_import(other, bytes, count, (syn_import_options){.replace = true},
                             &summary) == SYN_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    static syn_engine *engine;
    engine = engine ? engine : make_engine();
    syn_world *world = NULL;
    syn_world *other = NULL;
    require(syn_world_create(engine, NULL, &world) == SYN_OK &&
            syn_world_create(engine, NULL, &other) == SYN_OK);
    if (syn_scene_load(world, bytes, (uint32_t)count) == SYN_OK) {
        check_loaded(world, other, bytes, (uint32_t)count);
    } else {
        uint32_t offset = 0;
        require(world->entities.visible_count == 0 &&
                !syn_text_fault(syn_text_of(world->error.text), &offset));
    }
    syn_world_destroy(world);
    syn_world_destroy(other);
    return 0;
}

#include "support/live_schemas.h"

#include "support/schema_text.h"
#include "support/workshop.h"
#include "world/edit.h"

syn_engine *live_engine(const char *schemas) {
    loaded_schemas loaded = schemas_load(schemas, NULL, false);
    assert_string_equal(loaded.findings, "");
    syn_report_destroy(loaded.report);
    return loaded.engine;
}

void live_set_space(syn_world *world, const char *schemas) {
    syn_engine *engine = live_engine(schemas);
    assert_ok(syn_world_set_space_schema(world, engine));
    syn_engine_destroy(engine);
}

void live_add_scene(syn_world *world, const char *schemas) {
    syn_engine *engine = live_engine(schemas);
    assert_ok(syn_world_add_scene_types(world, engine));
    syn_engine_destroy(engine);
}

syn_component live_add_unknown(syn_world *world, syn_entity entity, syn_type_id type_id) {
    syn_pool *pool = NULL;
    syn_ref component = {0};
    assert_ok(syn_ensure_pool(world, type_id, &pool));
    syn_edit_begin(world, SYN_EDIT_GROUP);
    assert_ok(
        syn_edit_end(world, syn_edit_add(world, &syn_host, syn_handle_row(entity), pool, SYN_NEW_ID,
                                         SYN_NEXT_NUMBER, (syn_text){"", 0}, &component)));
    return syn_ref_handle(component);
}

void live_write_unknown(syn_world *world, syn_component component, uint32_t key, syn_value value) {
    syn_ref target = syn_peek_component(world, component);
    syn_column *column = NULL;
    assert_ok(syn_ensure_column(world, target.pool, key, value.type, &column));
    syn_edit_begin(world, SYN_EDIT_GROUP);
    assert_ok(syn_edit_end(
        world, syn_edit_value(world, &(syn_author){.copied = true}, target, column, &value)));
}

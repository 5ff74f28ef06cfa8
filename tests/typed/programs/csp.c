#include <assert.h>
#include <stdio.h>

#include "components.h"

#define OK(call) assert((call) == SYN_OK)

int main(void) {
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    syn_world *world = NULL;
    syn_entity entity = 0;
    OK(syn_documents_create(&documents));
    OK(components_add_schemas(documents));
    OK(syn_engine_create(documents, NULL, NULL, &engine));
    OK(syn_world_create(engine, NULL, &world));
    OK(syn_entity_create(world, SYN_TEXT("Lamp"), 0, SYN_LIFETIME_PERSISTENT, &entity));

    components_light light;
    float range = 0;
    OK(components_light_add(world, entity, &light));
    OK(components_light_set_light_type(light, COMPONENTS_LIGHT_LIGHT_TYPE_SPOT));
    OK(components_light_set_range(light, 4));
    OK(components_light_get_range(light, &range));
    assert(range == 4);
#ifdef MISTAKE
    components_light_set_range(light, "far");
#endif

    syn_text schemas;
    OK(syn_engine_to_json(engine, &schemas));
    return fputs(schemas.data, stdout) < 0;
}

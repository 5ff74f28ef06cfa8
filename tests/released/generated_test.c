/* Typed code that a release generated still builds and runs. */
#include "components.h"

int main(void) {
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    syn_world *world = NULL;
    syn_entity amp = 0;
    components_sampler sampler;
    float gain = 0;
    bool failed = syn_documents_create(&documents) || components_add_schemas(documents) ||
                  syn_engine_create(documents, NULL, NULL, &engine) ||
                  syn_world_create(engine, NULL, &world) ||
                  syn_entity_create(world, SYN_TEXT("Amp"), 0, SYN_LIFETIME_PERSISTENT, &amp) ||
                  components_sampler_add(world, amp, &sampler) ||
                  components_sampler_set_gain(sampler, 0.5F) ||
                  components_sampler_set_gain(sampler, 2) != SYN_ERR_RANGE ||
                  components_sampler_get_gain(sampler, &gain) || gain != 0.5F;
    syn_world_destroy(world);
    syn_engine_destroy(engine);
    syn_documents_destroy(documents);
    return failed;
}

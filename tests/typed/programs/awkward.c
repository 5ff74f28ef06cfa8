#include <assert.h>
#include <stdio.h>

#include "components.h"

#define OK(call) assert((call) == SYN_OK)

static void use_each_kind(syn_world *world, syn_entity entity) {
    components_kinds kinds;
    bool flag = false;
    int64_t count = 0;
    float lanes[4] = {0};
    const float tint[3] = {0, 0.5f, 1};
    syn_text label;
    syn_value tags;
    OK(components_kinds_add_0(world, entity, &kinds));
    OK(components_kinds_get_flag(kinds, &flag));
    OK(components_kinds_get_count(kinds, &count));
    assert(flag && count == INT64_MIN);
    assert(components_kinds_set_gain(kinds, 2) == SYN_ERR_RANGE);
    OK(components_kinds_set_tint(kinds, tint));
    OK(components_kinds_get_tint(kinds, lanes));
    assert(lanes[1] == 0.5f);
    OK(components_kinds_set_label(kinds, SYN_TEXT("hall")));
    OK(components_kinds_get_label(kinds, &label));
    assert(strcmp(label.data, "hall") == 0);
    OK(components_kinds_set_tags(kinds, "a\0b", 4, 1));
    OK(components_kinds_get_tags(kinds, &tags));
    assert(tags.count == 1 && COMPONENTS_KINDS_STEPS == 64510);
#ifdef MISTAKE
    components_kinds_set_gain(kinds, "loud");
#endif
}

static void use_options(syn_world *world, syn_entity entity) {
    components_choices choices;
    /* The type ChoicesWords has the name without the key. */
    components_choices_words_0 words = COMPONENTS_CHOICES_WORDS_0_CLASS;
    OK(components_choices_ensure(world, entity, &choices));
    OK(components_choices_set_words(choices, COMPONENTS_CHOICES_WORDS_0_OPTION_2D));
    OK(components_choices_get_words(choices, &words));
    assert(words == 3);
    OK(components_choices_set_big(choices, COMPONENTS_CHOICES_BIG_LEAST));
    OK(components_choices_set_big(choices, COMPONENTS_CHOICES_BIG_BELOW));
    OK(components_choices_set_step(choices, COMPONENTS_CHOICES_STEP_HUGE));
    OK(components_choices_set_tone(choices, SYN_TEXT(COMPONENTS_CHOICES_TONE_ODD)));
}

static void use_an_interface(syn_world *world, syn_entity entity) {
    components_größe implementer;
    components_sized sized;
    components_camera camera;
    float size = 0;
    OK(components_größe_add(world, entity, &implementer));
    OK(components_sized_find(world, entity, &sized));
    OK(components_sized_get_größe(sized, &size));
    assert(sized.handle == implementer.handle && size == 1.5f);
    OK(components_camera_find(world, entity, &camera));
    assert(camera.handle == 0);
}

int main(void) {
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    syn_world *world = NULL;
    syn_entity entity = 0;
    syn_text schemas;
    OK(syn_documents_create(&documents));
    OK(components_add_schemas(documents));
    OK(syn_engine_create(documents, NULL, NULL, &engine));
    OK(syn_world_create(engine, NULL, &world));
    OK(syn_entity_create(world, SYN_TEXT("Amp"), 0, SYN_LIFETIME_PERSISTENT, &entity));
    use_each_kind(world, entity);
    use_options(world, entity);
    use_an_interface(world, entity);
    OK(syn_engine_to_json(engine, &schemas));
    return fputs(schemas.data, stdout) < 0;
}

/* Stands in for a Unity player: the main job, a step in each frame, through the C# wrapper's
 * imports alone. The page gives the server's address and the schema, and reads what is printed. */
#include <emscripten.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "managed.h"

enum { PENDING = 2, EFFECT = 808, GAIN = 0, LEVEL = 1, SCRIPT = 13, SCRIPT_SOURCE = 1 };

static enum { JOINING, SCRIPTING, SAVING } step;
static intptr_t engine;
static intptr_t world;
static uint64_t ticket;
static uint64_t effect;

static struct Slice slice(const char *text) {
    return (struct Slice){text, strlen(text)};
}

static void print_error(intptr_t of_world) {
    struct Slice message;
    syn_world_get_error(of_world, &message);
    printf("%.*s\n", (int)message.count, (const char *)message.data);
}

static int32_t check(int32_t status) {
    if (status < 0) {
        print_error(world);
        abort();
    }
    return status;
}

static uint64_t add(intptr_t to_world, uint64_t entity, uint64_t type) {
    uint64_t component = 0;
    check(syn_component_add(to_world, entity, type, slice(""), &component));
    return component;
}

static uint64_t create_scripted(intptr_t in_world, const char *source) {
    uint64_t entity = 0;
    check(syn_entity_create(in_world, slice("Amp 🎸"), 0, 0, &entity));
    check(syn_set_string(in_world, add(in_world, entity, SCRIPT), SCRIPT_SOURCE, slice(source)));
    return entity;
}

static void edit(void) {
    const char *source = "ThisEntity.getDistortionAudioEffectComponents()[0].level = 0.75";
    effect = add(world, create_scripted(world, source), EFFECT);
    check(syn_set_float(world, effect, GAIN, 0.5F));
    if (syn_set_float(world, effect, GAIN, 2) < 0) {
        print_error(world);
    }
}

static bool script_has_run(void) {
    float level = 0;
    check(syn_get_float(world, effect, LEVEL, &level));
    return level != 0.5F;
}

/* Gives true once the job is done. */
EMSCRIPTEN_KEEPALIVE bool run_frame(void) {
    check(syn_world_tick(world, 1.0 / 60));
    if (step == JOINING && check(syn_ticket_check(world, ticket)) != PENDING) {
        edit();
        step = SCRIPTING;
    } else if (step == SCRIPTING && script_has_run()) {
        check(syn_world_flush(world, &ticket));
        step = SAVING;
    } else if (step == SAVING && check(syn_ticket_check(world, ticket)) != PENDING) {
        check(syn_world_destroy(world));
        return true;
    }
    return false;
}

EMSCRIPTEN_KEEPALIVE void load(const char *schema) {
    intptr_t documents = 0;
    check(syn_documents_create(&documents));
    check(syn_documents_add(documents, slice("effects.json"), slice(schema)));
    check(syn_engine_create(documents, NULL, 0, &engine));
    syn_documents_destroy(documents);
}

EMSCRIPTEN_KEEPALIVE void join(const char *url) {
    struct managed_syn_connect_options options;
    syn_connect_options_init(&options, sizeof options);
    options.name = slice("Player");
    check(syn_world_create(engine, NULL, &world));
    check(syn_world_connect(world, slice(url), &options, &ticket));
}

/* Runs a script in a world of its own, with time to spare, and prints its log. */
EMSCRIPTEN_KEEPALIVE void run_alone(const char *source) {
    intptr_t alone = 0;
    struct managed_syn_script_limits limits = {.size = sizeof limits};
    check(syn_world_create(engine, NULL, &alone));
    check(syn_world_get_script_limits(alone, &limits));
    limits.call_ms = limits.tick_ms = 60000;
    check(syn_world_set_script_limits(alone, &limits));
    check(syn_world_keep_log(alone, 0));
    create_scripted(alone, source);
    check(syn_world_tick(alone, 0));
    int32_t level = 0;
    struct Slice line;
    while (syn_world_next_log(alone, &level, &line) == 0) {
        printf("%.*s\n", (int)line.count, (const char *)line.data);
    }
    check(syn_world_destroy(alone));
}

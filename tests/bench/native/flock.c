/* Measures the flock of samples/plugins as a native system, as a plug-in and as a script: a tick,
 * in seconds of processor time and in the best of several rounds.
 *
 *   bench_flock MODULE
 */
#include <math.h>
#include <stdio.h>

#include "base/file.h"
#include "support.h"

typedef struct vector {
    float x, y, z;
} vector;
#include "../../../samples/plugins/c/steering.h"

enum { BIRD = 720, BIRDS = 2000, ROUNDS = 5, TICKS = 4, WAYS = 3 };

typedef struct native_flock {
    syn_query birds;
    sky all;
} native_flock;

static const void *read_column(syn_world *world, syn_query query, uint32_t field, const char *name,
                               syn_value_type type) {
    const void *values = NULL;
    check(world, syn_chunk_read(world, query, field, SYN_TEXT(name), type, &values));
    return values;
}

static vector *write_column(syn_world *world, syn_query query, uint32_t field, const char *name) {
    void *values = NULL;
    check(world, syn_chunk_write(world, query, field, SYN_TEXT(name), SYN_VALUE_VEC3, &values));
    return values;
}

static syn_status fly_natively(void *user, syn_world *world, double dt) {
    native_flock *self = user;
    uint32_t count = 0;
    clear_sky(&self->all);
    while (syn_query_next_chunk(world, self->birds, &count) == SYN_OK) {
        const vector *velocities = read_column(world, self->birds, 0, "velocity", SYN_VALUE_VEC3);
        const vector *positions = read_column(world, self->birds, 1, "position", SYN_VALUE_VEC3);
        for (uint32_t row = 0; row < count; row++) {
            add_bird(&self->all, positions[row], velocities[row]);
        }
    }
    for (uint32_t number = 0; syn_query_next_chunk(world, self->birds, &count) == SYN_OK;) {
        vector *velocities = write_column(world, self->birds, 0, "velocity");
        vector *positions = write_column(world, self->birds, 1, "position");
        const vector *homes = read_column(world, self->birds, 0, "home", SYN_VALUE_VEC3);
        const float *ranges = read_column(world, self->birds, 0, "range", SYN_VALUE_FLOAT);
        for (uint32_t row = 0; row < count; row++) {
            fly(&self->all, number++, &positions[row], &velocities[row], homes[row], ranges[row],
                (float)dt);
        }
    }
    return SYN_OK;
}

static void add_native(syn_world *world, native_flock *self) {
    syn_system system = 0;
    check(world, syn_system_add(world, SYN_TEXT("flock"), SYN_TEXT("update"), 0, &system));
    check(world, syn_system_set_callback(world, system, fly_natively, self));
    check(world, syn_query_create(world, system, NULL, 0, SYN_ORDER_STORAGE, &self->birds));
    check(world, syn_query_add_term(world, self->birds, SYN_TERM_WRITE, SYN_TEXT("Bird"), NULL));
    check(world,
          syn_query_add_term(world, self->birds, SYN_TERM_WRITE, SYN_TEXT("Transform"), NULL));
}

static void add_code(syn_world *world, syn_type_id type_id, uint32_t key, syn_value_type type,
                     const char *path) {
    syn_buffer code = {0};
    syn_error error;
    syn_entity entity = 0;
    syn_component component = 0;
    require(syn_file_read(path, SYN_MAX_VALUE_BYTES, &code, &error) == SYN_OK, "read the code");
    check(world, syn_entity_create(world, NULL, 0, 0, SYN_LIFETIME_PERSISTENT, &entity));
    check(world, syn_component_add(world, entity, type_id, NULL, 0, &component));
    check(world, syn_set_property(world, component, key,
                                  &(syn_value){.type = type, .as.text = syn_buffer_text(&code)}));
    syn_buffer_free(&code);
}

/* Gives the Transform of the last. */
static syn_component add_birds(syn_world *world) {
    syn_component component = 0;
    for (uint32_t number = 0; number < BIRDS; number++) {
        syn_entity entity = 0;
        vector lean = lean_of(number * number);
        syn_value position = {.type = SYN_VALUE_VEC3,
                              .as.vector = {lean.x * 8, lean.y * 8 + 2, lean.z * 8}};
        check(world, syn_entity_create(world, NULL, 0, 0, SYN_LIFETIME_PERSISTENT, &entity));
        check(world, syn_component_add(world, entity, BIRD, NULL, 0, &component));
        check(world, syn_component_add(world, entity, SYN_TRANSFORM, NULL, 0, &component));
        check(world, syn_set_property(world, component, SYN_TRANSFORM_POSITION, &position));
    }
    return component;
}

static void lift_limits(syn_world *world) {
    syn_script_limits limits = {.size = sizeof limits};
    check(world, syn_world_get_script_limits(world, &limits));
    limits.call_ms = limits.tick_ms = limits.total_ms = PATIENCE_MS;
    check(world, syn_world_set_script_limits(world, &limits));
}

static double time_ticks(syn_world *world, int count) {
    double start = thread_seconds();
    for (int tick = 0; tick < count; tick++) {
        check(world, syn_world_tick(world, 1.0 / 60));
    }
    return (thread_seconds() - start) / count;
}

static syn_engine *load_birds(void) {
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    require(syn_documents_create(&documents) == SYN_OK &&
                syn_documents_add_file(documents, SYN_TEXT("samples/plugins/schema.json")) ==
                    SYN_OK &&
                syn_engine_create(documents, NULL, NULL, &engine) == SYN_OK,
            "load the schema");
    syn_documents_destroy(documents);
    return engine;
}

int main(int count, char **arguments) {
    require(count == 2, "get a module");
    syn_engine *engine = load_birds();
    syn_world *worlds[WAYS];
    syn_component last[WAYS];
    double best[WAYS];
    static native_flock native;
    for (int way = 0; way < WAYS; way++) {
        worlds[way] = make_world(engine);
        last[way] = add_birds(worlds[way]);
        best[way] = INFINITY;
        lift_limits(worlds[way]);
    }
    add_native(worlds[0], &native);
    add_code(worlds[1], SYN_PLUGIN, SYN_PLUGIN_MODULE, SYN_VALUE_BYTES, arguments[1]);
    add_code(worlds[2], SYN_SCRIPT, SYN_SCRIPT_SOURCE, SYN_VALUE_STRING,
             "tests/bench/native/flock.js");
    /* A script's system first runs in the tick after its start. */
    time_ticks(worlds[2], 1);
    for (int round = 0; round < ROUNDS * WAYS; round++) {
        best[round % WAYS] = fmin(best[round % WAYS], time_ticks(worlds[round % WAYS], TICKS));
    }
    syn_value places[WAYS];
    for (int way = 0; way < WAYS; way++) {
        check(worlds[way],
              syn_get_property(worlds[way], last[way], SYN_TRANSFORM_POSITION, &places[way]));
        /* The script works in doubles. */
        require(fabsf(places[way].as.vector[0] - places[0].as.vector[0]) < 0.02F, "fly alike");
        syn_world_destroy(worlds[way]);
    }
    printf("{\"native\": %g, \"plugin\": %g, \"script\": %g}\n", best[0], best[1], best[2]);
    syn_engine_destroy(engine);
    return 0;
}

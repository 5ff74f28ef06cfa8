/* Measures one world of many entities. Times are in seconds.
 *
 *   bench_scale offline COUNT       create, tick, save, load and memory
 *   bench_scale shrink COUNT        memory after most of the entities are destroyed
 *   bench_scale upload COUNT URL    creates the entities in a space, and ticks while connected
 *   bench_scale join COUNT URL      joins that space
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { CHANGES = 100, ROUNDS = 10, TICKS = 20 };

typedef struct scene {
    syn_world *world;
    uint32_t count;
    syn_component changing[CHANGES]; /**< Spread evenly over the world. */
    syn_query changed;
    uint64_t changes_seen;
} scene;

static float gain_of(uint32_t index) {
    return (float)(index % 1024) / 1024;
}

static void populate(scene *self) {
    syn_world *world = self->world;
    uint32_t stride = self->count / CHANGES;
    for (uint32_t index = 0; index < self->count; index++) {
        syn_entity entity = 0;
        syn_component transform = 0;
        syn_component effect = 0;
        const float position[] = {(float)index / 7, 1.5F, (float)index / -3};
        check(world, syn_entity_create(world, NULL, 0, 0, SYN_LIFETIME_PERSISTENT, &entity));
        check(world, syn_component_add(world, entity, SYN_TRANSFORM, NULL, 0, &transform));
        check(world, syn_component_add(world, entity, EFFECT, NULL, 0, &effect));
        check(world, syn_set_vector(world, transform, SYN_TRANSFORM_POSITION, position, 3));
        check(world, syn_set_float(world, effect, GAIN, gain_of(index)));
        self->changing[index / stride] = effect;
    }
}

static void require_populated(syn_world *world, uint32_t count) {
    syn_entity *entities = allocate(count, sizeof *entities);
    uint32_t found = 0;
    check(world, syn_world_get_entities(world, entities, count, &found));
    require(found == count, "find every entity");
    double difference = 0;
    for (uint32_t index = 0; index < count; index++) {
        syn_component effect = 0;
        float gain = 0;
        check(world, syn_entity_get_component(world, entities[index], EFFECT, &effect));
        check(world, syn_get_float(world, effect, GAIN, &gain));
        difference += gain - gain_of(index);
    }
    require(difference == 0, "find every gain");
    free(entities);
}

static syn_status count_changes(void *user, syn_world *world, double dt) {
    (void)dt;
    scene *self = user;
    uint32_t rows = 0;
    syn_status status = SYN_OK;
    while ((status = syn_query_next_chunk(world, self->changed, &rows)) == SYN_OK) {
        self->changes_seen += rows;
    }
    return status;
}

static void watch_levels(scene *self) {
    syn_world *world = self->world;
    syn_system system = 0;
    check(world, syn_system_add(world, SYN_TEXT("watch"), SYN_TEXT("update"), 0, &system));
    check(world, syn_system_set_callback(world, system, count_changes, self));
    check(world, syn_query_create(world, system, NULL, 0, SYN_ORDER_STORAGE, &self->changed));
    check(world, syn_query_add_term(world, self->changed, SYN_TERM_CHANGED,
                                    SYN_TEXT("DistortionAudioEffect.level"), NULL));
    check(world, syn_world_tick(world, 0));
}

/** A tick with the writes that come before it, in the best round. */
static double time_tick(scene *self, uint32_t changes) {
    syn_world *world = self->world;
    double best = INFINITY;
    self->changes_seen = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = thread_seconds();
        for (int tick = 0; tick < TICKS; tick++) {
            for (uint32_t index = 0; index < changes; index++) {
                check(world, syn_set_float(world, self->changing[index], LEVEL, (float)(tick % 2)));
            }
            check(world, syn_world_tick(world, 1.0 / 60));
        }
        best = fmin(best, (thread_seconds() - start) / TICKS);
        flush_world(world);
    }
    require(self->changes_seen == (uint64_t)changes * ROUNDS * TICKS, "see each change once");
    return best;
}

/* Before anything else has used and freed memory. */
static void measure_shrinking(scene *self) {
    syn_entity *entities = allocate(self->count, sizeof *entities);
    memset(entities, 1, self->count * sizeof *entities);
    double empty_bytes = resident_bytes();
    populate(self);
    uint32_t found = 0;
    check(self->world, syn_world_get_entities(self->world, entities, self->count, &found));
    for (uint32_t index = 0; index < found - found / 100; index++) {
        check(self->world, syn_entity_destroy(self->world, entities[index]));
    }
    printf("{\"memory_left\": %g}\n", resident_bytes() - empty_bytes);
    free(entities);
}

static void measure_offline(syn_engine *engine, scene *self) {
    double empty_bytes = resident_bytes();
    double start = thread_seconds();
    populate(self);
    printf("{\"create\": %g, ", thread_seconds() - start);
    printf("\"memory\": %g, ", resident_bytes() - empty_bytes);

    watch_levels(self);
    printf("\"idle_tick\": %g, ", time_tick(self, 0));
    printf("\"busy_tick\": %g, ", time_tick(self, CHANGES));

    syn_text text;
    start = thread_seconds();
    check(self->world, syn_scene_save(self->world, 0, &text));
    printf("\"save\": %g, \"scene\": %u, ", thread_seconds() - start, text.length);

    syn_world *copy = make_world(engine);
    start = thread_seconds();
    check(copy, syn_scene_load(copy, (const uint8_t *)text.data, text.length));
    printf("\"load\": %g}\n", thread_seconds() - start);
    require_populated(copy, self->count);
    syn_world_destroy(copy);
}

static void measure_upload(scene *self, const char *url) {
    join_space(self->world, url);
    double start = wall_seconds();
    populate(self);
    flush_world(self->world);
    printf("{\"upload\": %g, ", wall_seconds() - start);
    watch_levels(self);
    printf("\"connected_tick\": %g}\n", time_tick(self, CHANGES));
}

static void measure_join(const scene *self, const char *url) {
    double start = wall_seconds();
    join_space(self->world, url);
    printf("{\"join\": %g}\n", wall_seconds() - start);
    require_populated(self->world, self->count);
}

int main(int count, char **arguments) {
    require(count == 3 || count == 4, "get a mode, a count and perhaps a URL");
    syn_engine *engine = load_engine();
    scene self = {.world = make_world(engine), .count = parse_count(arguments[2])};
    require(self.count > 0 && self.count % CHANGES == 0, "get a multiple of 100");
    if (strcmp(arguments[1], "shrink") == 0) {
        measure_shrinking(&self);
    } else if (count == 3) {
        measure_offline(engine, &self);
    } else if (strcmp(arguments[1], "upload") == 0) {
        measure_upload(&self, arguments[3]);
    } else {
        measure_join(&self, arguments[3]);
    }
    syn_world_destroy(self.world);
    syn_engine_destroy(engine);
    return 0;
}

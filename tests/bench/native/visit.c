/* Joins a part of a space of wings, which are a kilometre apart and have 1,000 entities each.
 *
 *   bench_visit build WINGS URL             makes the wings
 *   bench_visit all|subtree|near TIMES URL  joins with that interest in the first wing, and prints
 *                                           the seconds that each time took
 */
#include <stdio.h>
#include <string.h>

#include "support.h"

enum { WING_ENTITIES = 1000 };

static void furnish(syn_world *world, syn_entity entity, float x, float z) {
    syn_component transform = 0;
    syn_component effect = 0;
    check(world, syn_component_add(world, entity, SYN_TRANSFORM, NULL, 0, &transform));
    check(world, syn_component_add(world, entity, EFFECT, NULL, 0, &effect));
    check(world, syn_set_vector(world, transform, SYN_TRANSFORM_POSITION, (float[]){x, 1, z}, 3));
    check(world, syn_set_float(world, effect, GAIN, 0.25F));
}

static void build(syn_world *world, uint32_t wings) {
    for (uint32_t wing = 0; wing < wings; wing++) {
        char key[32];
        syn_entity root = 0;
        (void)snprintf(key, sizeof key, "Wing %u", wing);
        check(world, syn_entity_ensure(world, SYN_TEXT(key), 0, SYN_LIFETIME_PERSISTENT, &root));
        furnish(world, root, (float)wing * 1000, 0);
        for (uint32_t index = 1; index < WING_ENTITIES; index++) {
            syn_entity entity = 0;
            check(world, syn_entity_create(world, NULL, 0, root, SYN_LIFETIME_PERSISTENT, &entity));
            furnish(world, entity, (float)(index % 32), (float)index / 32);
        }
    }
    flush_world(world);
}

static double time_visit(syn_engine *engine, const char *term, const char *url) {
    syn_world *world = make_world(engine);
    syn_interest *interest = NULL;
    syn_ticket ticket = 0;
    if (strcmp(term, "all") != 0) {
        check(world, syn_interest_create(&interest));
        check(world, strcmp(term, "near") == 0
                         ? syn_interest_set_near_position(interest, 0, 0, 0, 100)
                         : syn_interest_add_subtree(interest, SYN_TEXT("Wing 0"), SYN_ANY_DEPTH));
    }
    check(world, syn_world_set_interest(world, interest, &ticket));
    double start = wall_seconds();
    join_space(world, url);
    double taken = wall_seconds() - start;
    uint32_t count = 0;
    check(world, syn_world_get_entities(world, NULL, 0, &count));
    require(count == WING_ENTITIES, "get one wing");
    syn_interest_destroy(interest);
    syn_world_destroy(world);
    return taken;
}

int main(int count, char **arguments) {
    require(count == 4, "get a mode, a count and a URL");
    syn_engine *engine = load_engine();
    printf("[");
    if (strcmp(arguments[1], "build") == 0) {
        syn_world *world = make_world(engine);
        join_space(world, arguments[3]);
        build(world, parse_count(arguments[2]));
        syn_world_destroy(world);
    } else {
        for (uint32_t time = 0; time < parse_count(arguments[2]); time++) {
            printf("%s%g", time ? ", " : "", time_visit(engine, arguments[1], arguments[3]));
        }
    }
    puts("]");
    syn_engine_destroy(engine);
    return 0;
}

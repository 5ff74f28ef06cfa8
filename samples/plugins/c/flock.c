/* Moves every entity that has a Bird and a Transform. */
#include "components.h"

typedef syn_guest_vec3 vector;
#include "steering.h"

static syn_guest_query birds;
static sky all;

static void flock(double dt) {
    vector positions[SYN_GUEST_CHUNK_ROWS];
    vector velocities[SYN_GUEST_CHUNK_ROWS];
    vector homes[SYN_GUEST_CHUNK_ROWS];
    float ranges[SYN_GUEST_CHUNK_ROWS];

    /* One walk sees where all the birds are, and the next moves them. */
    clear_sky(&all);
    for (uint32_t count; (count = syn_guest_next_chunk(birds));) {
        components_transform_read_position(birds, positions, count);
        components_bird_read_velocity(birds, velocities, count);
        for (uint32_t row = 0; row < count; row++) {
            add_bird(&all, positions[row], velocities[row]);
        }
    }
    for (uint32_t count, number = 0; (count = syn_guest_next_chunk(birds));) {
        components_transform_read_position(birds, positions, count);
        components_bird_read_velocity(birds, velocities, count);
        components_bird_read_home(birds, homes, count);
        components_bird_read_range(birds, ranges, count);
        for (uint32_t row = 0; row < count; row++) {
            fly(&all, number++, &positions[row], &velocities[row], homes[row], ranges[row],
                (float)dt);
        }
        components_transform_write_position(birds, positions, count);
        components_bird_write_velocity(birds, velocities, count);
    }
}

void syntity_setup(void) {
    syn_guest_system system = syn_guest_add_system("flock", "update", 0, flock);
    birds = syn_guest_add_query(system, SYN_GUEST_ANY_ORDER);
    syn_guest_add_term(birds, SYN_GUEST_WRITE, COMPONENTS_BIRD);
    syn_guest_add_term(birds, SYN_GUEST_WRITE, COMPONENTS_TRANSFORM);
}

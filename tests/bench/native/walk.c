/* Avatars that each walk a circle round a cell of a square grid, and see what is near them.
 * colyseus/walk.js is the same walk. */
#include <math.h>

#include "load.h"

#define CELL 10.0
#define CIRCLE 15.0
#define METRES_A_STEP 0.15
#define SIGHT 30.0F
#define MARGIN 1.1
#define GOLDEN_ANGLE 2.39996

/* An avatar's height says whose it is. */
#define HEIGHT_A_PEER (1.0F / 65536)

void walk_position(const load *run, uint32_t peer, uint32_t step, float position[3]) {
    uint32_t side = (uint32_t)ceil(sqrt(run->peers));
    /* The first peers, which observe, are in the middle. */
    uint32_t cell = (peer + side / 2 * side + side / 2) % run->peers;
    uint32_t row = cell / side;
    double angle = peer * GOLDEN_ANGLE + step * METRES_A_STEP / CIRCLE;
    position[0] = (float)(cell % side * CELL + CIRCLE * cos(angle));
    position[1] = (float)peer * HEIGHT_A_PEER;
    position[2] = (float)(row * CELL + CIRCLE * sin(angle));
}

void walk_identify(const load *run, const float position[3], uint32_t *peer, uint32_t *step) {
    *peer = (uint32_t)(position[1] / HEIGHT_A_PEER);
    float expected[3] = {NAN};
    for (*step = run->steps + 1; expected[0] != position[0] || expected[2] != position[2];) {
        require(*step > 0, "receive a position that was sent");
        walk_position(run, *peer, --*step, expected);
    }
}

void walk_look_around(const avatar *self) {
    syn_interest *interest = NULL;
    syn_ticket ticket = 0;
    check(self->world, syn_interest_create(&interest));
    check(self->world, syn_interest_set_near_entity(interest, SYN_TEXT(self->key), SIGHT));
    check(self->world, syn_world_set_interest(self->world, interest, &ticket));
    syn_interest_destroy(interest);
}

bool walk_has_final_view(const load *run, const avatar *self) {
    float center[3];
    walk_position(run, self->peer, run->steps, center);
    for (uint32_t peer = 0; peer < run->peers; peer++) {
        float expected[3];
        float shown[3] = {0};
        syn_entity entity = 0;
        syn_component transform = 0;
        walk_position(run, peer, run->steps, expected);
        float distance = hypotf(expected[0] - center[0], expected[2] - center[2]);
        check(self->world,
              syn_world_find_entity(self->world, SYN_TEXT(new_avatar(peer).key), &entity));
        if (entity) {
            check(self->world,
                  syn_entity_get_component(self->world, entity, SYN_TRANSFORM, &transform));
            check(self->world,
                  syn_get_vector(self->world, transform, SYN_TRANSFORM_POSITION, shown, 3));
        }
        bool is_right = entity ? shown[0] == expected[0] && distance <= SIGHT * MARGIN + 0.01
                               : distance >= SIGHT - 0.01;
        if (!is_right) {
            return false;
        }
    }
    return true;
}

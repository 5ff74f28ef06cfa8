/* Global poses against the plain way: carrying a point up through each ancestor. */
#include <math.h>

#include "base/hash.h"
#include "support/workshop.h"

enum { DEPTH = 4, ROUNDS = 500 };

static float any_number(uint64_t *random) {
    return (float)(syn_random_next(random) % 2001) / 1000 - 1;
}

/* Any rotation, and a scale of one size with any of its axes mirrored, so nothing is sheared. */
static syn_pose any_pose(uint64_t *random) {
    syn_pose pose;
    float size = 1.25F + any_number(random) / 2;
    for (uint32_t lane = 0; lane < 3; lane++) {
        pose.position[lane] = any_number(random);
        pose.rotation[lane] = any_number(random);
        pose.scale[lane] = any_number(random) < 0 ? -size : size;
    }
    pose.rotation[3] = any_number(random);
    return pose;
}

static void cross(const double left[3], const double right[3], double out[3]) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        out[axis] = left[(axis + 1) % 3] * right[(axis + 2) % 3] -
                    left[(axis + 2) % 3] * right[(axis + 1) % 3];
    }
}

static void carry(const syn_pose *pose, double point[3]) {
    const double turn[] = {pose->rotation[0], pose->rotation[1], pose->rotation[2]};
    double real = pose->rotation[3];
    double norm = turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2] + real * real;
    double once[3];
    double twice[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        point[axis] *= pose->scale[axis];
    }
    cross(turn, point, once);
    cross(turn, once, twice);
    for (uint32_t axis = 0; axis < 3; axis++) {
        point[axis] += 2 * (real * once[axis] + twice[axis]) / norm + pose->position[axis];
    }
}

static void a_global_pose_puts_a_point_where_its_ancestors_do(void **state) {
    syn_world *world = *state;
    uint64_t random = 1;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        syn_pose poses[DEPTH];
        syn_entity entity = 0;
        for (syn_pose *pose = poses; pose < poses + DEPTH; pose++) {
            *pose = any_pose(&random);
            entity = workshop_entity(world, "", entity);
            syn_component transform = workshop_add(world, entity, SYN_TRANSFORM);
            assert_ok(syn_set_vector(world, transform, SYN_TRANSFORM_POSITION, pose->position, 3));
            assert_ok(syn_set_vector(world, transform, SYN_TRANSFORM_ROTATION, pose->rotation, 4));
            assert_ok(syn_set_vector(world, transform, SYN_TRANSFORM_SCALE, pose->scale, 3));
        }
        double by_steps[] = {1, 2, 3};
        double at_once[] = {1, 2, 3};
        for (uint32_t level = DEPTH; level-- > 0;) {
            carry(&poses[level], by_steps);
        }
        syn_pose global;
        assert_ok(syn_entity_get_global_pose(world, entity, &global));
        carry(&global, at_once);
        for (uint32_t axis = 0; axis < 3; axis++) {
            assert_true(fabs(by_steps[axis] - at_once[axis]) < 1e-4);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(a_global_pose_puts_a_point_where_its_ancestors_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

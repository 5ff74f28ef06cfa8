/* Global poses, through whatever implements the Pose interface. */
#include <math.h>

#include "world/world.h"

/* Doubles keep a deep chain from drifting. */
typedef struct pose {
    double position[3];
    double rotation[4];
    double scale[3];
} pose;

static void read_lanes(syn_ref component, const char *name, double *out_lanes, uint32_t count) {
    const syn_type *type = component.pool->type;
    const syn_property *property = syn_schema_property_named(type, syn_text_of(name));
    syn_cell cell =
        syn_column_cell(component.pool->columns.items[property - type->properties], component.row);
    for (uint32_t lane = 0; lane < count; lane++) {
        out_lanes[lane] = cell.lanes[lane];
    }
}

/* A rotation of no length turns nothing. */
static void normalise(double rotation[4]) {
    double length = sqrt(rotation[0] * rotation[0] + rotation[1] * rotation[1] +
                         rotation[2] * rotation[2] + rotation[3] * rotation[3]);
    for (uint32_t lane = 0; lane < 4; lane++) {
        rotation[lane] = length > 0 ? rotation[lane] / length : lane == 3;
    }
}

static void cross(const double left[3], const double right[3], double out[3]) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        out[axis] = left[(axis + 1) % 3] * right[(axis + 2) % 3] -
                    left[(axis + 2) % 3] * right[(axis + 1) % 3];
    }
}

/* Turns `child` from its parent's space into the space that the parent is in. */
static void compose(const pose *parent, pose *child) {
    const double *turn = parent->rotation;
    double once[3];
    double twice[3];
    double mixed[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        child->position[axis] *= parent->scale[axis];
        child->scale[axis] *= parent->scale[axis];
    }
    cross(turn, child->position, once);
    cross(turn, once, twice);
    cross(turn, child->rotation, mixed);
    double real = turn[3] * child->rotation[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        child->position[axis] += 2 * (turn[3] * once[axis] + twice[axis]) + parent->position[axis];
        real -= turn[axis] * child->rotation[axis];
        child->rotation[axis] =
            turn[3] * child->rotation[axis] + child->rotation[3] * turn[axis] + mixed[axis];
    }
    child->rotation[3] = real;
}

syn_status syn_entity_get_global_pose(syn_world *world, syn_entity entity, syn_pose *out_pose) {
    SYN_REQUIRE(world, out_pose);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    pose global = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    for (; slot; slot = syn_slot_links(&world->entities, slot).parent) {
        syn_ref component = syn_match_component(world, slot, world->engine->pose);
        if (component.pool) {
            pose local;
            read_lanes(component, "position", local.position, 3);
            read_lanes(component, "rotation", local.rotation, 4);
            read_lanes(component, "scale", local.scale, 3);
            normalise(local.rotation);
            compose(&local, &global);
        }
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        out_pose->position[axis] = (float)global.position[axis];
        out_pose->rotation[axis] = (float)global.rotation[axis];
        out_pose->scale[axis] = (float)global.scale[axis];
    }
    out_pose->rotation[3] = (float)global.rotation[3];
    return SYN_OK;
}

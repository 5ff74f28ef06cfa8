#include "world/pose.h"

#include <math.h>

#include "world/edit.h"
#include "world/store.h"

const syn_affine syn_affine_identity = {
    .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .rotation = {0, 0, 0, 1}, .mirror = {1, 1, 1}};

static syn_column *column_named(syn_ref component, const char *name) {
    const syn_type *type = component.pool->type;
    const syn_property *property = syn_schema_property_named(type, syn_text_of(name));
    return component.pool->columns.items[property - type->properties];
}

static void read_lanes(syn_ref component, const char *name, double *out_lanes, uint32_t count) {
    syn_cell cell = syn_column_cell(column_named(component, name), component.row);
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

/* Where a rotation takes one axis. */
static void turn_axis(const double rotation[4], uint32_t axis, double out[3]) {
    uint32_t next = (axis + 1) % 3;
    uint32_t last = (axis + 2) % 3;
    out[axis] = 1 - 2 * (rotation[next] * rotation[next] + rotation[last] * rotation[last]);
    out[next] = 2 * (rotation[axis] * rotation[next] + rotation[last] * rotation[3]);
    out[last] = 2 * (rotation[axis] * rotation[last] - rotation[next] * rotation[3]);
}

syn_affine syn_affine_of(syn_ref component) {
    syn_affine affine = syn_affine_identity;
    if (!component.pool) {
        return affine;
    }
    double scale[3];
    read_lanes(component, "position", affine.position, 3);
    read_lanes(component, "rotation", affine.rotation, 4);
    read_lanes(component, "scale", scale, 3);
    normalise(affine.rotation);
    for (uint32_t axis = 0; axis < 3; axis++) {
        turn_axis(affine.rotation, axis, affine.axes[axis]);
        for (uint32_t lane = 0; lane < 3; lane++) {
            affine.axes[axis][lane] *= scale[axis];
        }
        affine.mirror[axis] = scale[axis] < 0 ? -1 : 1;
    }
    return affine;
}

static void add_vector(const syn_affine *parent, const double vector[3], double sum[3]) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t lane = 0; lane < 3; lane++) {
            sum[lane] += parent->axes[axis][lane] * vector[axis];
        }
    }
}

static void multiply(const double left[4], const double right[4], double out[4]) {
    out[3] = left[3] * right[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t next = (axis + 1) % 3;
        uint32_t last = (axis + 2) % 3;
        out[axis] = left[3] * right[axis] + right[3] * left[axis] + left[next] * right[last] -
                    left[last] * right[next];
        out[3] -= left[axis] * right[axis];
    }
}

syn_affine syn_affine_compose(const syn_affine *parent, const syn_affine *child) {
    syn_affine global = {0};
    double turn[4] = {[3] = child->rotation[3]};
    memcpy(global.position, parent->position, sizeof global.position);
    add_vector(parent, child->position, global.position);
    for (uint32_t axis = 0; axis < 3; axis++) {
        add_vector(parent, child->axes[axis], global.axes[axis]);
        global.mirror[axis] = parent->mirror[axis] * child->mirror[axis];
        /* Seen in a mirror, a turn about either axis in its plane goes the other way. */
        turn[axis] =
            child->rotation[axis] * parent->mirror[(axis + 1) % 3] * parent->mirror[(axis + 2) % 3];
    }
    multiply(parent->rotation, turn, global.rotation);
    return global;
}

syn_pose syn_affine_pose(const syn_affine *affine) {
    syn_pose pose = {.rotation[3] = (float)affine->rotation[3]};
    for (uint32_t axis = 0; axis < 3; axis++) {
        double along[3];
        turn_axis(affine->rotation, axis, along);
        const double *scaled = affine->axes[axis];
        pose.position[axis] = (float)affine->position[axis];
        pose.rotation[axis] = (float)affine->rotation[axis];
        pose.scale[axis] =
            (float)(along[0] * scaled[0] + along[1] * scaled[1] + along[2] * scaled[2]);
    }
    return pose;
}

syn_pose syn_global_pose(const syn_world *world, uint32_t entity) {
    syn_affine global = syn_affine_identity;
    for (; entity; entity = syn_slot_links(&world->entities, entity).parent) {
        syn_ref component = syn_pose_component(world, entity);
        if (component.pool) {
            syn_affine local = syn_affine_of(component);
            global = syn_affine_compose(&local, &global);
        }
    }
    return syn_affine_pose(&global);
}

syn_status syn_entity_get_global_pose(syn_world *world, syn_entity entity, syn_pose *out_pose) {
    SYN_REQUIRE(world, out_pose);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    *out_pose = syn_global_pose(world, slot);
    return SYN_OK;
}

/* Writing. */

static bool are_finite(const float *lanes, uint32_t count) {
    bool finite = true;
    for (uint32_t lane = 0; lane < count; lane++) {
        finite &= isfinite(lanes[lane]) != 0;
    }
    return finite;
}

static bool are_equal(const float *left, const float *right, uint32_t count) {
    bool equal = true;
    for (uint32_t lane = 0; lane < count; lane++) {
        equal &= left[lane] == right[lane];
    }
    return equal;
}

static syn_status write_pose(syn_world *world, const syn_author *author, uint32_t entity,
                             const syn_pose *pose) {
    syn_ref component = syn_pose_component(world, entity);
    syn_affine local = syn_affine_of(component);
    syn_pose old = syn_affine_pose(&local);
    const struct {
        const char *name;
        const float *lanes;
        const float *old_lanes;
        uint32_t count;
    } parts[] = {{"position", pose->position, old.position, 3},
                 {"rotation", pose->rotation, old.rotation, 4},
                 {"scale", pose->scale, old.scale, 3}};
    for (uint32_t index = 0; index < SYN_COUNT_OF(parts); index++) {
        if (are_equal(parts[index].lanes, parts[index].old_lanes, parts[index].count)) {
            continue;
        }
        if (!component.pool) {
            SYN_TRY(syn_add_or_find(world, author, entity, syn_find_pool(world, SYN_TRANSFORM),
                                    syn_text_of(""), true, &component));
        }
        syn_column *column = column_named(component, parts[index].name);
        syn_value value = {.type = column->type};
        memcpy(value.as.vector, parts[index].lanes, parts[index].count * sizeof(float));
        SYN_TRY(column->shadowed ? SYN_OK
                                 : syn_edit_value(world, author, component, column, &value));
    }
    return SYN_OK;
}

syn_status syn_edit_pose(syn_world *world, const syn_author *author, uint32_t entity,
                         const syn_pose *pose) {
    if (!are_finite(pose->position, 3) || !are_finite(pose->rotation, 4) ||
        !are_finite(pose->scale, 3)) {
        return SYN_OK;
    }
    syn_author trusted = *author;
    trusted.trusted = true;
    syn_status status = write_pose(world, &trusted, entity, pose);
    /* An entity with no room for a Transform is no reason to refuse what moved it. */
    return status == SYN_ERR_LIMIT ? SYN_OK : status;
}

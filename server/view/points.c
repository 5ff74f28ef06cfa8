#include "view/points.h"

enum { LEAF_POINTS = 32, MAX_DEPTH = 32 };

/* A float cannot place anything to the metre beyond this. Points out there are still found, since
 * only comparisons with centres choose an octant, but they crowd into a few leaves. */
#define ROOT_HALF 33554432.0

/* Worlds gather round the origin, so at no depth is that on the border of two octants. */
#define ROOT_CENTER (ROOT_HALF / 3)

typedef struct point {
    float position[3];
    uint32_t number;
} point;

typedef struct syn_octant {
    double center[3];
    double half;
    struct syn_octant *parent;
    struct syn_octant *children[8];
    SYN_ARRAY(point) points; /* A leaf has some, and any other none. */
    uint8_t child_count;
    uint8_t depth;
} syn_octant;

typedef struct syn_point_place {
    syn_octant *leaf;
    uint32_t index;
} syn_point_place;

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep */
static void free_octant(syn_octant *octant) {
    if (octant) {
        for (uint32_t child = 0; child < 8; child++) {
            free_octant(octant->children[child]);
        }
        syn_free(octant->points.items);
        syn_free(octant);
    }
}

void syn_points_free(syn_points *points) {
    free_octant(points->root);
    free_octant(points->everywhere);
    syn_free(points->places);
    *points = (syn_points){0};
}

static uint32_t side_of(const syn_octant *octant, const double place[3]) {
    return (uint32_t)(place[0] >= octant->center[0]) |
           (uint32_t)(place[1] >= octant->center[1]) << 1 |
           (uint32_t)(place[2] >= octant->center[2]) << 2;
}

/* Adding. */

static syn_octant *ensure_top(syn_octant **top) {
    if (!*top && (*top = syn_malloc(sizeof **top)) != NULL) {
        **top = (syn_octant){.center = {ROOT_CENTER, ROOT_CENTER, ROOT_CENTER}, .half = ROOT_HALF};
    }
    return *top;
}

static syn_octant *ensure_child(syn_octant *octant, const float position[3]) {
    uint32_t side = side_of(octant, (double[]){position[0], position[1], position[2]});
    syn_octant *child = octant->children[side];
    if (!child && (child = syn_calloc(1, sizeof *child)) != NULL) {
        child->half = octant->half / 2;
        child->parent = octant;
        child->depth = (uint8_t)(octant->depth + 1);
        for (uint32_t axis = 0; axis < 3; axis++) {
            child->center[axis] =
                octant->center[axis] + (side >> axis & 1 ? child->half : -child->half);
        }
        octant->children[side] = child;
        octant->child_count++;
    }
    return child;
}

static bool add_to_leaf(syn_points *points, syn_octant *leaf, point added) {
    bool has_room = leaf && SYN_PUSH(leaf->points, added);
    points->places[added.number] =
        has_room ? (syn_point_place){leaf, leaf->points.count - 1} : (syn_point_place){0};
    return has_room;
}

static bool split(syn_points *points, syn_octant *leaf) {
    bool moved = true;
    for (uint32_t index = 0; index < leaf->points.count; index++) {
        point each = leaf->points.items[index];
        moved &= add_to_leaf(points, ensure_child(leaf, each.position), each);
    }
    SYN_ARRAY_FREE(leaf->points);
    return moved;
}

static syn_octant *make_room(syn_points *points, const float position[3]) {
    syn_octant *octant = ensure_top(&points->root);
    while (octant) {
        if (octant->points.count >= LEAF_POINTS && octant->depth < MAX_DEPTH &&
            !split(points, octant)) {
            return NULL;
        }
        if (octant->child_count == 0) {
            break;
        }
        octant = ensure_child(octant, position);
    }
    return octant;
}

static bool encloses(const syn_octant *octant, const float position[3]) {
    bool is_inside = true;
    for (uint32_t axis = 0; axis < 3; axis++) {
        is_inside &= position[axis] > octant->center[axis] - octant->half &&
                     position[axis] < octant->center[axis] + octant->half;
    }
    return is_inside;
}

bool syn_points_put(syn_points *points, uint32_t number, const float position[3]) {
    if (number >= points->capacity) {
        uint32_t capacity = number + number / 2 + 16;
        if (!syn_resize_zeroed(&points->places, points->capacity, capacity,
                               sizeof *points->places)) {
            return false;
        }
        points->capacity = capacity;
    }
    point put = {.number = number};
    if (position) {
        memcpy(put.position, position, sizeof put.position);
    }
    syn_point_place place = points->places[number];
    if (position && place.leaf && place.leaf != points->everywhere &&
        encloses(place.leaf, position)) {
        place.leaf->points.items[place.index] = put;
        return true;
    }
    syn_points_remove(points, number);
    points->count++;
    return add_to_leaf(
        points, position ? make_room(points, put.position) : ensure_top(&points->everywhere), put);
}

/* Removing. */

void syn_points_remove(syn_points *points, uint32_t number) {
    if (number >= points->capacity || !points->places[number].leaf) {
        return;
    }
    syn_point_place place = points->places[number];
    syn_octant *octant = place.leaf;
    point last = octant->points.items[--octant->points.count];
    octant->points.items[place.index] = last;
    points->places[last.number].index = place.index;
    points->places[number].leaf = NULL;
    points->count--;
    while (octant->parent && octant->points.count == 0 && octant->child_count == 0) {
        syn_octant *parent = octant->parent;
        parent->children[side_of(parent, octant->center)] = NULL;
        parent->child_count--;
        free_octant(octant);
        octant = parent;
    }
}

/* Finding. */

const float *syn_points_get(const syn_points *points, uint32_t number) {
    syn_point_place place = points->places[number];
    return place.leaf == points->everywhere ? NULL : place.leaf->points.items[place.index].position;
}

static bool gather(const syn_octant *leaf, const float center[3], double radius,
                   syn_numbers *found) {
    if (!SYN_RESERVE(*found, leaf->points.count)) {
        return false;
    }
    for (uint32_t index = 0; index < leaf->points.count; index++) {
        const point *each = &leaf->points.items[index];
        found->items[found->count] = each->number;
        found->count += !center || syn_squared_distance(center, each->position) <= radius * radius;
    }
    return true;
}

bool syn_points_find(const syn_points *points, const float center[3], double radius,
                     syn_numbers *found) {
    if (points->everywhere && !gather(points->everywhere, NULL, 0, found)) {
        return false;
    }
    if (!center || !points->root) {
        return true;
    }
    const double low[] = {center[0] - radius, center[1] - radius, center[2] - radius};
    const double high[] = {center[0] + radius, center[1] + radius, center[2] + radius};
    const syn_octant *waiting[7 * MAX_DEPTH + 1];
    uint32_t count = 0;
    waiting[count++] = points->root;
    while (count > 0) {
        const syn_octant *octant = waiting[--count];
        if (octant->child_count == 0 && !gather(octant, center, radius, found)) {
            return false;
        }
        /* The box reaches the sides that have all the bits of its low corner's, and no bit that
         * its high corner's lacks. */
        uint32_t first = side_of(octant, low);
        uint32_t last = side_of(octant, high);
        for (uint32_t side = first; octant->child_count > 0 && side <= last; side++) {
            if ((side & first) == first && (side | last) == last && octant->children[side]) {
                waiting[count++] = octant->children[side];
            }
        }
    }
    return true;
}

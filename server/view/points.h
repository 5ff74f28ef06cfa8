/* Numbered points in an octree, to find those that are near a place. */
#ifndef SYN_SERVER_VIEW_POINTS_H
#define SYN_SERVER_VIEW_POINTS_H

#include "base/array.h"

typedef SYN_ARRAY(uint32_t) syn_numbers;

/** A zeroed set is empty. */
typedef struct syn_points {
    struct syn_octant *root;
    struct syn_octant *everywhere; /**< Those with no position, which are near any place. */
    struct syn_point_place *places;
    uint32_t capacity;
    uint32_t count;
} syn_points;

void syn_points_free(syn_points *points);

/** Adds or moves a point. `position` is finite, or NULL for everywhere. False when out of memory,
 * and then the point may be missing. */
bool syn_points_put(syn_points *points, uint32_t number, const float position[3]);

/** Accepts one that is not there. */
void syn_points_remove(syn_points *points, uint32_t number);

/** The position of one that is there, or NULL for everywhere. It lasts until the set changes. */
const float *syn_points_get(const syn_points *points, uint32_t number);

/** Appends those within `radius` of `center`, which may be NULL for no place, and those that are
 * everywhere. False when out of memory. */
bool syn_points_find(const syn_points *points, const float center[3], double radius,
                     syn_numbers *found);

static inline double syn_squared_distance(const float from[3], const float to[3]) {
    double x = (double)to[0] - from[0];
    double y = (double)to[1] - from[1];
    double z = (double)to[2] - from[2];
    return x * x + y * y + z * z;
}

#endif

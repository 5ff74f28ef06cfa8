/* Selects by distance. An entity that moves looks for the views around it, and a view whose centre
 * has moved for the entities. */
#include <float.h>
#include <math.h>

#include "view/state.h"
#include "world/pose.h"

/** What has entered stays until it is this many radii away. */
#define MARGIN 1.1

/* A view looks around at most once for each millisecond that this many entities would take. */
enum { SCANNED_EACH_MS = 1000, SMALLEST_EXPONENT = -4 };

/* Placing everything again takes a walk of the whole space, so a short gap should not cost one. */
enum { UNUSED_POSITIONS_MS = 60000 };

void syn_near_free(syn_views *views) {
    syn_points_free(&views->positions);
    SYN_ARRAY_FREE(views->moved);
    for (uint32_t index = 0; index < SYN_RADIUS_CLASSES; index++) {
        syn_points_free(&views->viewers[index].centers);
    }
}

/* `position` is NULL for an entity with no pose at or above it. */
static bool is_within(const syn_view *view, const float *position, double radii) {
    const syn_interest *interest = view->interest;
    double reach = interest->radius * radii;
    return !position || (interest->has_center &&
                         syn_squared_distance(interest->center, position) <= reach * reach);
}

/* Views. */

static uint32_t class_of(const syn_view *view) {
    int32_t index = ilogbf(view->interest->radius) - SMALLEST_EXPONENT;
    return index < 0
               ? 0
               : ((uint32_t)index < SYN_RADIUS_CLASSES ? (uint32_t)index : SYN_RADIUS_CLASSES - 1);
}

static void list_viewer(syn_view *view) {
    syn_views *views = view->views;
    syn_viewers *viewers = &views->viewers[class_of(view)];
    viewers->radius = fmax(viewers->radius, view->interest->radius);
    views->viewer_classes |= 1U << class_of(view);
    syn_views_survive(views,
                      syn_points_put(&viewers->centers, view->index, view->interest->center));
}

static void follow_target(syn_view *view, const float *position) {
    syn_interest *interest = view->interest;
    const float *center = position ? position : (const float[3]){0};
    if (!interest->has_center || syn_squared_distance(interest->center, center) > 0) {
        memcpy(interest->center, center, sizeof interest->center);
        interest->has_center = view->has_moved = true;
        list_viewer(view);
        syn_schedule(view, view->next_scan);
    }
}

static bool has_radius(const syn_view *view) {
    return view && view->interest && view->interest->radius > 0;
}

/* Marks those that stay. */
static void drop_distant(syn_view *view) {
    syn_views *views = view->views;
    for (uint32_t index = 0; index < view->slots.count; index++) {
        uint32_t slot = view->slots.items[index];
        if (!view->are_near.items[index]) {
            continue;
        }
        if (has_radius(view) && is_within(view, syn_points_get(&views->positions, slot), MARGIN)) {
            views->nodes[slot].flags |= SYN_KNOWN_NEAR;
        } else {
            syn_unselect(view, slot, syn_find_member(view, slot), SYN_BY_DISTANCE);
        }
    }
}

void syn_near_scan(syn_view *view) {
    syn_views *views = view->views;
    const syn_interest *interest = view->interest;
    view->has_moved = false;
    drop_distant(view);
    views->found.count = 0;
    if (has_radius(view)) {
        syn_views_survive(views, syn_points_find(&views->positions,
                                                 interest->has_center ? interest->center : NULL,
                                                 interest->radius, &views->found));
    }
    for (uint32_t index = 0; index < views->found.count && !view->is_overgrown; index++) {
        if (!(views->nodes[views->found.items[index]].flags & SYN_KNOWN_NEAR)) {
            syn_select(view, views->found.items[index], SYN_BY_DISTANCE);
        }
    }
    for (uint32_t index = 0; index < view->slots.count; index++) {
        views->nodes[view->slots.items[index]].flags &= ~(uint32_t)SYN_KNOWN_NEAR;
    }
    view->next_scan = *views->config.now + view->slots.count / SCANNED_EACH_MS;
}

/* Entities. */

static void offer_to_viewers(syn_views *views, uint32_t slot, const float *position) {
    views->found.count = 0;
    for (uint32_t index = 0, classes = views->viewer_classes; position && classes;
         index++, classes >>= 1) {
        const syn_viewers *viewers = &views->viewers[index];
        syn_views_survive(views, !(classes & 1) || syn_points_find(&viewers->centers, position,
                                                                   viewers->radius, &views->found));
    }
    for (uint32_t index = 0; !position && views->viewer_classes && index < views->all.count;
         index++) {
        syn_list_number(views, &views->found, index);
    }
    for (uint32_t index = 0; index < views->found.count; index++) {
        syn_view *view = views->all.items[views->found.items[index]];
        if (has_radius(view) && is_within(view, position, 1)) {
            syn_select(view, slot, SYN_BY_DISTANCE);
        }
    }
}

static void review_distances(syn_views *views, uint32_t slot) {
    const float *position = syn_points_get(&views->positions, slot);
    const syn_node *node = &views->nodes[slot];
    for (uint32_t index = 0; index < node->members.count; index++) {
        syn_member *member = &node->members.items[index];
        syn_view *view = syn_view_of(views, member);
        if ((member->flags & SYN_BY_DISTANCE) && !is_within(view, position, MARGIN)) {
            syn_unselect(view, slot, member, SYN_BY_DISTANCE);
        }
    }
    offer_to_viewers(views, slot, position);
}

static void set_position(syn_views *views, uint32_t slot, const float *position) {
    if (!syn_views_survive(views, syn_points_put(&views->positions, slot, position))) {
        return;
    }
    syn_node *node = &views->nodes[slot];
    for (uint32_t index = 0; index < node->members.count; index++) {
        const syn_member *member = &node->members.items[index];
        if ((member->flags & SYN_AS_TARGET) && has_radius(syn_view_of(views, member))) {
            follow_target(syn_view_of(views, member), position);
        }
    }
    /* Another kind of edit may take away what else selects it, and it must not leave meanwhile. */
    if (!views->only_writes) {
        review_distances(views, slot);
    } else if (!(node->flags & SYN_MOVED)) {
        node->flags |= SYN_MOVED;
        syn_list_number(views, &views->moved, slot);
    }
}

/* Whether the views that must look around anyway have most of the members. */
static bool most_have_moved(const syn_views *views) {
    uint64_t weight = 0;
    for (uint32_t index = 0; index < views->busy.count; index++) {
        const syn_view *view = views->all.items[views->busy.items[index]];
        weight += view && view->has_moved ? view->slots.count + 1 : 0;
    }
    return 2 * weight > views->member_count + views->all.count;
}

/* Then it costs less for the others to look around too, than for each entity to look for them. */
void syn_near_follow_moved(syn_views *views) {
    bool all_scan = views->moved.count > 0 && most_have_moved(views);
    for (uint32_t index = 0; all_scan && index < views->all.count; index++) {
        syn_view *view = views->all.items[index];
        if (has_radius(view)) {
            view->has_moved = true;
            syn_schedule(view, view->next_scan);
        }
    }
    for (uint32_t index = 0; index < views->moved.count && !views->has_failed; index++) {
        uint32_t slot = views->moved.items[index];
        views->nodes[slot].flags &= ~(uint32_t)SYN_MOVED;
        if (!all_scan && syn_slot_visible(views->entities, slot)) {
            review_distances(views, slot);
        }
    }
    views->moved.count = 0;
}

/* The global pose of an entity, on the way down from a root. */
typedef struct level {
    syn_affine pose;
    uint32_t slot;
    bool has_pose; /* It or an ancestor has. */
} level;

/* Each is the parent of the next. */
typedef SYN_ARRAY(level) descent;

static bool descend(syn_views *views, descent *levels, uint32_t slot) {
    if (!syn_views_survive(views, SYN_RESERVE(*levels, 1))) {
        return false;
    }
    level *next = &levels->items[levels->count++];
    *next = levels->count > 1 ? next[-1] : (level){.pose = syn_affine_identity};
    next->slot = slot;
    syn_ref component = syn_pose_component(views->config.world, slot);
    if (component.pool && syn_is_public_pose(component.pool)) {
        syn_affine local = syn_affine_of(component);
        next->pose = next->has_pose ? syn_affine_compose(&next->pose, &local) : local;
        next->has_pose = true;
    }
    return true;
}

/* `levels` ends with the root's parent, or is empty if it has none. */
static void place_subtree(syn_views *views, descent *levels, uint32_t root) {
    uint32_t base = levels->count;
    for (uint32_t slot = root; slot && !views->has_failed;
         slot = syn_subtree_next(views->entities, root, slot)) {
        while (levels->count > base &&
               levels->items[levels->count - 1].slot != syn_parent_of(views, slot)) {
            levels->count--;
        }
        if (!descend(views, levels, slot)) {
            break;
        }
        const level *own = &levels->items[levels->count - 1];
        float position[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            position[axis] = (float)fmax(fmin(own->pose.position[axis], FLT_MAX), -FLT_MAX);
        }
        if (views->nodes[slot].flags &
            SYN_SHIFTED) { /* A node that is only read takes no memory. */
            views->nodes[slot].flags &= ~(uint32_t)SYN_SHIFTED;
        }
        set_position(views, slot, own->has_pose ? position : NULL);
    }
    levels->count = base;
}

/* The ancestors of an edit's shifted entities, so that each is climbed past only once. */
typedef struct ancestors {
    descent levels;
    syn_table indexes; /* By slot. */
} ancestors;

/* Gives the highest shifted entity at or above `slot`, and has `levels` end with its parent. */
static uint32_t descend_to_shift(syn_views *views, ancestors *known, descent *levels,
                                 uint32_t slot) {
    const uint64_t *found = NULL;
    levels->count = views->path.count = 0;
    for (uint32_t above = syn_parent_of(views, slot); above; above = syn_parent_of(views, above)) {
        found = known->levels.count > 0 ? syn_table_find(&known->indexes, 0, above) : NULL;
        if (found) {
            break;
        }
        syn_list_number(views, &views->path, above);
    }
    syn_views_survive(views, !found || SYN_PUSH(*levels, known->levels.items[*found]));
    while (views->path.count > 0 && !views->has_failed) {
        uint32_t above = views->path.items[--views->path.count];
        if ((views->nodes[above].flags & SYN_SHIFTED) || !descend(views, levels, above)) {
            return above;
        }
        syn_views_survive(views,
                          SYN_PUSH(known->levels, levels->items[levels->count - 1]) &&
                              syn_table_put(&known->indexes, 0, above, known->levels.count - 1));
    }
    return slot;
}

void syn_near_note_shifts(syn_views *views) {
    ancestors known = {.indexes.seed = views->entities->seed};
    descent levels = {0};
    for (uint32_t index = 0; index < views->changed.count; index++) {
        uint32_t slot = views->changed.items[index];
        if (!syn_slot_visible(views->entities, slot)) {
            syn_points_remove(&views->positions, slot);
        } else if (views->nodes[slot].flags & SYN_SHIFTED) {
            place_subtree(views, &levels, descend_to_shift(views, &known, &levels, slot));
        }
    }
    syn_free(levels.items);
    syn_free(known.levels.items);
    syn_table_free(&known.indexes);
}

/* An interest as a whole. */

static void place_all(syn_views *views) {
    const syn_world *world = views->config.world;
    descent levels = {0};
    views->has_positions = true;
    for (uint32_t index = 0; index < world->pools.count; index++) {
        views->posed_pools[index] = syn_is_public_pose(world->pools.items[index]);
    }
    for (uint32_t slot = 1; slot < views->entities->slot_count; slot++) {
        if (syn_slot_visible(views->entities, slot) && !syn_parent_of(views, slot)) {
            place_subtree(views, &levels, slot);
        }
    }
    syn_free(levels.items);
}

void syn_near_begin(syn_view *view) {
    syn_views *views = view->views;
    if (has_radius(view) && !views->has_positions) {
        place_all(views);
    }
    if (views->has_failed) {
        return;
    }
    if (has_radius(view)) {
        uint32_t target = syn_entities_find(views->entities, view->interest->target);
        if (target && syn_view_sight(view, target) != SYN_HIDDEN) {
            follow_target(view, syn_points_get(&views->positions, target));
        }
        list_viewer(view);
    }
    syn_near_scan(view);
}

void syn_near_end(syn_view *view) {
    if (!has_radius(view)) {
        return;
    }
    syn_views *views = view->views;
    syn_viewers *viewers = &views->viewers[class_of(view)];
    syn_points_remove(&viewers->centers, view->index);
    if (viewers->centers.count == 0) {
        viewers->radius = 0;
        views->viewer_classes &= ~(1U << class_of(view));
    }
    views->positions_until = *views->config.now + UNUSED_POSITIONS_MS;
    if (!views->viewer_classes && views->positions_until < views->deadline) {
        views->deadline = views->positions_until;
    }
}

uint64_t syn_near_expire(syn_views *views) {
    if (!views->has_positions || views->viewer_classes) {
        return UINT64_MAX;
    }
    if (*views->config.now < views->positions_until) {
        return views->positions_until;
    }
    SYN_ASSERT(views->moved.count == 0);
    syn_near_free(views);
    views->has_positions = false;
    return UINT64_MAX;
}

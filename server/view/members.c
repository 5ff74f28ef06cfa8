#include "view/state.h"

bool syn_cover_slots(syn_views *views) {
    uint32_t count = views->entities->capacity;
    if (count > views->node_count && !views->has_failed) {
        /* The first are left untouched, so that a small view of a large world costs little. */
        bool has_grown = views->nodes ? syn_resize_zeroed(&views->nodes, views->node_count, count,
                                                          sizeof(syn_node))
                                      : syn_ensure_optional(&views->nodes, count, sizeof(syn_node));
        views->node_count = syn_views_survive(views, has_grown) ? count : views->node_count;
    }
    return !views->has_failed;
}

/* Where the view's member is, or would go. */
static uint32_t place_of(const syn_node *node, uint32_t view) {
    uint32_t low = 0;
    for (uint32_t high = node->members.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (node->members.items[middle].view < view) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

syn_member *syn_find_member(const syn_view *view, uint32_t slot) {
    const syn_node *node = &view->views->nodes[slot];
    uint32_t place = place_of(node, view->index);
    return place < node->members.count && node->members.items[place].view == view->index
               ? &node->members.items[place]
               : NULL;
}

static void count_children(syn_views *views, uint32_t slot) {
    syn_node *node = &views->nodes[slot];
    if (node->flags & SYN_COUNTED) {
        return;
    }
    node->flags |= SYN_COUNTED;
    for (uint32_t child = syn_slot_links(views->entities, slot).first_child; child;
         child = syn_slot_links(views->entities, child).next) {
        views->nodes[child].rank = ++views->last_rank;
        node->child_count++;
    }
}

/* Most entities are in few views, so an array starts with room for one. */
static bool make_room(syn_node *node) {
    uint32_t capacity = node->members.count + node->members.count / 2 + 1;
    if (node->members.count == node->members.capacity) {
        if (!syn_resize(&node->members.items, capacity, sizeof(syn_member))) {
            return false;
        }
        node->members.capacity = capacity;
    }
    return true;
}

/* Its parent is a member already. */
static syn_member *add_member(syn_view *view, uint32_t slot) {
    syn_views *views = view->views;
    syn_node *node = &views->nodes[slot];
    if (!syn_views_survive(views, make_room(node) && SYN_RESERVE(view->are_near, 1) &&
                                      SYN_PUSH(view->slots, slot))) {
        return NULL;
    }
    view->are_near.items[view->are_near.count++] = false;
    count_children(views, slot);
    uint32_t place = place_of(node, view->index);
    syn_member *member = &node->members.items[place];
    memmove(member + 1, member, (node->members.count++ - place) * sizeof *member);
    *member =
        (syn_member){.view = view->index, .flags = SYN_ATTACHED, .position = view->slots.count - 1};
    views->member_count++;
    uint32_t parent = syn_parent_of(views, slot);
    if (parent) {
        syn_find_member(view, parent)->children++;
    }
    return member;
}

syn_member *syn_ensure_member(syn_view *view, uint32_t slot) {
    syn_views *views = view->views;
    syn_member *member = NULL;
    views->path.count = 0;
    for (uint32_t each = slot; each && (member = syn_find_member(view, each)) == NULL;
         each = syn_parent_of(views, each)) {
        syn_list_number(views, &views->path, each);
    }
    while (views->path.count > 0 && !views->has_failed) {
        member = add_member(view, views->path.items[--views->path.count]);
    }
    return views->has_failed ? NULL : member;
}

void syn_remove_member(syn_view *view, uint32_t slot) {
    syn_node *node = &view->views->nodes[slot];
    syn_member *member = syn_find_member(view, slot);
    uint32_t last = view->slots.items[--view->slots.count];
    view->slots.items[member->position] = last;
    view->are_near.items[member->position] = view->are_near.items[--view->are_near.count];
    syn_find_member(view, last)->position = member->position;
    const syn_member *end = node->members.items + node->members.count--;
    memmove(member, member + 1, (size_t)(end - member - 1) * sizeof *member);
    view->views->member_count--;
    if (node->members.count == 0) {
        SYN_ARRAY_FREE(node->members);
    }
}

void syn_detach_member(syn_view *view, syn_member *member, uint32_t parent) {
    if (parent && (member->flags & SYN_ATTACHED)) {
        syn_member *above = syn_find_member(view, parent);
        above->children--;
        above->placed_children -= (member->flags & SYN_PLACED) != 0;
        syn_doubt(view, parent, above);
    }
    member->flags &= ~(uint32_t)(SYN_ATTACHED | SYN_PLACED);
}

void syn_attach_member(syn_view *view, uint32_t slot) {
    syn_member *member = syn_find_member(view, slot);
    if (!(member->flags & SYN_ATTACHED)) {
        syn_member *above = syn_ensure_member(view, syn_parent_of(view->views, slot));
        member->flags |= SYN_ATTACHED;
        if (above) {
            above->children++;
        }
    }
}

void syn_doubt(syn_view *view, uint32_t slot, syn_member *member) {
    if (!(member->flags & SYN_IN_DOUBT)) {
        member->flags |= SYN_IN_DOUBT;
        syn_list_number(view->views, &view->doubted, slot);
        syn_unsettle(view);
    }
}

static void set_flags(syn_view *view, syn_member *member, uint32_t flags) {
    member->flags = flags;
    view->are_near.items[member->position] = flags & SYN_BY_DISTANCE;
}

syn_member *syn_select(syn_view *view, uint32_t slot, uint32_t reason) {
    syn_views *views = view->views;
    syn_member *member = syn_find_member(view, slot);
    if (member && (member->flags & SYN_SELECTED)) {
        set_flags(view, member, member->flags | reason);
        return member;
    }
    if (syn_view_sight(view, slot) == SYN_HIDDEN) {
        return NULL;
    }
    bool is_full =
        view->selected_count >= views->config.max_selected && view->interest != views->everything;
    if (is_full || (!member && views->member_count >= SYN_MAX_VIEW_MEMBERS)) {
        view->is_overgrown = true;
        view->is_over_own_limit = is_full;
        syn_schedule(view, 0);
        return NULL;
    }
    member = member ? member : syn_ensure_member(view, slot);
    if (member) {
        set_flags(view, member, member->flags | reason);
        view->selected_count++;
        if (!(member->flags & SYN_SENT) && !(views->nodes[slot].flags & SYN_CREATED)) {
            syn_enqueue(view, slot);
        }
    }
    return member;
}

void syn_unselect(syn_view *view, uint32_t slot, syn_member *member, uint32_t reasons) {
    if (!(member->flags & reasons)) {
        return;
    }
    set_flags(view, member, member->flags & ~reasons);
    member->levels = reasons & SYN_BY_SUBTREE ? 0 : member->levels;
    if (!(member->flags & SYN_SELECTED)) {
        view->selected_count--;
        syn_doubt(view, slot, member);
    }
}

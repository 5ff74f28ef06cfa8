/* A peer makes each entity that it is sent the last child of its parent. Where the space has it
 * earlier, the peer is told which of the siblings that it has comes next. */
#include "view/state.h"

typedef struct sibling {
    uint64_t rank;
    uint32_t parent;
    uint32_t slot;
} sibling;

typedef SYN_ARRAY(sibling) siblings;

static int compare(const void *left, const void *right) {
    const sibling *first = left;
    const sibling *second = right;
    return first->parent != second->parent
               ? (first->parent > second->parent) - (first->parent < second->parent)
               : (first->rank > second->rank) - (first->rank < second->rank);
}

static bool is_placed(const syn_view *view, uint32_t slot) {
    const syn_member *member = syn_find_member(view, slot);
    return member && (member->flags & SYN_PLACED);
}

/* Sorts those of `slots` that the peer has under a parent. */
static void sort(const syn_view *view, const syn_numbers *slots, siblings *out) {
    syn_views *views = view->views;
    if (!syn_views_survive(views, SYN_RESERVE(*out, slots->count))) {
        return;
    }
    for (uint32_t index = 0; index < slots->count; index++) {
        uint32_t slot = slots->items[index];
        if (syn_parent_of(views, slot) && is_placed(view, slot)) {
            out->items[out->count++] =
                (sibling){views->nodes[slot].rank, syn_parent_of(views, slot), slot};
        }
    }
    if (out->count > 1) {
        qsort(out->items, out->count, sizeof *out->items, compare);
    }
}

typedef struct search {
    uint32_t steps_left;
    siblings placed;
} search;

/* Walking the siblings is quick where the view has many of them. Once that has taken as many steps
 * as the view has entities, it is quicker to sort those. */
static uint32_t find_next(const syn_view *view, const sibling *entity, search *state) {
    for (uint32_t next = entity->slot; state->steps_left > 0; state->steps_left--) {
        next = syn_slot_links(view->views->entities, next).next;
        if (!next || is_placed(view, next)) {
            return next;
        }
    }
    if (state->placed.count == 0) {
        sort(view, &view->slots, &state->placed);
    }
    const sibling *found =
        view->views->has_failed || state->placed.count == 0
            ? NULL
            : bsearch(entity, state->placed.items, state->placed.count, sizeof *entity, compare);
    bool has_next = found && found + 1 < state->placed.items + state->placed.count &&
                    found[1].parent == entity->parent;
    return has_next ? found[1].slot : 0;
}

/* From the last to the first, so that each goes before one that is in its place. */
void syn_mend_order(syn_view *view) {
    syn_views *views = view->views;
    if (views->misplaced.count == 0) {
        return;
    }
    siblings misplaced = {0};
    search state = {.steps_left = view->slots.count};
    sort(view, &views->misplaced, &misplaced);
    for (uint32_t index = misplaced.count; index-- > 0;) {
        uint32_t next = find_next(view, &misplaced.items[index], &state);
        if (next) {
            syn_write_view_change(view, SYN_VIEW_BEFORE, misplaced.items[index].slot);
            syn_encode_reference(&view->stream.encoder, &view->stream.records,
                                 syn_slot_id(views->entities, next));
        }
    }
    views->misplaced.count = 0;
    syn_free(misplaced.items);
    syn_free(state.placed.items);
}

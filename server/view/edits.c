/* Follows an edit. What it did to the entities that a peer has is forwarded entry by entry. Its
 * creations and changes of parent are sent as they ended, since only then is it known who has them.
 */
#include "view/state.h"

enum { MAX_FEW_WRITES = 8 };

/* Entry by entry. */

/* Under read rules, what may have been hidden for a moment is restated instead. What is destroyed
 * needs neither. */
static bool is_withheld(syn_views *views, const syn_entry *entry) {
    syn_node *node = &views->nodes[entry->entity];
    if (entry->kind == SYN_ENTRY_DESTROY || entry->kind == SYN_ENTRY_REMOVE ||
        !(node->flags & SYN_REJUDGED)) {
        return false;
    }
    node->flags |= SYN_WITHHELD;
    return true;
}

static void forward(syn_views *views, const syn_entry *entry) {
    const syn_node *node = &views->nodes[entry->entity];
    const syn_pool *pool =
        syn_entry_has_component(entry) ? views->config.world->pools.items[entry->pool] : NULL;
    bool withholds = is_withheld(views, entry);
    syn_stream_mark mark = {*views->config.now, views->author};
    for (uint32_t index = 0; index < node->members.count; index++) {
        const syn_member *member = &node->members.items[index];
        syn_view *view = syn_view_of(views, member);
        if ((member->flags & SYN_SENT) && !view->is_spared && !(withholds && view->is_restricted) &&
            syn_member_shows(view, member, pool)) {
            syn_stream_write_effect(&view->stream, entry, 1, mark);
            syn_unsettle(view);
        }
    }
}

/* As the step of an avatar is. In a crowd, forwarding these is most of the server's work. */
static bool is_few_writes(const syn_views *views, const syn_entry *entries, uint32_t count) {
    bool is_few = views->only_writes && count <= MAX_FEW_WRITES;
    for (const syn_entry *entry = entries; is_few && entry < entries + count; entry++) {
        is_few = entry->entity == entries->entity &&
                 !syn_is_private(views->config.world->pools.items[entry->pool]) &&
                 !(entry->flags & (SYN_ENTRY_IMPLIED | SYN_ENTRY_IS_ABSENT)) &&
                 !syn_entry_column(views->config.world, entry)->is_blob;
    }
    return is_few;
}

static void forward_few(syn_views *views, const syn_entry *entries, uint32_t count) {
    const syn_node *node = &views->nodes[entries->entity];
    syn_stream_mark mark = {*views->config.now, views->author};
    for (uint32_t index = 0; index < node->members.count; index++) {
        const syn_view *view = syn_view_of(views, &node->members.items[index]);
        syn_stream_prefetch(&view->stream);
        SYN_PREFETCH(&view->is_spared);
    }
    for (uint32_t index = 0; index < node->members.count; index++) {
        syn_member *member = &node->members.items[index];
        syn_view *view = syn_view_of(views, member);
        if ((member->flags & SYN_SENT) && !view->is_spared) {
            bool is_first = view->stream.records.length == 0;
            syn_stream_write_few(&view->stream, entries, count, mark, &member->prefix);
            if (syn_views_survive(views, !view->stream.records.failed) && is_first) {
                views->config.wrote(view->owner);
            }
        }
    }
}

static void recount(syn_views *views, uint32_t parent, uint32_t change) {
    if (views->nodes[parent].flags & SYN_COUNTED) {
        views->nodes[parent].child_count += change;
        syn_mark_node(views, parent, SYN_RECOUNTED);
    }
}

static void note_parent(syn_views *views, const syn_entry *entry) {
    syn_node *node = &views->nodes[entry->entity];
    for (uint32_t index = 0; index < node->members.count; index++) {
        syn_member *member = &node->members.items[index];
        syn_detach_member(syn_view_of(views, member), member, entry->before.parent);
    }
    recount(views, entry->before.parent, UINT32_MAX);
    recount(views, entry->after.parent, 1);
    node->rank = ++views->last_rank;
    syn_mark_node(views, entry->entity, SYN_REPARENTED | SYN_SHIFTED);
}

static void note_destroy(syn_views *views, uint32_t slot) {
    const syn_node *node = &views->nodes[slot];
    for (uint32_t index = 0; index < node->members.count; index++) {
        syn_member *member = &node->members.items[index];
        member->flags |= member->flags & SYN_SENT ? SYN_WAS_SENT : 0;
        member->flags &= ~(uint32_t)(SYN_SENT | SYN_PLACED | SYN_PARTIAL);
    }
    syn_mark_node(views, slot, SYN_DESTROYED);
}

static void note_entry(syn_views *views, const syn_entry *entry, bool is_forwarded) {
    if (entry->kind == SYN_ENTRY_CREATE) {
        syn_mark_node(views, entry->entity, SYN_CREATED | SYN_SHIFTED);
    } else if (entry->kind == SYN_ENTRY_PARENT) {
        SYN_ASSERT(entry->before.parent != entry->after.parent);
        note_parent(views, entry);
    } else if (entry->kind < SYN_ENTRY_MESSAGE && !is_forwarded) {
        forward(views, entry);
    }
    if (entry->kind == SYN_ENTRY_DESTROY) {
        note_destroy(views, entry->entity);
    } else if (syn_entry_has_component(entry)) {
        bool shifts =
            views->has_positions && views->config.world->pools.items[entry->pool]->is_pose;
        bool retypes = views->by_type.count > 0 && syn_entry_is_existence(entry);
        if (shifts || retypes) {
            syn_mark_node(views, entry->entity,
                          (shifts ? SYN_SHIFTED : 0U) | (retypes ? SYN_RETYPED : 0U));
        }
    }
}

/* An entity that went before a sibling needs a rank in between, so all of them get new ones. No
 * peer can then take an arrival for the last. */
static void rank_placed(syn_views *views, const syn_entry *entries, uint32_t count) {
    uint64_t old_rank = views->last_rank;
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        bool is_placed = entry->kind == SYN_ENTRY_PARENT && entry->after.place.next_shared;
        uint32_t child =
            is_placed ? syn_slot_links(views->entities, entry->after.parent).first_child : 0;
        if (!child || views->nodes[child].rank > old_rank) {
            continue;
        }
        for (; child; child = syn_slot_links(views->entities, child).next) {
            views->nodes[child].rank = ++views->last_rank;
        }
        const syn_node *parent = &views->nodes[entry->after.parent];
        for (uint32_t index = 0; index < parent->members.count; index++) {
            parent->members.items[index].last_rank = views->last_rank;
        }
    }
}

static void note_entries(syn_views *views, const syn_entry *entries, uint32_t count) {
    views->only_writes = views->changed.count == 0;
    for (uint32_t index = 0; views->only_writes && index < count; index++) {
        views->only_writes = entries[index].kind == SYN_ENTRY_VALUE;
    }
    bool is_few = is_few_writes(views, entries, count);
    if (is_few) {
        forward_few(views, entries, count);
    }
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        note_entry(views, entry, is_few);
    }
    if (!views->only_writes) {
        rank_placed(views, entries, count);
    }
}

/* Entity by entity. */

/* This comes first, so that what the edit has destroyed counts towards no limit. */
static void release_destroyed(syn_views *views, uint32_t slot) {
    const syn_node *node = &views->nodes[slot];
    for (uint32_t index = 0; index < node->members.count; index++) {
        syn_member *member = &node->members.items[index];
        syn_unselect(syn_view_of(views, member), slot, member, SYN_SELECTED);
    }
}

static void select_changed(syn_views *views, uint32_t slot) {
    uint32_t flags = views->nodes[slot].flags;
    if (flags & (SYN_CREATED | SYN_REPARENTED | SYN_REJUDGED)) {
        syn_terms_note_parent(views, slot);
    }
    if (flags & SYN_RETYPED) {
        syn_terms_note_components(views, slot);
    }
    if (flags & SYN_REJUDGED) {
        syn_rights_offer_own(views, slot);
    }
}

static void list_work(syn_views *views, uint32_t slot) {
    const syn_node *node = &views->nodes[slot];
    if (!(node->flags & (SYN_CREATED | SYN_REPARENTED | SYN_RECOUNTED | SYN_REJUDGED))) {
        return;
    }
    for (uint32_t index = 0; index < node->members.count; index++) {
        syn_member *member = &node->members.items[index];
        syn_view *view = syn_view_of(views, member);
        syn_attach_member(view, slot);
        syn_doubt(view, slot, member);
        if ((node->flags & SYN_REJUDGED) && view->is_restricted) {
            syn_list_number(views, &view->rejudged, slot);
        }
        if ((node->flags & SYN_CREATED) || (member->flags & (SYN_SENT | SYN_PLACED)) == SYN_SENT) {
            syn_list_number(views, &view->arrivals, slot);
        }
    }
}

static void visit_changed(syn_views *views, void (*visit)(syn_views *, uint32_t)) {
    for (uint32_t index = 0; index < views->changed.count && !views->has_failed; index++) {
        if (syn_slot_visible(views->entities, views->changed.items[index])) {
            visit(views, views->changed.items[index]);
        }
    }
}

/* The author. */

static bool knows(const syn_view *author, uint32_t slot) {
    return !slot || syn_slot_is_fresh(author->views->entities, slot) || syn_view_has(author, slot);
}

static bool knows_all(const syn_view *author, const syn_entry *entries, uint32_t count) {
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (syn_entry_changes_state(entry) &&
            (!knows(author, entry->entity) ||
             (entry->kind == SYN_ENTRY_PARENT && !knows(author, entry->after.parent)))) {
            return false;
        }
    }
    return true;
}

/* Whether the edit has given it another place, parent or type. A new place is judged only at the
 * next frame, so it may be selected now and leave all the same. */
static bool may_be_taken_out(const syn_views *views, uint32_t slot) {
    return (views->nodes[slot].flags & (SYN_LISTED | SYN_CREATED)) == SYN_LISTED &&
           syn_slot_lifetime(views->entities, slot) != SYN_LIFETIME_SESSION;
}

/* What a peer is working on stays a while, so that it does not go between two of its edits. */
static void keep_edited(syn_view *author, const syn_entry *entries, uint32_t count) {
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (!syn_entry_changes_state(entry) || (entry->flags & SYN_ENTRY_IMPLIED) ||
            !syn_slot_visible(author->views->entities, entry->entity)) {
            continue;
        }
        syn_member *member = syn_find_member(author, entry->entity);
        if (!member || !(member->flags & SYN_SENT)) {
            syn_view_add(author, entry->entity);
        } else if (((member->flags & SYN_KEPT) || may_be_taken_out(author->views, entry->entity)) &&
                   syn_view_sight(author, entry->entity) != SYN_HIDDEN) {
            syn_keep(author, entry->entity, member);
        }
    }
}

/* The whole. */

static void follow_marks(syn_views *views) {
    for (uint32_t index = 0; index < views->changed.count; index++) {
        if (views->nodes[views->changed.items[index]].flags & SYN_DESTROYED) {
            release_destroyed(views, views->changed.items[index]);
        }
    }
    visit_changed(views, select_changed);
    if (views->has_positions) {
        syn_near_note_shifts(views);
    }
}

bool syn_views_note_edit(syn_views *views, const syn_entry *entries, uint32_t count,
                         syn_view *author, bool may_spare) {
    if (!views->nodes || !syn_cover_slots(views)) {
        return false;
    }
    bool is_plain = views->restricted_count == 0 || syn_rights_note_edit(views, entries, count);
    bool spares = author && may_spare && (is_plain || !author->is_restricted) &&
                  knows_all(author, entries, count);
    if (spares) {
        author->is_spared = true;
    }
    views->author = entries->actor;
    note_entries(views, entries, count);
    follow_marks(views);
    if (author) {
        keep_edited(author, entries, count);
    }
    visit_changed(views, list_work);
    syn_settle_views(views);
    if (spares) {
        author->is_spared = false;
    }
    return spares;
}

void syn_views_end_edit(syn_views *views) {
    for (uint32_t index = 0; index < views->changed.count && !views->has_failed; index++) {
        uint32_t slot = views->changed.items[index];
        syn_node *node = &views->nodes[slot];
        if (syn_slot_visible(views->entities, slot)) {
            for (uint32_t member = 0; (node->flags & SYN_DESTROYED) && member < node->members.count;
                 member++) {
                node->members.items[member].flags &= ~(uint32_t)SYN_WAS_SENT;
            }
            node->flags &= SYN_COUNTED | SYN_MOVED;
            continue;
        }
        while (node->members.count > 0) {
            syn_remove_member(syn_view_of(views, &node->members.items[node->members.count - 1]),
                              slot);
        }
        *node = (syn_node){0};
    }
    views->changed.count = 0;
    views->only_writes = false;
}

void syn_views_note_types(syn_views *views) {
    const syn_world *world = views->config.world;
    for (uint32_t index = 0; index < views->all.count; index++) {
        if (views->all.items[index]) {
            syn_encoder_forget_shapes(&views->all.items[index]->stream.encoder);
        }
    }
    if (!views->has_positions || !syn_cover_slots(views)) {
        return;
    }
    for (uint32_t index = 0; index < world->pools.count; index++) {
        syn_pool *pool = world->pools.items[index];
        for (uint32_t row = 0;
             syn_is_public_pose(pool) != views->posed_pools[index] && row < pool->row_count;
             row++) {
            if (syn_ref_visible((syn_ref){pool, row})) {
                syn_mark_node(views, pool->rows[row].entity, SYN_SHIFTED);
            }
        }
        views->posed_pools[index] = syn_is_public_pose(pool);
    }
    syn_near_note_shifts(views);
    syn_views_end_edit(views);
}

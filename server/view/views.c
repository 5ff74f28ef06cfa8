/* The life of views, their interests, and the work that waits for the next frame. */
#include "view/state.h"

enum { KEEP_MS = 1000 };

syn_views *syn_views_create(const syn_views_config *config) {
    syn_views *views = syn_calloc(1, sizeof *views);
    if (views && (syn_interest_create(&views->everything) != SYN_OK ||
                  syn_interest_add_roots(views->everything, SYN_ANY_DEPTH) != SYN_OK)) {
        syn_views_destroy(views);
        return NULL;
    }
    if (views) {
        views->config = *config;
        views->entities = &config->world->entities;
        views->by_entity.seed = views->by_type.seed = views->entities->seed;
        views->deadline = UINT64_MAX;
    }
    return views;
}

void syn_views_destroy(syn_views *views) {
    if (!views) {
        return;
    }
    SYN_ASSERT(views->member_count == 0);
    syn_numbers *lists[] = {&views->free_indices, &views->unsettled, &views->busy,
                            &views->changed,      &views->path,      &views->found,
                            &views->misplaced,    &views->entered};
    for (uint32_t index = 0; index < SYN_COUNT_OF(lists); index++) {
        syn_free(lists[index]->items);
    }
    syn_near_free(views);
    syn_interest_destroy(views->everything);
    syn_table_free(&views->by_entity);
    syn_table_free(&views->by_type);
    syn_free(views->nodes);
    syn_free(views->all.items);
    syn_free(views);
}

bool syn_views_have_failed(const syn_views *views) {
    return views->has_failed;
}

/* Lists of work. They may name a view that has closed, or another in its place. */

void syn_unsettle(syn_view *view) {
    if (!view->is_unsettled) {
        view->is_unsettled = true;
        syn_list_number(view->views, &view->views->unsettled, view->index);
    }
}

void syn_settle_views(syn_views *views) {
    for (uint32_t index = 0; index < views->unsettled.count && !views->has_failed; index++) {
        syn_view *view = views->all.items[views->unsettled.items[index]];
        if (view && view->is_unsettled) {
            syn_view_settle(view);
        }
    }
    views->unsettled.count = 0;
}

void syn_schedule(syn_view *view, uint64_t time) {
    syn_views *views = view->views;
    views->deadline = time < views->deadline ? time : views->deadline;
    view->due = view->is_busy && view->due < time ? view->due : time;
    if (!view->is_busy) {
        view->is_busy = true;
        syn_list_number(views, &views->busy, view->index);
    }
}

/* Those that are kept for a while. */

void syn_keep(syn_view *view, uint32_t slot, syn_member *member) {
    syn_views *views = view->views;
    if (!(member->flags & SYN_KEPT)) {
        view->kept_until = view->kept.count ? view->kept_until : *views->config.now + KEEP_MS;
        syn_list_number(views, &view->kept, slot);
        syn_schedule(view, view->kept_until);
    }
    member->flags |= SYN_KEPT | SYN_RECENT;
}

void syn_view_add(syn_view *view, uint32_t slot) {
    syn_views *views = view->views;
    syn_member *member = syn_cover_slots(views) && syn_view_sight(view, slot) != SYN_HIDDEN
                             ? syn_ensure_member(view, slot)
                             : NULL;
    if (!member) {
        return;
    }
    if ((member->flags & SYN_KEPT) || !(member->flags & SYN_SELECTED)) {
        syn_keep(view, slot, member);
    }
    if (!(member->flags & SYN_SENT)) {
        syn_list_number(views, &view->arrivals, slot);
        syn_unsettle(view);
    }
}

/* Lets go of those that lack the flags of `spared`, or of all for 0. */
static void release_kept(syn_view *view, uint32_t spared) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < view->kept.count; index++) {
        uint32_t slot = view->kept.items[index];
        syn_member *member = syn_find_member(view, slot);
        if (member && (member->flags & spared)) {
            member->flags &= ~spared;
            view->kept.items[count++] = slot;
        } else if (member) {
            member->flags &= ~(uint32_t)SYN_KEPT;
            syn_doubt(view, slot, member);
        }
    }
    view->kept.count = count;
    view->kept_until = *view->views->config.now + KEEP_MS;
}

void syn_view_review(syn_view *view, uint32_t slot) {
    syn_member *member = syn_cover_slots(view->views) ? syn_find_member(view, slot) : NULL;
    if (member) {
        syn_doubt(view, slot, member);
    }
}

/* Interests. */

static void end_interest(syn_view *view) {
    if (view->interest) {
        syn_terms_end(view);
        syn_near_end(view);
    }
    view->interest = NULL;
}

/* Nothing is sent until the view next settles, so what both interests select never leaves. */
static void follow(syn_view *view, syn_interest *interest) {
    end_interest(view);
    for (uint32_t index = 0; index < view->slots.count; index++) {
        uint32_t slot = view->slots.items[index];
        syn_unselect(view, slot, syn_find_member(view, slot), SYN_SELECTED ^ SYN_BY_DISTANCE);
    }
    view->interest = interest;
    view->is_overgrown = false;
    syn_near_begin(view);
    if (interest) {
        syn_terms_begin(view);
    }
    syn_requeue(view);
}

static syn_status fail_overgrown(const syn_view *view) {
    const syn_views_config *config = &view->views->config;
    if (view->is_over_own_limit) {
        return syn_fail(config->world, SYN_ERR_LIMIT,
                        "the interest selects more than %u entities, which is the server's limit "
                        "(--max-view): narrow it, or ask for everything",
                        config->max_selected);
    }
    return syn_fail(config->world, SYN_ERR_LIMIT,
                    "the views of this space would have more than %u entities in all, which is the "
                    "limit: narrow the interest, or ask for everything",
                    SYN_MAX_VIEW_MEMBERS);
}

static syn_status try_interest(syn_view *view, syn_interest *interest) {
    syn_views *views = view->views;
    syn_interest *former = view->interest;
    syn_status status = SYN_OK;
    if (syn_cover_slots(views)) {
        follow(view, interest);
    }
    if (view->is_overgrown && !views->has_failed) {
        status = fail_overgrown(view);
        follow(view, former);
    }
    if (views->has_failed) {
        end_interest(view);
        return syn_fail_memory(views->config.world);
    }
    return status;
}

syn_status syn_view_set_interest(syn_view *view, syn_interest *interest) {
    SYN_TRY(try_interest(view, interest));
    release_kept(view, 0);
    view->is_loading = true;
    syn_schedule(view, 0);
    return SYN_OK;
}

/* One view. */

syn_status syn_view_open(syn_views *views, const syn_viewer *viewer, syn_interest *interest,
                         syn_view **out_view) {
    syn_view *view = syn_calloc(1, sizeof *view);
    *out_view = NULL;
    /* With room to note every index as free, closing cannot fail. */
    if (!view || !SYN_RESERVE(views->all, 1) ||
        !SYN_RESERVE(views->free_indices, views->all.count + 1 - views->free_indices.count)) {
        syn_free(view);
        return syn_fail_memory(views->config.world);
    }
    view->views = views;
    view->owner = viewer->owner;
    view->reader = viewer->reader;
    view->is_restricted = viewer->is_restricted;
    views->restricted_count += view->is_restricted;
    view->index = views->free_indices.count ? views->free_indices.items[--views->free_indices.count]
                                            : views->all.count++;
    views->all.items[view->index] = view;
    syn_encoder_init(&view->stream.encoder, views->config.world, SYN_FOR_PEERS);
    syn_status status = try_interest(view, interest ? interest : views->everything);
    if (status == SYN_ERR_MEMORY) {
        syn_view_close(view);
    } else {
        *out_view = view;
    }
    return status;
}

void syn_view_close(syn_view *view) {
    if (!view) {
        return;
    }
    syn_views *views = view->views;
    end_interest(view);
    syn_buffer_free(&view->asked_tail);
    syn_buffer_free(&view->open_tail);
    while (view->slots.count > 0) {
        syn_remove_member(view, view->slots.items[view->slots.count - 1]);
    }
    views->all.items[view->index] = NULL;
    views->restricted_count -= view->is_restricted;
    views->free_indices.items[views->free_indices.count++] = view->index;
    syn_numbers *lists[] = {&view->slots,     &view->doubted, &view->arrivals,
                            &view->newcomers, &view->kept,    &view->rejudged};
    for (uint32_t index = 0; index < SYN_COUNT_OF(lists); index++) {
        syn_free(lists[index]->items);
    }
    syn_free(view->are_near.items);
    syn_free(view->waiting.items);
    syn_stream_free(&view->stream);
    syn_free(view);
}

syn_stream *syn_view_stream(syn_view *view) {
    return &view->stream;
}

void syn_view_restart(syn_view *view) {
    syn_stream_restart(&view->stream);
    for (uint32_t index = 0; index < view->slots.count; index++) {
        syn_find_member(view, view->slots.items[index])->prefix = 0;
    }
}

void syn_view_set_reader(syn_view *view, const syn_writer *reader) {
    view->reader = *reader;
}

void syn_view_next(syn_view *view) {
    if (view->unread_chunks > 0) {
        view->unread_chunks--;
        syn_schedule(view, 0);
    }
}

bool syn_view_has(const syn_view *view, uint32_t slot) {
    const syn_member *member = slot < view->views->node_count ? syn_find_member(view, slot) : NULL;
    return member && (member->flags & (SYN_SENT | SYN_WAS_SENT));
}

uint32_t syn_view_size(const syn_view *view) {
    return view->slots.count;
}

/* All views. */

void syn_views_tell(syn_views *views, uint32_t slot, const syn_pool *pool,
                    const syn_buffer *records, const syn_view *except) {
    for (uint32_t index = 0; slot < views->node_count && index < views->nodes[slot].members.count;
         index++) {
        const syn_member *member = &views->nodes[slot].members.items[index];
        syn_view *view = syn_view_of(views, member);
        if ((member->flags & (SYN_SENT | SYN_WAS_SENT)) && view != except &&
            syn_member_shows(view, member, pool)) {
            SYN_ASSERT(!view->stream.open_kind || views->has_failed);
            syn_buffer_append_buffer(&view->stream.records, records);
            views->config.wrote(view->owner);
        }
    }
}

uint64_t syn_views_deadline(const syn_views *views) {
    return views->unsettled.count > 0 || views->moved.count > 0 ? 0 : views->deadline;
}

static void attend(syn_view *view) {
    syn_views *views = view->views;
    uint64_t now = *views->config.now;
    if (view->kept.count > 0 && now >= view->kept_until) {
        release_kept(view, SYN_RECENT);
    }
    if (view->has_moved && now >= view->next_scan) {
        syn_near_scan(view);
    }
    if (view->is_overgrown) {
        fail_overgrown(view);
        views->config.overgrew(view->owner);
        follow(view, NULL);
    }
    syn_view_settle(view);
    bool may_go_on = syn_send_chunk(view);
    view->is_busy = false;
    if (may_go_on) {
        syn_schedule(view, now + 1);
    }
    if (view->kept.count > 0) {
        syn_schedule(view, view->kept_until);
    }
    if (view->has_moved) {
        syn_schedule(view, view->next_scan);
    }
}

void syn_views_update(syn_views *views) {
    uint64_t now = *views->config.now;
    if (now < syn_views_deadline(views) || !syn_cover_slots(views)) {
        return;
    }
    syn_near_follow_moved(views);
    syn_numbers busy = views->busy;
    views->busy = (syn_numbers){0};
    for (uint32_t index = 0; index < busy.count && !views->has_failed; index++) {
        syn_view *view = views->all.items[busy.items[index]];
        if (view && view->is_busy && now >= view->due) {
            attend(view);
        } else if (view && view->is_busy) {
            syn_list_number(views, &views->busy, view->index);
        }
    }
    syn_free(busy.items);
    syn_settle_views(views);
    views->deadline = syn_near_expire(views);
    for (uint32_t index = 0; index < views->busy.count; index++) {
        uint64_t due = views->all.items[views->busy.items[index]]->due;
        views->deadline = due < views->deadline ? due : views->deadline;
    }
}

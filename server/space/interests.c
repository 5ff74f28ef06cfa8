#include "space/state.h"
#include "wire/questions.h"

enum {
    /* A link may ask this many seconds' worth of questions at once. */
    BURST_SECONDS = 5,
    /* A question counts once more for each this many entities that it looks at, or selects. */
    STEPS_A_QUESTION = 100000,
    SELECTED_A_QUESTION = 20000
};

void syn_write_refusal(syn_buffer *out, uint64_t number, const syn_error *reason) {
    size_t start = syn_record_begin(out, SYN_RECORD_REPLY);
    syn_write_number(out, number);
    syn_buffer_append_byte(out, true);
    syn_write_status(out, reason->status);
    syn_write_text(out, syn_text_of(reason->text));
    syn_record_end(out, start);
}

/* Views. */

static void note_records(void *link) {
    syn_frame_list(link);
}

static bool hears(void *link, const syn_script_error *error) {
    return syn_link_hears_error(link, error);
}

static void note_overgrown(void *owner) {
    syn_link *link = owner;
    syn_write_refusal(syn_news(link->space), 0, &link->space->world->error);
    syn_tell_link(link);
}

bool syn_interests_init(syn_space *space) {
    space->views =
        syn_views_create(&(syn_views_config){.world = space->world,
                                             .rules = &space->rules,
                                             .script_errors = &space->script_errors,
                                             .now = &space->now,
                                             .max_selected = space->config.limits.max_view,
                                             .chunk_bytes = space->config.limits.chunk_bytes,
                                             .wrote = note_records,
                                             .hears = hears,
                                             .overgrew = note_overgrown});
    return space->views != NULL;
}

static syn_status open_view(syn_link *link, syn_writer reader, syn_interest *interest,
                            syn_view **out_view) {
    syn_viewer viewer = {link, reader, syn_is_restricted(link->space, reader.role)};
    return syn_view_open(link->space->views, &viewer, interest, out_view);
}

void syn_interests_close_view(syn_link *link) {
    syn_view_close(link->interest.view);
    link->interest.view = NULL;
}

void syn_interests_forget_reply(syn_link *link) {
    link->interest.replied = 0;
}

bool syn_interests_open_view(syn_link *link, syn_error *out_refusal) {
    syn_space *space = link->space;
    syn_writer reader = syn_session_writer(link->session);
    syn_status status = link->interest.view
                            ? SYN_OK
                            : open_view(link, reader, link->interest.wanted, &link->interest.view);
    if (!syn_space_survives(space, status != SYN_ERR_MEMORY)) {
        return false;
    }
    *out_refusal = status == SYN_OK ? (syn_error){0} : space->world->error;
    syn_view_set_reader(link->interest.view, &reader);
    const syn_index_list *own = syn_entities_of(space, link->session);
    for (uint32_t index = 0; index < own->count; index++) {
        syn_view_add(link->interest.view, own->items[index]);
    }
    const syn_index_list *held = syn_holds_of(space, link->session);
    for (uint32_t index = 0; index < held->count; index++) {
        syn_id entity = space->rules.holds.all.items[held->items[index]].entity;
        syn_view_add(link->interest.view, syn_entities_find(&space->world->entities, entity));
    }
    return true;
}

/* NULL unless the link is sent a view. Accepts NULL. */
static syn_view *view_of(const syn_link *link) {
    return link && link->frames.gets_frames ? link->interest.view : NULL;
}

static syn_view *view_of_peer(const syn_space *space, syn_peer peer) {
    const syn_session *session = peer ? syn_session_of_peer(space, peer) : NULL;
    return session ? view_of(session->link) : NULL;
}

static void show(syn_view *view, uint32_t entity) {
    if (view && entity) {
        syn_view_add(view, entity);
        syn_view_settle(view);
    }
}

void syn_interests_show(syn_link *link, syn_id entity) {
    show(view_of(link), syn_entities_find(&link->space->world->entities, entity));
}

void syn_interests_note_holder(syn_space *space, uint32_t entity, syn_peer from, syn_peer to) {
    syn_view *former = view_of_peer(space, from);
    if (former) {
        syn_view_review(former, entity);
    }
    show(view_of_peer(space, to), entity);
}

bool syn_interests_sync(syn_link *link, uint64_t batch) {
    syn_view *view = view_of(link);
    if (view) {
        syn_view_sync(view, batch);
    }
    return view != NULL;
}

void syn_handle_next(syn_link *link) {
    if (view_of(link)) {
        syn_view_next(link->interest.view);
    }
}

/* Interests. */

/* Gives NULL for everything. A peer that `returns` is not shut out for a type that has become local
 * since it chose it. */
static syn_status read_interest(syn_world *world, syn_reader *fields, bool returns,
                                syn_interest **out_interest) {
    if (!syn_read_interest(fields, out_interest)) {
        return syn_fail_memory(world);
    }
    if (fields->failed) {
        return syn_fail_unreadable(world, "an interest");
    }
    syn_interest *interest = *out_interest;
    SYN_TRY(interest ? syn_interest_resolve(world, interest) : SYN_OK);
    for (uint32_t index = 0; interest && index < interest->types.count; index++) {
        if (interest->types.items[index].name) {
            return syn_fail_type_of(world, "the space",
                                    syn_blob_text(interest->types.items[index].name));
        }
    }
    return interest && !returns ? syn_interest_check_types(world, interest) : SYN_OK;
}

bool syn_take_first_interest(syn_link *link, syn_reader *fields, const syn_grant *grant,
                             bool resumes) {
    syn_world *world = link->space->world;
    syn_status status =
        read_interest(world, fields, link->hello_flags & SYN_HELLO_RETURNS, &link->interest.wanted);
    if (status == SYN_OK && link->interest.wanted && !resumes) {
        syn_writer reader = {.role = grant->role,
                             .user = syn_text_of(grant->user),
                             .groups = syn_text_of(grant->groups)};
        status = open_view(link, reader, link->interest.wanted, &link->interest.view);
    }
    if (status != SYN_OK && syn_space_survives(link->space, status != SYN_ERR_MEMORY)) {
        syn_interests_close_view(link);
        syn_link_end(link, status, false, "%s", world->error.text);
    }
    return status == SYN_OK;
}

/* Questions. */

static void charge(syn_link *link, uint64_t questions) {
    uint64_t now = link->space->now;
    uint64_t *paid_until = &link->interest.paid_until;
    *paid_until = (*paid_until > now ? *paid_until : now) +
                  questions * 1000 / link->space->config.limits.questions_per_second;
}

static syn_status admit(syn_link *link) {
    syn_space *space = link->space;
    uint32_t rate = space->config.limits.questions_per_second;
    if (link->interest.paid_until >= space->now + (uint64_t)BURST_SECONDS * 1000) {
        return syn_fail(space->world, SYN_ERR_LIMIT,
                        "this peer changes its interest or searches too often: the limit is %u at "
                        "once and then %u a second, where large ones count more. To follow "
                        "something that moves, be near its entity",
                        rate * BURST_SECONDS, rate);
    }
    charge(link, 1);
    return SYN_OK;
}

/* `found` is the rest of an accepting reply, and may be NULL. */
static void reply(syn_link *link, uint64_t number, syn_status status, const syn_buffer *found) {
    syn_space *space = link->space;
    if (!syn_space_survives(space, status != SYN_ERR_MEMORY)) {
        return;
    }
    link->interest.replied = number;
    syn_buffer *news = syn_news(space);
    if (status == SYN_OK) {
        size_t start = syn_record_begin(news, SYN_RECORD_REPLY);
        syn_write_number(news, number);
        syn_buffer_append_byte(news, false);
        if (found) {
            syn_buffer_append_buffer(news, found);
        }
        syn_record_end(news, start);
    } else {
        syn_write_refusal(news, number, &space->world->error);
    }
    syn_tell_link(link);
}

static void replace_interest(syn_link *link, uint64_t number, syn_interest **interest) {
    link->interest.accepted = number;
    syn_interest *former = link->interest.wanted;
    link->interest.wanted = *interest;
    *interest = former;
}

/* Going from everything to a view or back takes a snapshot, since the stream is another. */
static void switch_stream(syn_link *link, uint64_t number, syn_interest **interest) {
    syn_view *view = NULL;
    syn_status status =
        *interest ? open_view(link, syn_session_writer(link->session), *interest, &view) : SYN_OK;
    reply(link, number, status, NULL);
    charge(link, link->space->world->entities.visible_count / SELECTED_A_QUESTION);
    if (status != SYN_OK) {
        syn_view_close(view);
        return;
    }
    syn_link_finish_frames(link);
    replace_interest(link, number, interest);
    link->interest.view = view;
    syn_announce_session(link);
    syn_send_snapshot(link, true);
}

static void change_view(syn_link *link, uint64_t number, syn_interest **interest) {
    syn_status status = syn_view_set_interest(link->interest.view, *interest);
    uint32_t selected =
        status == SYN_OK ? syn_view_size(link->interest.view) : link->space->config.limits.max_view;
    charge(link, selected / SELECTED_A_QUESTION);
    reply(link, number, status, NULL);
    if (status == SYN_OK) {
        replace_interest(link, number, interest);
    }
}

static void keep_interest(syn_link *link, uint64_t number) {
    reply(link, number, SYN_OK, NULL);
    syn_buffer *news = syn_news(link->space);
    size_t start = syn_record_begin(news, SYN_RECORD_VIEW);
    syn_buffer_append_byte(news, SYN_VIEW_LOADED);
    syn_record_end(news, start);
    syn_tell_link(link);
}

/* A link that waits for a snapshot gets no reply, and asks again after that. It does so after any
 * snapshot, though, and a second reply might differ from the first. */
static bool wants_reply(const syn_link *link, uint64_t number) {
    return link->frames.gets_frames && number != link->interest.replied;
}

void syn_handle_interest(syn_link *link, syn_reader *message) {
    uint64_t number = syn_read_number(message);
    syn_interest *interest = NULL;
    syn_status status = read_interest(link->space->world, message, false, &interest);
    if (wants_reply(link, number) && number == link->interest.accepted) {
        keep_interest(link, number); /* The snapshot that replaced the reply has that view. */
    } else if (wants_reply(link, number) && !message->failed) {
        status = status == SYN_OK ? admit(link) : status;
        if (status != SYN_OK) {
            reply(link, number, status, NULL);
        } else if (interest && link->interest.wanted) {
            change_view(link, number, &interest);
        } else if (interest || link->interest.wanted) {
            switch_stream(link, number, &interest);
        } else {
            keep_interest(link, number);
        }
    }
    syn_interest_destroy(interest);
}

static bool may_find(void *self, uint32_t entity, const syn_pool *pool) {
    syn_link *link = self;
    if (!syn_is_restricted(link->space, link->session->role)) {
        return true;
    }
    syn_writer reader = syn_session_writer(link->session);
    return syn_may_read(link->space, &reader, entity, pool);
}

void syn_handle_search(syn_link *link, syn_reader *message) {
    uint64_t number = syn_read_number(message);
    syn_search search = syn_read_search(message);
    search.may_read = may_find;
    search.self = link;
    if (wants_reply(link, number) && !message->failed) {
        syn_matches matches = {0};
        syn_status status = admit(link);
        status = status == SYN_OK ? syn_search_run(link->space->world, &search, &matches) : status;
        charge(link, matches.steps / STEPS_A_QUESTION);
        syn_buffer found = {0};
        syn_write_matches(&found, &matches);
        reply(link, number, status, &found);
        syn_buffer_free(&found);
        syn_matches_free(&matches);
    }
}

void syn_handle_versions(syn_link *link, syn_reader *message) {
    syn_space *space = link->space;
    uint64_t number = syn_read_number(message);
    if (wants_reply(link, number) && !message->failed) {
        syn_writer asker = syn_session_writer(link->session);
        syn_status status =
            syn_rules_need_role(&space->rules, &asker, SYN_ROLE_ADMIN, "list the space's versions");
        syn_buffer list = {0};
        if (status == SYN_OK) {
            syn_write_version_list(space, &list);
        }
        reply(link, number, status, &list);
        syn_buffer_free(&list);
    }
}

/* A space's life: starting, the passing of time, and stopping. */
#include "base/hash.h"
#include "scene/scene.h"
#include "space/state.h"

syn_space_limits syn_space_default_limits(void) {
    return (syn_space_limits){.max_peers = 4096,
                              .max_batch_bytes = SYN_MAX_GROUP_BYTES,
                              .max_backlog = 32U << 20,
                              .messages_per_second = 20000,
                              .bytes_per_second = 128U << 20,
                              .hello_ms = 10000,
                              .silence_ms = 30000,
                              .grace_ms = 30000,
                              .retention_ms = UINT64_C(7) * 24 * 3600 * 1000,
                              .runner_ms = 3000,
                              .min_log_bytes = 4U << 20};
}

syn_status syn_space_create(const syn_space_config *config, syn_space **out_space,
                            syn_error *error) {
    syn_space *space = syn_calloc(1, sizeof *space);
    if (!space || syn_world_create_bare(config->engine, config->seed, &space->world) != SYN_OK) {
        syn_free(space);
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    syn_world_share_all_types(space->world);
    space->config = *config;
    space->random = syn_mix(config->seed[0]) + config->seed[1];
    space->next_check = UINT64_MAX;
    space->sessions_by_key.seed = space->lapsed.by_entity.seed = space->carried.indexes.seed =
        space->world->entities.seed;
    space->era = syn_space_draw(space);
    syn_rules_init(&space->rules, space->world);
    syn_encoder_init(&space->frame.encoder, space->world, SYN_FOR_PEERS);
    syn_encoder_init(&space->log.encoder, space->world, SYN_FOR_STORAGE);
    *out_space = space;
    return SYN_OK;
}

syn_status syn_space_start(syn_space *space, uint64_t now, syn_error *error) {
    syn_space_set_time(space, now);
    syn_set_recorder(space->world, (syn_recorder){.self = space, .record = syn_record_effects});
    syn_carried_place(space);
    for (uint32_t index = 0; index < space->sessions.count; index++) {
        space->sessions.items[index]->life = syn_space_draw(space);
        space->sessions.items[index]->ends_at = now + space->config.limits.grace_ms;
    }
    space->must_commit |= space->must_erase;
    space->next_check = syn_sessions_expire(space);
    if (space->has_stopped) {
        *error = space->reason;
    }
    return space->reason.status;
}

static void free_stream(syn_stream *stream) {
    syn_encoder_reset(&stream->encoder);
    syn_buffer_free(&stream->records);
}

void syn_space_destroy(syn_space *space) {
    if (!space) {
        return;
    }
    for (uint32_t index = 0; index < space->links.count; index++) {
        syn_link_free(space->links.items[index]);
    }
    for (uint32_t index = 0; index < space->sessions.count; index++) {
        syn_session_free(space->sessions.items[index]);
    }
    for (uint32_t index = 0; index < space->ended_sessions.count; index++) {
        syn_session_free(space->ended_sessions.items[index]);
    }
    syn_free(space->links.items);
    syn_free(space->sessions.items);
    syn_free(space->ended_sessions.items);
    syn_script_errors_free(&space->script_errors);
    syn_holds_free(&space->lapsed);
    syn_carried_free(&space->carried);
    syn_table_free(&space->sessions_by_key);
    syn_table_free(&space->sessions_by_peer);
    syn_table_free(&space->recorded_pools);
    free_stream(&space->frame);
    free_stream(&space->log);
    syn_buffer_free(&space->scratch);
    syn_buffer_free(&space->commit);
    syn_rules_free(&space->rules);
    syn_world_destroy(space->world);
    syn_free(space);
}

uint32_t syn_space_draw(syn_space *space) {
    uint32_t number = (uint32_t)syn_random_next(&space->random);
    return number ? number : 1;
}

void syn_space_set_time(syn_space *space, uint64_t now) {
    space->now = now > space->now ? now : space->now;
}

void syn_space_check_at(syn_space *space, uint64_t time) {
    space->next_check = time < space->next_check ? time : space->next_check;
}

/* A frame that could not leave before the commit after this one may as well go on growing. */
static uint64_t frame_due(const syn_space *space) {
    bool waits = syn_awaited_commit(space) > space->done_commit + 1;
    return syn_frame_is_empty(space) || waits ? UINT64_MAX : space->next_frame;
}

void syn_space_update(syn_space *space, uint64_t now) {
    syn_space_set_time(space, now);
    if (!space->has_stopped && space->now >= space->next_check) {
        space->next_check = UINT64_MAX;
        for (uint32_t index = 0; index < space->links.count; index++) {
            syn_space_check_at(space, syn_link_expire(space->links.items[index]));
        }
        syn_space_check_at(space, syn_sessions_expire(space));
    }
    if (!space->has_stopped && space->now >= frame_due(space)) {
        syn_frame_send(space);
        uint32_t interval = space->config.limits.send_interval_ms;
        bool on_time = space->now - space->next_frame < interval;
        space->next_frame = (on_time ? space->next_frame : space->now) + interval;
    }
}

uint64_t syn_space_deadline(const syn_space *space) {
    if (space->has_stopped) {
        return UINT64_MAX;
    }
    return frame_due(space) < space->next_check ? frame_due(space) : space->next_check;
}

bool syn_space_is_idle(const syn_space *space) {
    bool is_saved = syn_awaited_commit(space) <= space->done_commit;
    return space->links.count == 0 &&
           (space->has_stopped || (space->sessions.count == 0 && is_saved));
}

void syn_space_stop(syn_space *space, syn_status status, const char *reason) {
    if (space->has_stopped) {
        return;
    }
    space->has_stopped = true;
    syn_error_set(&space->reason, status, "%s", reason);
    for (uint32_t index = 0; index < space->links.count; index++) {
        syn_link *link = space->links.items[index];
        syn_error own_reason = link->has_ended ? link->reason : space->reason;
        syn_link_drop_after(link, space->done_commit);
        syn_link_say_goodbye(link, &own_reason, !link->has_ended || link->may_retry);
    }
}

bool syn_space_survives(syn_space *space, bool worked) {
    if (!worked) {
        syn_space_stop(space, SYN_ERR_MEMORY, "the server ran out of memory");
    }
    return !space->has_stopped;
}

const syn_error *syn_space_stopped(const syn_space *space) {
    return space->has_stopped ? &space->reason : NULL;
}

syn_space_counters syn_space_count(const syn_space *space) {
    syn_space_counters counters = space->counters;
    counters.links = space->links.count;
    counters.sessions = space->sessions.count;
    counters.entities = space->world->entities.visible_count;
    for (uint32_t index = 0; index < space->links.count; index++) {
        counters.backlog_bytes += space->links.items[index]->backlog;
    }
    return counters;
}

syn_world *syn_space_world(const syn_space *space) {
    return space->world;
}

/* Adding and removing stages and systems. */
#include "systems/systems.h"

void syn_system_free(syn_systems *systems, syn_system_state *system) {
    for (uint32_t index = 0; index < system->queries.count; index++) {
        syn_query_free(systems, system->queries.items[index]);
    }
    syn_watcher_free(&system->watcher);
    syn_blob_release(system->name);
    syn_free(system->queries.items);
    syn_free(system);
}

static void destroy(void *self) {
    syn_systems *systems = self;
    if (systems->running && !systems->running->handle) {
        syn_system_free(systems, systems->running);
    }
    for (uint32_t index = 0; index < systems->systems.count; index++) {
        if (systems->systems.items[index].item) {
            syn_system_free(systems, systems->systems.items[index].item);
        }
    }
    for (uint32_t index = 0; index < systems->queries.count; index++) {
        if (systems->queries.items[index].item) {
            syn_query_free(systems, systems->queries.items[index].item);
        }
    }
    for (uint32_t index = 0; index < systems->stages.count; index++) {
        syn_blob_release(systems->stages.items[index].name);
    }
    syn_free(systems->stages.items);
    syn_free(systems->systems.items);
    syn_free(systems->queries.items);
    syn_free(systems->schedule.items);
    syn_free(systems);
}

/* A type that is new may bring a query rows that its system has not seen. */
static bool has_news(const syn_world *world, const syn_system_state *system) {
    for (uint32_t index = 0; index < system->queries.count; index++) {
        if (system->queries.items[index]->schema_version != world->schemas.version) {
            return true;
        }
    }
    return syn_watcher_has_news(&system->watcher);
}

static bool needs_tick(void *self) {
    const syn_systems *systems = self;
    syn_changes_collect(systems->world, NULL);
    for (uint32_t index = 0; index < systems->systems.count; index++) {
        const syn_system_state *system = systems->systems.items[index].item;
        if (system && system->enabled &&
            (!system->has_run ||
             (system->stage != SYN_STAGE_INIT && has_news(systems->world, system)))) {
            return true;
        }
    }
    return false;
}

const syn_extension_type syn_systems_extension = {
    .destroy = destroy, .needs_tick = needs_tick, .allows_all = syn_systems_allow_all};

static syn_status add_stage(syn_systems *systems, syn_text name, uint32_t position) {
    syn_stage stage = {.position = position};
    if (!SYN_RESERVE(systems->stages, 1) || !syn_blob_create(name, &stage.name)) {
        return syn_fail_memory(systems->world);
    }
    for (uint32_t index = 0; index < systems->stages.count; index++) {
        systems->stages.items[index].position += systems->stages.items[index].position >= position;
    }
    systems->stages.items[systems->stages.count++] = stage;
    systems->schedule_stale = true;
    return SYN_OK;
}

syn_status syn_systems_attach(syn_world *world) {
    static const char *const stages[] = {"init", "pre_update", "update", "post_update"};
    syn_systems *systems = syn_calloc(1, sizeof *systems);
    if (!systems) {
        return syn_fail_memory(world);
    }
    systems->world = world;
    syn_extend(world, &syn_systems_extension, systems);
    for (uint32_t index = 0; index < SYN_COUNT_OF(stages); index++) {
        SYN_TRY(add_stage(systems, syn_text_of(stages[index]), index));
    }
    return SYN_OK;
}

/* The number of stages if there is none of this name. */
static uint32_t find_stage(const syn_systems *systems, syn_text name) {
    uint32_t index = 0;
    while (index < systems->stages.count &&
           !syn_text_equal(syn_blob_text(systems->stages.items[index].name), name)) {
        index++;
    }
    return index;
}

static syn_status resolve_stage(const syn_systems *systems, syn_text name, uint32_t *out_stage) {
    *out_stage = find_stage(systems, name);
    if (*out_stage < systems->stages.count) {
        return SYN_OK;
    }
    syn_suggestion suggestion = {.wanted = name};
    for (uint32_t index = 0; index < systems->stages.count; index++) {
        syn_suggestion_offer(&suggestion, syn_blob_text(systems->stages.items[index].name));
    }
    return syn_fail(
        systems->world, SYN_ERR_NOT_FOUND, "the world has no stage %s%s", syn_quote(name).text,
        suggestion.best.length ? syn_suggestion_phrase(&suggestion).text
                               : "; it starts with init, pre_update, update and post_update");
}

syn_status syn_stage_insert(syn_world *world, const char *name, uint32_t name_length,
                            syn_placement placement, const char *anchor, uint32_t anchor_length) {
    SYN_REQUIRE(world, (anchor || !anchor_length) && (uint32_t)placement <= SYN_PLACE_AFTER);
    syn_systems *systems = syn_systems_of(world);
    syn_text text = {name, name_length};
    uint32_t beside = 0;
    SYN_TRY(syn_check_text(world, "a stage's name", text, SYN_MAX_NAME_BYTES));
    SYN_TRY(resolve_stage(systems, (syn_text){anchor, anchor_length}, &beside));
    if (systems->ticking) {
        return syn_fail(world, SYN_ERR_STATE, "cannot insert a stage during a tick");
    }
    if (name_length == 0 || find_stage(systems, text) < systems->stages.count) {
        return syn_fail(world, SYN_ERR_ARGUMENT, "a stage needs a name of its own, which %s is not",
                        syn_quote(text).text);
    }
    return add_stage(systems, text,
                     systems->stages.items[beside].position + (placement == SYN_PLACE_AFTER));
}

syn_status syn_system_add(syn_world *world, const char *name, uint32_t name_length,
                          const char *stage, uint32_t stage_length, int32_t priority,
                          syn_system *out_system) {
    SYN_REQUIRE(world, (stage || !stage_length) && out_system);
    syn_systems *systems = syn_systems_of(world);
    uint32_t stage_index = 0;
    *out_system = 0;
    SYN_TRY(syn_check_text(world, "a system's name", (syn_text){name, name_length},
                           SYN_MAX_NAME_BYTES));
    SYN_TRY(resolve_stage(systems, (syn_text){stage, stage_length}, &stage_index));
    syn_system_state *system = syn_malloc(sizeof *system);
    if (!system) {
        return syn_fail_memory(world);
    }
    *system = (syn_system_state){.stage = stage_index,
                                 .priority = priority,
                                 .serial = ++systems->last_serial,
                                 .author = &syn_host,
                                 .enabled = true};
    syn_status status =
        syn_blob_create((syn_text){name, name_length}, &system->name)
            ? syn_registry_add(world, &systems->systems, SYN_KIND_SYSTEM, system, out_system)
            : syn_fail_memory(world);
    if (status != SYN_OK) {
        syn_system_free(systems, system);
        return status;
    }
    system->handle = *out_system;
    systems->schedule_stale = true;
    return SYN_OK;
}

syn_status syn_system_set_callback(syn_world *world, syn_system system,
                                   syn_system_callback callback, void *user) {
    SYN_REQUIRE(world, true);
    syn_system_state *state = NULL;
    SYN_TRY(syn_resolve_system(world, system, &state));
    state->callback = callback;
    state->user = user;
    return SYN_OK;
}

syn_status syn_system_set_enabled(syn_world *world, syn_system system, bool enabled) {
    SYN_REQUIRE(world, true);
    syn_system_state *state = NULL;
    SYN_TRY(syn_resolve_system(world, system, &state));
    state->enabled = enabled;
    return SYN_OK;
}

syn_status syn_system_remove(syn_world *world, syn_system system) {
    SYN_REQUIRE(world, true);
    syn_systems *systems = syn_systems_of(world);
    syn_system_state *state = NULL;
    SYN_TRY(syn_resolve_system(world, system, &state));
    syn_registry_remove(&systems->systems, system);
    systems->schedule_stale = true;
    state->handle = 0;
    /* A running system keeps its queries until it ends. */
    if (state != systems->running) {
        syn_system_free(systems, state);
    }
    return SYN_OK;
}

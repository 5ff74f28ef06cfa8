/* A tick: the order of systems, and what holds while one runs. */
#include <math.h>

#include "systems/systems.h"

static syn_quoted name_of(const syn_system_state *system) {
    return syn_quote(syn_blob_text(system->name));
}

static bool declares_write(const syn_system_state *system, const syn_pool *pool) {
    for (uint32_t index = 0; index < system->queries.count; index++) {
        const syn_query_state *query = system->queries.items[index];
        for (uint32_t field = 0; field < query->field_count; field++) {
            if (query->fields[field].written && syn_pool_matches(pool, query->fields[field].type)) {
                return true;
            }
        }
    }
    return false;
}

static bool made_in_this_run(const syn_systems *systems, uint32_t entity) {
    const syn_world *world = systems->world;
    const syn_slot *slot = &world->entities.slots[entity];
    return slot->prefix == world->ids.prefix &&
           (slot->prefix != systems->run_prefix || slot->counter >= systems->run_counter);
}

static syn_status guard(void *self, const syn_write *write) {
    syn_systems *systems = self;
    const syn_system_state *system = systems->running;
    if (write->pool && !declares_write(system, write->pool) &&
        !made_in_this_run(systems, write->entity)) {
        return syn_fail(systems->world, SYN_ERR_ACCESS,
                        "system %s may not write %s: declare it as written in one of its queries",
                        name_of(system).text,
                        write->column ? syn_describe_column(write->pool, write->column).text
                                      : syn_describe_pool(write->pool).text);
    }
    /* Rows are found on demand, so those not yet asked for are fixed before they could change. */
    bool structural = write->kind != SYN_ENTRY_VALUE && write->kind != SYN_ENTRY_MESSAGE;
    for (uint32_t index = 0; structural && index < system->queries.count; index++) {
        SYN_TRY(syn_query_build(systems->world, system->queries.items[index]));
    }
    return SYN_OK;
}

bool syn_systems_allow_all(void *self, const syn_pool *pool) {
    return declares_write(((const syn_systems *)self)->running, pool);
}

static void set_running(syn_systems *systems, syn_system_state *system) {
    syn_world *world = systems->world;
    syn_changes_collect(world, NULL);
    systems->running = system;
    world->tracking.reader = system ? &system->watcher : NULL;
    syn_set_listener(&world->extensions, (syn_store_listener){0});
    syn_set_guard(world, &syn_systems_extension, system && !system->writes_anything ? guard : NULL);
}

static void start_system(syn_systems *systems, syn_system_state *system) {
    systems->run++;
    systems->run_prefix = systems->world->ids.prefix;
    systems->run_counter = systems->world->ids.next_counter;
    system->has_run = true;
    system->watcher.reader_failed = false;
    set_running(systems, system);
    syn_watcher_add_transients(systems->world, &system->watcher);
}

static syn_status abort_open_transactions(syn_world *world) {
    if (world->journal.transactions == 0) {
        return SYN_OK;
    }
    while (world->journal.transactions > 0) {
        syn_transaction_abort(world);
    }
    return syn_fail(world, SYN_ERR_STATE, "it left a transaction open, which was undone");
}

/* Ends the running system, if there is one, whose own result was `status`. One that failed keeps
 * its changes, since nothing says which of them it had dealt with. */
static syn_status finish_system(syn_systems *systems, syn_status status) {
    syn_world *world = systems->world;
    syn_system_state *system = systems->running;
    if (!system) {
        return status;
    }
    syn_status aborted = abort_open_transactions(world);
    status = status == SYN_OK ? aborted : status;
    for (uint32_t index = 0; index < system->queries.count; index++) {
        syn_query_state *query = system->queries.items[index];
        status = status == SYN_OK ? syn_chunk_commit(world, query) : status;
        query->chunk_start = query->chunk_rows = query->view_count = 0;
    }
    if (status != SYN_OK) {
        syn_fail(world, status, "system %s failed%s%s", name_of(system).text,
                 world->error.status == status ? ": " : "",
                 world->error.status == status ? world->error.text : "");
    }
    set_running(systems, NULL);
    if (system->stage == SYN_STAGE_INIT) {
        syn_watcher_free(&system->watcher);
    } else if (status == SYN_OK && !system->watcher.reader_failed) {
        syn_watcher_clear(&system->watcher);
    } else {
        syn_watcher_keep(&system->watcher);
    }
    if (!system->handle) {
        syn_system_free(systems, system);
    }
    return status;
}

static syn_status call_system(syn_systems *systems, const syn_system_state *system) {
    syn_world *world = systems->world;
    world->error.status = SYN_OK;
    world->callbacks++;
    syn_status status = system->callback(system->user, world, systems->dt);
    world->callbacks--;
    return finish_system(systems, status == SYN_DONE ? SYN_OK : status);
}

static int compare_turns(const void *left, const void *right) {
    const syn_turn *first = left;
    const syn_turn *second = right;
    if (first->position != second->position) {
        return first->position < second->position ? -1 : 1;
    }
    if (first->priority != second->priority) {
        return first->priority < second->priority ? -1 : 1;
    }
    return (first->serial > second->serial) - (first->serial < second->serial);
}

static syn_status plan(syn_systems *systems) {
    const syn_stage *stages = systems->stages.items;
    systems->schedule.count = 0;
    if (!SYN_RESERVE(systems->schedule, systems->systems.count)) {
        return syn_fail_memory(systems->world);
    }
    syn_turn *turns = systems->schedule.items;
    for (uint32_t index = 0; index < systems->systems.count; index++) {
        const syn_system_state *system = systems->systems.items[index].item;
        if (system) {
            turns[systems->schedule.count++] = (syn_turn){
                stages[system->stage].position, system->priority, system->serial, system->handle};
        }
    }
    if (turns) {
        qsort(turns, systems->schedule.count, sizeof *turns, compare_turns);
    }
    systems->schedule_stale = false;
    return SYN_OK;
}

syn_status syn_world_tick_begin(syn_world *world, double dt) {
    SYN_REQUIRE(world, true);
    syn_systems *systems = syn_systems_of(world);
    if (!isfinite(dt) || dt < 0) {
        return syn_fail(world, SYN_ERR_ARGUMENT,
                        "a tick's dt is a finite number of seconds, 0 or more");
    }
    if (systems->ticking || world->callbacks > 0) {
        return syn_fail(world, SYN_ERR_STATE, "cannot tick inside a tick");
    }
    SYN_TRY(syn_require_settled(world, "tick"));
    syn_schemas_release_retired(&world->schemas);
    syn_changes_collect(world, &world->tracking.host);
    syn_watcher_clear(&world->tracking.host);
    for (uint32_t index = world->extensions.count; index-- > 0;) {
        const syn_extension *extension = &world->extensions.items[index];
        SYN_TRY(extension->type->begin_tick ? extension->type->begin_tick(extension->self)
                                            : SYN_OK);
    }
    if (systems->schedule_stale) {
        SYN_TRY(plan(systems));
    }
    systems->ticking = true;
    systems->tick_requested = false;
    systems->next_turn = 0;
    systems->dt = dt;
    return SYN_OK;
}

static syn_status require_between_steps(syn_world *world) {
    if (!syn_is_ticking(world) || world->callbacks > 0) {
        return syn_fail(world, SYN_ERR_STATE, "a tick is stepped only by the caller that began it");
    }
    return SYN_OK;
}

syn_status syn_world_tick_next(syn_world *world, syn_system *out_system) {
    SYN_REQUIRE(world, out_system);
    syn_systems *systems = syn_systems_of(world);
    *out_system = 0;
    SYN_TRY(require_between_steps(world));
    SYN_TRY(finish_system(systems, SYN_OK));
    SYN_TRY(syn_require_settled(world, "go on with a tick"));
    while (systems->next_turn < systems->schedule.count) {
        syn_system handle = systems->schedule.items[systems->next_turn++].system;
        syn_system_state *system = syn_registry_find(&systems->systems, SYN_KIND_SYSTEM, handle);
        if (!system || !system->enabled || (system->stage == SYN_STAGE_INIT && system->has_run)) {
            continue;
        }
        for (uint32_t index = 0; index < system->queries.count; index++) {
            SYN_TRY(syn_query_follow_schema(world, system->queries.items[index]));
        }
        start_system(systems, system);
        if (!system->callback) {
            *out_system = handle;
            return SYN_OK;
        }
        SYN_TRY(call_system(systems, system));
    }
    return SYN_DONE;
}

syn_status syn_world_tick_end(syn_world *world) {
    SYN_REQUIRE(world, true);
    SYN_TRY(require_between_steps(world));
    /* A host leaves a tick in the middle of a system when that system throws. */
    if (world->tracking.reader) {
        world->tracking.reader->reader_failed = true;
    }
    syn_status status = finish_system(syn_systems_of(world), SYN_OK);
    syn_systems_of(world)->ticking = false;
    world->tracking.transients.count = 0;
    for (uint32_t index = 0; world->journal.depth == 0 && index < world->extensions.count;
         index++) {
        const syn_extension *extension = &world->extensions.items[index];
        syn_status ended =
            extension->type->end_tick ? extension->type->end_tick(extension->self) : SYN_OK;
        status = status == SYN_OK ? ended : status;
    }
    return status;
}

syn_status syn_world_tick(syn_world *world, double dt) {
    SYN_TRY(syn_world_tick_begin(world, dt));
    syn_system system = 0;
    syn_status status = syn_world_tick_next(world, &system);
    if (status == SYN_OK) {
        status =
            finish_system(syn_systems_of(world),
                          syn_fail(world, SYN_ERR_STATE, "it has no callback, so tick in steps"));
    }
    if (status == SYN_DONE) {
        return syn_world_tick_end(world);
    }
    syn_error failure = world->error;
    syn_world_tick_end(world);
    world->error = failure;
    return status;
}

syn_status syn_world_needs_tick(syn_world *world, bool *out_needed) {
    SYN_REQUIRE(world, out_needed);
    const syn_systems *systems = syn_systems_of(world);
    *out_needed =
        systems->tick_requested || (!systems->ticking && world->tracking.transients.count > 0);
    for (uint32_t index = 0; !*out_needed && index < world->extensions.count; index++) {
        const syn_extension *extension = &world->extensions.items[index];
        *out_needed = extension->type->needs_tick && extension->type->needs_tick(extension->self);
    }
    return SYN_OK;
}

syn_status syn_world_request_tick(syn_world *world) {
    SYN_REQUIRE(world, true);
    syn_systems_of(world)->tick_requested = true;
    return SYN_OK;
}

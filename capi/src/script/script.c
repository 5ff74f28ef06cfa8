/* Keeps a record for each Script, and gives those that run here their turns. */
#include "script/script.h"

#include <stdio.h>

#include "script/api.h"
#include "systems/systems.h"

static const syn_script_limits default_limits = {.size = sizeof(syn_script_limits),
                                                 .call_ms = 250,
                                                 .tick_ms = 500,
                                                 .total_ms = 1000,
                                                 .memory_bytes = 16U << 20,
                                                 .stack_bytes = 256U << 10,
                                                 .call_depth = 1000,
                                                 .messages = 1000,
                                                 .creations = 10000};

syn_script *syn_scripts_ensure(syn_scripts *scripts, syn_ref component) {
    syn_component handle = syn_ref_handle(component);
    const uint64_t *known = syn_table_find(&scripts->by_component, handle, 0);
    if (known) {
        return (syn_script *)(uintptr_t)*known;
    }
    if (!SYN_RESERVE(scripts->all, 1) ||
        !SYN_RESERVE(scripts->due, scripts->all.count + 1 - scripts->due.count) ||
        !syn_table_reserve(&scripts->by_component, 1)) {
        return NULL;
    }
    syn_script *script = syn_calloc(1, sizeof *script);
    if (script) {
        script->scripts = scripts;
        script->world = scripts->world;
        script->component = handle;
        script->entity = syn_slot_handle(&scripts->world->entities, syn_row_of(component)->entity);
        scripts->all.items[scripts->all.count++] = script;
        syn_table_put(&scripts->by_component, handle, 0, (uintptr_t)script);
        scripts->stale = true;
    }
    return script;
}

void syn_script_wake(syn_script *script) {
    if (!script->listed) {
        script->listed = true;
        script->scripts->due.items[script->scripts->due.count++] = script;
    }
}

void syn_script_close(syn_script *script, syn_script_state state) {
    syn_script_remove_systems(script);
    syn_mailbox_unsubscribe_all(script);
    syn_timers_free(&script->timers);
    syn_handlers_free(script);
    syn_script_calls_free(script);
    syn_script_peers_free(script);
    syn_sandbox_close(&script->sandbox);
    syn_objects_free(&script->objects);
    syn_table_free(&script->quota.entries);
    script->quota = (syn_script_quota){0};
    script->loaded = false;
    script->missed_ms = 0;
    script->state = state;
}

static void destroy_script(syn_script *script) {
    syn_script_close(script, SYN_SCRIPT_ELSEWHERE);
    syn_mailbox_discard(script);
    syn_table_remove(&script->scripts->by_component, script->component, 0);
    syn_program_release(script);
    syn_blob_release(script->source);
    syn_free(script->mailbox.inbox.items);
    syn_free(script);
}

static bool is_gone(const syn_script *script) {
    return !syn_peek_component(script->world, script->component).pool;
}

static bool has_work(const syn_script *script) {
    const syn_script_mailbox *mailbox = &script->mailbox;
    return script->state == SYN_SCRIPT_WAITING || mailbox->inbox.count > 0 ||
           (script->state == SYN_SCRIPT_RUNNING &&
            (!script->loaded || mailbox->tick_subscriptions > 0 || mailbox->has_changes ||
             script->timers.pending.count > 0 || script->calls.count > 0 ||
             script->peers.must_list));
}

static void drop_idle(syn_scripts *scripts) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < scripts->due.count; index++) {
        syn_script *script = scripts->due.items[index];
        script->listed = has_work(script) && !is_gone(script);
        scripts->stale |= is_gone(script);
        if (script->listed) {
            scripts->due.items[kept++] = script;
        }
    }
    scripts->due.count = kept;
}

static void drop_gone(syn_scripts *scripts) {
    drop_idle(scripts);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < scripts->all.count; index++) {
        syn_script *script = scripts->all.items[index];
        if (is_gone(script)) {
            destroy_script(script);
        } else {
            scripts->all.items[kept++] = script;
        }
    }
    scripts->all.count = kept;
}

/* Starts, restarts or ends a script as its component and its runner now require. */
static void review(syn_script *script, syn_ref component, bool touched) {
    syn_blob *source = syn_code_of(component);
    bool local_scope = syn_has_local_scope(component);
    uint32_t term = syn_code_term(script->world, component);
    bool same_source = source == script->source ||
                       syn_text_equal(syn_blob_text(source), syn_blob_text(script->source));
    bool same = same_source && term == script->term && local_scope == script->local_scope;
    if (!same_source) {
        syn_program_release(script);
    }
    syn_blob_retain(source);
    syn_blob_release(script->source);
    script->source = source;
    if (!same || (touched && script->state == SYN_SCRIPT_STOPPED)) {
        syn_script_close(script, term ? SYN_SCRIPT_WAITING : SYN_SCRIPT_ELSEWHERE);
        script->term = term;
        script->local_scope = local_scope;
        syn_script_wake(script);
    }
}

static bool needs_review(syn_scripts *scripts) {
    syn_world *world = scripts->world;
    if (scripts->sources.watches.count == 0) {
        return scripts->pool->visible_count > 0 || scripts->all.count > 0;
    }
    syn_changes_collect(world, NULL);
    return scripts->stale || syn_watcher_has_news(&scripts->sources);
}

static syn_status review_all(syn_scripts *scripts) {
    if (!needs_review(scripts)) {
        return SYN_OK;
    }
    syn_pool *pool = scripts->pool;
    SYN_TRY(syn_watcher_add(scripts->world, &scripts->sources, pool));
    const syn_watch *watch = syn_watcher_find(&scripts->sources, pool);
    const syn_column *sources = syn_pool_known_column(pool, SYN_SCRIPT_SOURCE);
    drop_gone(scripts);
    scripts->stale = true;
    for (uint32_t row = 0; row < pool->row_count; row++) {
        syn_ref component = {pool, row};
        if (syn_ref_visible(component)) {
            syn_script *script = syn_scripts_ensure(scripts, component);
            if (!script) {
                return syn_fail_memory(scripts->world);
            }
            review(script, component, syn_watch_has(watch, row, sources));
        }
    }
    syn_watcher_clear(&scripts->sources);
    scripts->stale = false;
    return SYN_OK;
}

/* To the microsecond, which is short to parse, and without printf's floats, which have a locale. */
static syn_text format_tick(double milliseconds, char text[64]) {
    double rounded = milliseconds * 1000 + 0.5;
    unsigned long long microseconds = (unsigned long long)(rounded < 1e18 ? rounded : 1e18);
    int length = snprintf(text, 64, "{\"deltaTimeMS\": %llu.%03llu", microseconds / 1000,
                          microseconds % 1000);
    while (text[length - 1] == '0') {
        length--;
    }
    length -= text[length - 1] == '.';
    text[length++] = '}';
    text[length] = '\0';
    return (syn_text){text, (uint32_t)length};
}

typedef struct update_round {
    double dt;
    syn_text tick_text;
    uint64_t last_serial; /**< What is posted during the round waits for the next. */
    bool all_started;
} update_round;

static void announce_loaded(syn_script *script) {
    if (!script->loaded) {
        script->loaded = true;
        syn_mailbox_announce(script, "entitiesLoaded", syn_text_of(""), NULL);
    }
}

static void take_turn(syn_script *script, const update_round *current) {
    if (script->state != SYN_SCRIPT_RUNNING) {
        if (script->state != SYN_SCRIPT_WAITING) {
            syn_mailbox_discard(script);
        }
        return;
    }
    if (current->all_started) {
        announce_loaded(script);
    }
    syn_mailbox_deliver(script, current->last_serial);
    syn_script_calls_deliver(script);
    syn_timers_fire(script);
    if (script->mailbox.tick_subscriptions > 0) {
        char text[64];
        double dt = current->dt + script->missed_ms / 1000;
        syn_mailbox_announce(
            script, "entityTick",
            script->missed_ms > 0 ? format_tick(dt * 1000, text) : current->tick_text, &dt);
    }
    script->missed_ms = 0;
}

/* Gives whether it had time for all. Those that wait for a compiler hold no other up. */
static bool start_waiting(syn_scripts *scripts, uint32_t count) {
    bool has_time = true;
    for (uint32_t index = 0; index < count && has_time; index++) {
        syn_script *script = scripts->due.items[index];
        if (script->state == SYN_SCRIPT_WAITING && !is_gone(script)) {
            has_time = !syn_scripts_exhausted(scripts);
            if (has_time) {
                syn_script_start(script);
            }
        }
    }
    if (has_time) {
        syn_compiler_close(&scripts->programs.compiler);
    }
    return has_time;
}

static void reverse(syn_script **items, uint32_t count) {
    for (uint32_t index = 0; index < count / 2; index++) {
        syn_script *swapped = items[index];
        items[index] = items[count - 1 - index];
        items[count - 1 - index] = swapped;
    }
}

/* Puts those that the tick had no time for at the front of the next. */
static void postpone(syn_scripts *scripts, uint32_t served, uint32_t count, double dt_ms) {
    syn_script **due = scripts->due.items;
    for (uint32_t index = served; index < count; index++) {
        due[index]->missed_ms += due[index]->state == SYN_SCRIPT_RUNNING ? dt_ms : 0;
    }
    reverse(due, served);
    reverse(due + served, count - served);
    reverse(due, count);
}

static syn_status update(void *self, syn_world *world, double dt) {
    (void)world;
    syn_scripts *scripts = self;
    scripts->now_ms += dt * 1000;
    SYN_TRY(review_all(scripts));
    syn_scripts_note_changes(scripts);
    uint32_t count = scripts->due.count;
    if (count == 0) {
        return SYN_OK;
    }
    char text[64];
    update_round current = {dt, format_tick(dt * 1000, text), scripts->serial, false};
    current.all_started = start_waiting(scripts, count);
    /* At least one has its turn, so that systems which use up every tick starve nobody for good. */
    uint32_t served = 0;
    do {
        take_turn(scripts->due.items[served++], &current);
    } while (served < count && !syn_scripts_exhausted(scripts));
    if (served < count) {
        postpone(scripts, served, count, dt * 1000);
    }
    drop_idle(scripts);
    return SYN_OK;
}

static void renew(void *self) {
    syn_scripts *scripts = self;
    scripts->tick++;
    scripts->tick_spent = 0;
    syn_scripts_suspend_systems(scripts, false);
}

/* Scripts' systems may run before `update`, and must not outlast their source or their runner. */
static syn_status begin_tick(void *self) {
    renew(self);
    return review_all(self);
}

/* A flood of calls is not the fault of their script, so they wait rather than stop it. */
static bool has_time_for_call(const syn_scripts *scripts) {
    return scripts->tick_spent < syn_nanoseconds(scripts->shared.limits.tick_ms) / 2;
}

/* A call needs no tick, so the script first gets what its turn would have brought it before. */
static syn_call_turn offer_to(syn_script *script, const syn_arrived_call *call, bool *is_stopped) {
    syn_scripts *scripts = script->scripts;
    if (script->state == SYN_SCRIPT_WAITING && !is_gone(script)) {
        return script->program && script->program->is_remote ? SYN_CALL_AWAITS_SERVER
                                                             : SYN_CALL_LATER;
    }
    if (script->state == SYN_SCRIPT_RUNNING) {
        announce_loaded(script);
    }
    if (script->state == SYN_SCRIPT_RUNNING &&
        !(syn_mailbox_deliver(script, call->script_mark - 1) && has_time_for_call(scripts))) {
        return SYN_CALL_LATER;
    }
    bool is_answered = syn_script_answer(script, call);
    *is_stopped |= script->state == SYN_SCRIPT_STOPPED;
    return is_answered ? SYN_CALL_OVER : SYN_CALL_OPEN;
}

static syn_call_turn offer_call(void *self, syn_arrived_call *first, uint32_t entity) {
    syn_scripts *scripts = self;
    syn_entity handle = syn_slot_handle(&scripts->world->entities, entity);
    first->script_mark = first->script_mark ? first->script_mark : scripts->serial + 1;
    /* A script may make a call, which moves those that wait. */
    const syn_arrived_call call = *first;
    if (!has_time_for_call(scripts) || review_all(scripts) != SYN_OK ||
        !start_waiting(scripts, scripts->due.count)) {
        return SYN_CALL_LATER;
    }
    syn_scripts_note_changes(scripts);
    syn_call_turn turn = SYN_CALL_OPEN;
    bool is_stopped = false;
    for (uint32_t index = 0; turn == SYN_CALL_OPEN && index < scripts->all.count; index++) {
        syn_script *script = scripts->all.items[index];
        if (script->entity == handle && !script->local_scope) {
            turn = offer_to(script, &call, &is_stopped);
        }
    }
    if (turn == SYN_CALL_OPEN && is_stopped) {
        syn_calls_fail(scripts->calls, SYN_ERR_SCRIPT, syn_text_of(SYN_STOPPED_TEXT), false);
        return SYN_CALL_OVER;
    }
    return turn;
}

static bool needs_tick(void *self) {
    syn_scripts *scripts = self;
    syn_scripts_note_changes(scripts);
    return scripts->due.count > 0 || scripts->systems_suspended || needs_review(scripts);
}

static void receive(void *self, const syn_event *event) {
    syn_scripts *scripts = self;
    if (scripts->pool->visible_count > 0) {
        syn_scripts_receive(scripts, event);
    }
}

static void destroy(void *self) {
    syn_scripts *scripts = self;
    for (uint32_t index = 0; index < scripts->all.count; index++) {
        destroy_script(scripts->all.items[index]);
    }
    syn_script_close(&scripts->lender, SYN_SCRIPT_ELSEWHERE);
    syn_programs_free(&scripts->programs);
    syn_free(scripts->all.items);
    syn_free(scripts->due.items);
    syn_table_free(&scripts->by_component);
    syn_table_free(&scripts->subscriptions);
    syn_watcher_free(&scripts->sources);
    syn_watcher_free(&scripts->properties);
    syn_buffer_free(&scripts->line);
    syn_caller_release(scripts->sender);
    syn_free(scripts);
}

static const syn_extension_type extension = {
    .destroy = destroy, .begin_tick = begin_tick, .needs_tick = needs_tick, .message = receive};

syn_scripts *syn_scripts_of(const syn_world *world) {
    return syn_find_extension(&world->extensions, &extension);
}

/* As the first system, it runs before the others of its stage and priority. */
static syn_status add_system(syn_scripts *scripts) {
    syn_system handle = 0;
    syn_system_state *system = NULL;
    SYN_TRY(syn_system_add(scripts->world, SYN_TEXT("scripts"), SYN_TEXT("update"), 0, &handle));
    SYN_TRY(syn_resolve_system(scripts->world, handle, &system));
    system->writes_anything = true; /* Each script has a guard of its own. */
    system->has_run = true;         /* A world with no scripts needs no first tick for it. */
    return syn_system_set_callback(scripts->world, handle, update, scripts);
}

syn_status syn_script_attach(syn_world *world) {
    syn_scripts *scripts = syn_calloc(1, sizeof *scripts);
    if (!scripts) {
        return syn_fail_memory(world);
    }
    scripts->shared.limits = default_limits;
    scripts->world = world;
    scripts->lender.scripts = scripts;
    scripts->lender.world = world;
    scripts->pool = syn_find_pool(world, SYN_SCRIPT);
    scripts->calls = syn_calls_of(world);
    scripts->calls->scripts = (syn_call_scripts){scripts, renew, offer_call};
    syn_extend(world, &extension, scripts);
    return add_system(scripts);
}

void syn_scripts_set_election(syn_world *world, syn_election election) {
    syn_scripts *scripts = syn_scripts_of(world);
    if (scripts) {
        scripts->election = election;
    }
}

void syn_scripts_review(syn_world *world) {
    syn_scripts *scripts = syn_scripts_of(world);
    if (scripts) {
        scripts->stale = true;
    }
}

void syn_scripts_restart_stopped(syn_world *world) {
    const syn_scripts *scripts = syn_scripts_of(world);
    for (uint32_t index = 0; scripts && index < scripts->all.count; index++) {
        syn_script *script = scripts->all.items[index];
        if (script->state == SYN_SCRIPT_STOPPED) {
            syn_script_close(script, SYN_SCRIPT_WAITING);
            syn_script_wake(script);
        }
    }
}

static syn_status find_limits(syn_world *world, syn_script_limits **out_limits) {
    syn_scripts *scripts = syn_scripts_of(world);
    if (!scripts) {
        syn_fail(world, SYN_ERR_UNSUPPORTED, "this world runs no scripts");
        return SYN_ERR_UNSUPPORTED;
    }
    *out_limits = &scripts->shared.limits;
    return SYN_OK;
}

syn_status syn_world_get_script_limits(syn_world *world, syn_script_limits *out_limits) {
    SYN_REQUIRE(world, out_limits);
    syn_script_limits *limits = NULL;
    SYN_TRY(find_limits(world, &limits));
    SYN_REQUIRE(world, syn_sized_write(out_limits, limits, sizeof *limits));
    return SYN_OK;
}

syn_status syn_world_set_script_limits(syn_world *world, const syn_script_limits *limits) {
    SYN_REQUIRE(world, limits);
    syn_script_limits *current = NULL;
    SYN_TRY(find_limits(world, &current));
    syn_script_limits wanted = *current;
    SYN_REQUIRE(world, syn_sized_read(&wanted, sizeof wanted, limits));
    const struct {
        const char *name;
        uint32_t value;
    } fields[] = {
        {"call_ms", wanted.call_ms},         {"tick_ms", wanted.tick_ms},
        {"total_ms", wanted.total_ms},       {"memory_bytes", wanted.memory_bytes},
        {"stack_bytes", wanted.stack_bytes}, {"call_depth", wanted.call_depth},
        {"messages", wanted.messages},       {"creations", wanted.creations},
    };
    for (size_t index = 0; index < SYN_COUNT_OF(fields); index++) {
        if (fields[index].value == 0) {
            return syn_fail(world, SYN_ERR_ARGUMENT, "the script limit %s must be at least 1",
                            fields[index].name);
        }
    }
    *current = wanted;
    return SYN_OK;
}

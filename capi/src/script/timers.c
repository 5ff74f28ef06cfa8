/* setTimeout, setInterval and queueMicrotask. Time is the sum of the ticks' dt. */
#include "script/api.h"

enum { ONCE, REPEATED, MAX_TIMERS = 10000 };

/* Sums of dt fall a hair short: six ticks of 1/60 s must make 100 ms. */
#define TOLERANCE_MS 1e-4

/* Needs room for one more. */
static void arm(syn_script *script, syn_script_timer timer) {
    syn_script_timers *timers = &script->timers;
    double now = script->scripts->now_ms;
    timer.due = timer.due > now ? timer.due : now;
    timer.tick = script->scripts->tick;
    uint32_t place = timers->pending.count++;
    for (; place > 0 && timers->pending.items[place - 1].due <= timer.due; place--) {
        timers->pending.items[place] = timers->pending.items[place - 1];
    }
    timers->pending.items[place] = timer;
    syn_script_wake(script);
}

static void require_function(duk_context *context) {
    if (!duk_is_function(context, 0)) {
        syn_throw(context, SYN_ERR_TYPE, "the callback must be a function");
    }
}

static duk_ret_t set_timer(duk_context *context) {
    syn_script *script = syn_script_of(context);
    syn_script_timers *timers = &script->timers;
    require_function(context);
    double delay = duk_opt_number(context, 1, 0);
    delay = delay > 0 ? delay : 0;
    if (timers->pending.count >= MAX_TIMERS) {
        syn_throw(context, SYN_ERR_LIMIT, "a script may have %d timers at once", MAX_TIMERS);
    }
    syn_check_allocated(context, SYN_RESERVE(timers->pending, 1));

    /* The function, then its arguments. */
    duk_idx_t count = duk_get_top(context);
    duk_push_bare_array(context);
    for (duk_idx_t index = 0; index < count; index += index == 0 ? 2 : 1) {
        duk_dup(context, index);
        duk_put_prop_index(context, -2, (duk_uarridx_t)(index == 0 ? 0 : index - 1));
    }
    syn_script_timer timer = {.due = script->scripts->now_ms + delay - TOLERANCE_MS,
                              .period = duk_get_current_magic(context) == REPEATED ? delay : -1,
                              .id = ++timers->last_id,
                              .call = syn_hold(context, -1)};
    arm(script, timer);
    duk_push_number(context, timer.id);
    return 1;
}

static duk_ret_t clear_timer(duk_context *context) {
    syn_script_timers *timers = &syn_script_of(context)->timers;
    double id = duk_get_number(context, 0);
    for (uint32_t index = 0; index < timers->pending.count; index++) {
        syn_script_timer *timer = &timers->pending.items[index];
        if (timer->id == id) {
            syn_held call = timer->call;
            memmove(timer, timer + 1, (--timers->pending.count - index) * sizeof *timer);
            syn_let_go(context, call);
            break;
        }
    }
    return 0;
}

static duk_ret_t fire_soonest(duk_context *context, void *argument) {
    (void)argument;
    syn_script *script = syn_script_of(context);
    syn_script_timer timer = script->timers.pending.items[--script->timers.pending.count];
    syn_push_held(context, timer.call);
    if (timer.period >= 0) {
        timer.due += timer.period;
        arm(script, timer);
    } else {
        syn_let_go(context, timer.call);
    }
    duk_idx_t call = duk_get_top_index(context);
    duk_idx_t count = (duk_idx_t)duk_get_length(context, call);
    duk_require_stack(context, count);
    for (duk_idx_t index = 0; index < count; index++) {
        duk_get_prop_index(context, call, (duk_uarridx_t)index);
    }
    duk_call(context, count - 1);
    return 0;
}

static bool soonest_is_due(const syn_script *script) {
    if (script->timers.pending.count == 0) {
        return false;
    }
    const syn_script_timer *timer = &script->timers.pending.items[script->timers.pending.count - 1];
    return timer->due <= script->scripts->now_ms && timer->tick != script->scripts->tick;
}

void syn_timers_fire(syn_script *script) {
    while (soonest_is_due(script) && syn_script_is_live(script)) {
        syn_script_call(script, fire_soonest, NULL);
    }
}

void syn_timers_free(syn_script_timers *timers) {
    syn_free(timers->pending.items);
    syn_free(timers->microtasks.items);
    *timers = (syn_script_timers){0};
}

static duk_ret_t queue_microtask(duk_context *context) {
    syn_script_timers *timers = &syn_script_of(context)->timers;
    require_function(context);
    syn_held task = syn_hold(context, 0);
    syn_check_allocated(context, SYN_PUSH(timers->microtasks, task));
    return 0;
}

duk_ret_t syn_timers_run_microtask(duk_context *context, void *index) {
    syn_held task = syn_script_of(context)->timers.microtasks.items[*(uint32_t *)index];
    syn_push_held(context, task);
    syn_let_go(context, task);
    duk_call(context, 0);
    return 0;
}

const syn_member syn_timer_members[] = {
    {"setTimeout", set_timer, DUK_VARARGS, ONCE},
    {"setInterval", set_timer, DUK_VARARGS, REPEATED},
    {"clearTimeout", clear_timer, 1},
    {"clearInterval", clear_timer, 1},
    {"queueMicrotask", queue_microtask, 1},
    {NULL},
};

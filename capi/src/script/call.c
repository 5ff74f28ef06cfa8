/* The one way into a script: under its limits, and the guard on what it writes. */
#include "script/api.h"

static syn_status guard(void *self, const syn_write *write) {
    const syn_script *script = self;
    return syn_code_guard(script->world, script->entity, script->local_scope, write);
}

bool syn_script_is_live(const syn_script *script) {
    return script->state == SYN_SCRIPT_RUNNING &&
           syn_peek_component(script->world, script->component).pool;
}

bool syn_scripts_exhausted(const syn_scripts *scripts) {
    return scripts->tick_spent >= syn_nanoseconds(scripts->shared.limits.total_ms);
}

void syn_script_stop(duk_context *context, syn_violation violation) {
    syn_meter_stop(syn_duktape_meter(context), violation);
    duk_push_undefined(context);
    syn_rethrow(context);
}

static duk_ret_t report_thrown(duk_context *context, void *argument) {
    (void)argument;
    syn_script_report_thrown(context);
    return 0;
}

static void run_protected(syn_script *script, duk_safe_call_function function, void *argument) {
    syn_sandbox *sandbox = &script->sandbox;
    if (duk_safe_call(sandbox->context, function, argument, 0, 1) != DUK_EXEC_SUCCESS &&
        sandbox->violation == SYN_VIOLATION_NONE &&
        duk_safe_call(sandbox->context, report_thrown, NULL, 1, 1) != DUK_EXEC_SUCCESS &&
        sandbox->violation == SYN_VIOLATION_NONE) {
        syn_script_report(script, SYN_ERR_SCRIPT, "it threw a value that cannot be shown");
    }
    duk_pop(sandbox->context);
}

static void run_microtasks(syn_script *script) {
    syn_script_timers *timers = &script->timers;
    while (timers->microtasks.count > 0 && script->sandbox.violation == SYN_VIOLATION_NONE) {
        /* By rounds, so that an endless chain of them needs no endless list. */
        uint32_t count = timers->microtasks.count;
        for (uint32_t index = 0; index < count && script->sandbox.violation == SYN_VIOLATION_NONE;
             index++) {
            run_protected(script, syn_timers_run_microtask, &index);
        }
        timers->microtasks.count -= count;
        memmove(timers->microtasks.items, timers->microtasks.items + count,
                timers->microtasks.count * sizeof *timers->microtasks.items);
    }
}

static void enforce_violation(syn_script *script) {
    char text[160] = "stopped, as ";
    size_t length = strlen(text);
    syn_sandbox_explain(&script->sandbox, text + length, sizeof text - length);
    bool starved = script->sandbox.violation == SYN_VIOLATION_HOST_MEMORY;
    syn_script_report(script, starved ? SYN_ERR_MEMORY : SYN_ERR_LIMIT, text);
    syn_script_close(script, SYN_SCRIPT_STOPPED);
}

static duk_ret_t follow_schema(duk_context *context, void *argument) {
    (void)argument;
    syn_objects_follow_schema(context);
    return 0;
}

void syn_script_call(syn_script *script, duk_safe_call_function function, void *argument) {
    if (!syn_script_is_live(script)) {
        return;
    }
    syn_scripts *scripts = script->scripts;
    syn_world *world = script->world;
    if (script->usage.tick != scripts->tick) {
        script->usage = (syn_script_usage){.tick = scripts->tick};
        script->sandbox.tick_spent = 0;
    }
    world->callbacks++;
    syn_sandbox_enter(&script->sandbox);

    if (script->objects.schema_version != world->schemas.version) {
        run_protected(script, follow_schema, NULL);
    }
    if (script->sandbox.violation == SYN_VIOLATION_NONE) {
        run_protected(script, function, argument);
    }
    run_microtasks(script);

    scripts->tick_spent += syn_sandbox_leave(&script->sandbox);
    if (script->sandbox.violation != SYN_VIOLATION_NONE) {
        enforce_violation(script);
    }
    world->callbacks--;
    if (syn_scripts_exhausted(scripts)) {
        syn_scripts_suspend_systems(scripts, true);
    }
}

/* A script whose source has a fault stays, and does nothing. */
static void report_failed_program(syn_script *script) {
    const syn_program *program = script->program;
    syn_trace *trace = &script->scripts->shared.trace;
    *trace = (syn_trace){.count = program->line > 0, .frames = {{.line = program->line}}};
    syn_script_report(script, program->status,
                      program->text ? program->text->data : "there is no memory to compile it");
}

static duk_ret_t run_program(duk_context *context, void *argument) {
    (void)argument;
    syn_script *script = syn_script_of(context);
    syn_program *program = script->program;
    syn_objects_init(context);
    syn_define_globals(context);
    if (program->state == SYN_PROGRAM_FAILED) {
        report_failed_program(script);
        return 0;
    }
    syn_push_text(context, syn_blob_text(program->text));
    duk_push_string(context, SYN_SOURCE_NAME);
    if (duk_pcompile(context, DUK_COMPILE_STRICT | DUK_COMPILE_SHEBANG) != 0) {
        if (program->state != SYN_PROGRAM_PLAIN || !duk_is_syntax_error(context, -1)) {
            syn_rethrow(context);
        }
        /* Newer syntax or a typo: the compiler can tell which. */
        program->line = syn_script_error_line(context);
        program->state = SYN_PROGRAM_UNCOMPILED;
        return 0;
    }
    program->has_started = true;
    syn_built_ins_define(context, program->built_ins);
    duk_push_global_object(context);
    duk_call_method(context, 0);
    return 0;
}

static duk_ret_t fill_lender(duk_context *context, void *argument) {
    (void)argument;
    syn_objects_init(context);
    syn_define_globals(context);
    syn_push_prototype(context, SYN_KIND_ENTITY, syn_make_entity_prototype);
    syn_push_base_component_prototype(context);
    return 0;
}

/* NULL when out of memory. */
static duk_context *ensure_lender(syn_scripts *scripts) {
    syn_script *lender = &scripts->lender;
    if (!lender->sandbox.context &&
        syn_sandbox_open(&lender->sandbox, &scripts->shared, NULL, syn_objects_forget) &&
        duk_safe_call(lender->sandbox.context, fill_lender, NULL, 0, 1) != DUK_EXEC_SUCCESS) {
        syn_script_close(lender, SYN_SCRIPT_ELSEWHERE);
    }
    return lender->sandbox.context;
}

static void open_and_run(syn_script *script) {
    syn_scripts *scripts = script->scripts;
    script->author = syn_code_author(script->entity, script->local_scope, guard, script);
    syn_work_clock clock = {0};
    syn_work_clock_resume(&clock);
    bool opened = syn_sandbox_open(&script->sandbox, &scripts->shared, ensure_lender(scripts),
                                   syn_objects_forget) &&
                  script->program;
    scripts->tick_spent += syn_work_clock_read(&clock);
    if (opened) {
        script->state = SYN_SCRIPT_RUNNING;
        syn_script_call(script, run_program, NULL);
    } else {
        syn_meter_stop(&script->sandbox.meter, SYN_VIOLATION_HOST_MEMORY);
        enforce_violation(script);
    }
}

void syn_script_start(syn_script *script) {
    while (script->state == SYN_SCRIPT_WAITING && syn_program_prepare(script)) {
        open_and_run(script);
        if (script->state == SYN_SCRIPT_RUNNING &&
            script->program->state == SYN_PROGRAM_UNCOMPILED) {
            syn_script_close(script, SYN_SCRIPT_WAITING);
        }
    }
}

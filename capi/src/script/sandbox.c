#include "script/sandbox.h"

#include <setjmp.h>
#include <stdio.h>

#if defined(__EMSCRIPTEN__)
#include <emscripten/stack.h>
#endif

#include "base/array.h"

enum {
    /* Between readings of the clock. An instruction may pass over a whole block, so a heap with
     * large ones reads it more often. */
    MOST_STEPS = 512,
    FEWEST_STEPS = 4,
    BYTES_PER_READING = 16 << 20,
    /* For the errors that unwind a script that must stop. */
    UNWINDING_BYTES = 256 << 10,
    LEAST_GARBAGE_BYTES = 6 << 10,
    /* Any more, and the engine's own stack would overflow first. */
    WASM_STACK_BYTES = 256 << 10,
    /* For the frames that come after the meter's last look. */
    SPARE_STACK_BYTES = 64 << 10
};

/* Duktape aborts if memory runs out while it makes its built-ins. Until they are made, blocks are
 * listed, with their place as their tag, so that a failure can leave Duktape and free them. */
typedef struct syn_founding {
    jmp_buf escape;
    SYN_ARRAY(syn_block *) blocks;
} syn_founding;

static syn_sandbox *sandbox_of(syn_meter *meter) {
    return (syn_sandbox *)meter;
}

static void read_clock_next(syn_sandbox *sandbox) {
    sandbox->meter.steps = 0;
    if (sandbox->context) {
        syn_duktape_interrupt(sandbox->context);
    }
}

bool syn_meter_stop(syn_meter *meter, syn_violation violation) {
    syn_sandbox *sandbox = sandbox_of(meter);
    if (sandbox->violation == SYN_VIOLATION_NONE) {
        bool host_is_short = violation == SYN_VIOLATION_STACK && sandbox->short_of_stack;
        sandbox->violation = host_is_short ? SYN_VIOLATION_HOST_STACK : violation;
        sandbox->allowed_bytes = sandbox->used_bytes + UNWINDING_BYTES;
        sandbox->shared->trace.count = 0;
    }
    read_clock_next(sandbox);
    return true;
}

static void judge_time(syn_sandbox *sandbox, uint64_t spent) {
    const syn_script_limits *limits = &sandbox->shared->limits;
    const atomic_bool *is_cancelled = sandbox->shared->is_cancelled;
    if (spent > syn_nanoseconds(limits->call_ms) || (is_cancelled && atomic_load(is_cancelled))) {
        syn_meter_stop(&sandbox->meter, SYN_VIOLATION_CALL_TIME);
    } else if (sandbox->tick_spent + spent > syn_nanoseconds(limits->tick_ms)) {
        syn_meter_stop(&sandbox->meter, SYN_VIOLATION_TICK_TIME);
    }
}

bool syn_meter_check(syn_meter *meter) {
    syn_sandbox *sandbox = sandbox_of(meter);
    if (sandbox->calling && sandbox->violation == SYN_VIOLATION_NONE) {
        judge_time(sandbox, syn_work_clock_read(&sandbox->clock) - sandbox->call_start);
    }
    bool stopped = sandbox->violation != SYN_VIOLATION_NONE;
    meter->steps = stopped ? 0 : meter->interval;
    return stopped;
}

void syn_meter_starved(syn_meter *meter) {
    syn_meter_stop(meter,
                   sandbox_of(meter)->starved ? SYN_VIOLATION_HOST_MEMORY : SYN_VIOLATION_MEMORY);
}

syn_trace *syn_meter_trace(syn_meter *meter) {
    syn_sandbox *sandbox = sandbox_of(meter);
    if (sandbox->traced) {
        return NULL;
    }
    sandbox->traced = sandbox->violation != SYN_VIOLATION_NONE;
    sandbox->shared->trace.count = 0;
    return &sandbox->shared->trace;
}

static void note_largest_block(syn_sandbox *sandbox, size_t size) {
    sandbox->largest_block = size;
    size_t interval = BYTES_PER_READING / size;
    if (interval < MOST_STEPS) {
        sandbox->meter.interval = interval < FEWEST_STEPS ? FEWEST_STEPS : (int32_t)interval;
        read_clock_next(sandbox);
    }
}

static void *refuse(syn_sandbox *sandbox, bool starved) {
    if (sandbox->founding) {
        longjmp(sandbox->founding->escape, 1);
    }
    sandbox->starved = starved;
    /* Duktape answers with a collection, which takes time. */
    read_clock_next(sandbox);
    return NULL;
}

static void release(void *user, void *data) {
    syn_sandbox *sandbox = user;
    if (!data) {
        return;
    }
    syn_block *block = (syn_block *)data - 1;
    if (sandbox->founding) {
        sandbox->founding->blocks.items[block->tag] = NULL;
    } else if (block->tag) {
        sandbox->forget(sandbox, block->tag);
    }
    sandbox->used_bytes -= sizeof *block + block->size;
    syn_free(block);
}

static void *reallocate(void *user, void *data, duk_size_t size) {
    syn_sandbox *sandbox = user;
    if (size == 0) {
        release(user, data);
        return NULL;
    }
    syn_block *old = data ? (syn_block *)data - 1 : NULL;
    uint64_t others = sandbox->used_bytes - (old ? sizeof *old + old->size : 0);
    bool grows = !old || size > old->size;
    if (size > INT32_MAX || (grows && others + sizeof *old + size > sandbox->allowed_bytes)) {
        return refuse(sandbox, false);
    }
    syn_founding *founding = sandbox->founding;
    if (founding && !SYN_RESERVE(founding->blocks, 1)) {
        return refuse(sandbox, true);
    }
    syn_block *block = syn_realloc(old, sizeof *block + size);
    if (!block) {
        return refuse(sandbox, true);
    }
    if (!data) {
        block->tag = founding ? founding->blocks.count++ : 0;
    }
    if (founding) {
        founding->blocks.items[block->tag] = block;
    }
    sandbox->clock.bytes += grows ? size : 0;
    block->size = (uint32_t)size;
    sandbox->used_bytes = others + sizeof *block + size;
    if (size > sandbox->largest_block) {
        note_largest_block(sandbox, size);
    }
    return block + 1;
}

static void *allocate(void *user, duk_size_t size) {
    return reallocate(user, NULL, size);
}

static duk_context *found_heap(syn_sandbox *sandbox) {
    if (setjmp(sandbox->founding->escape)) {
        return NULL;
    }
    return duk_create_heap(allocate, reallocate, release, sandbox, NULL);
}

bool syn_sandbox_open(syn_sandbox *sandbox, syn_sandbox_shared *shared, duk_context *lender,
                      void (*forget)(syn_sandbox *sandbox, uint32_t tag)) {
    syn_founding founding = {0};
    *sandbox =
        (syn_sandbox){.meter = {.interval = MOST_STEPS, .call_depth = UINT32_MAX, .lender = lender},
                      .shared = shared,
                      .forget = forget,
                      .founding = &founding,
                      .allowed_bytes = UINT64_MAX};
    if (lender) {
        syn_duktape_pin_strings(lender);
    }
    sandbox->context = found_heap(sandbox);
    sandbox->founding = NULL;
    for (uint32_t index = 0; index < founding.blocks.count; index++) {
        syn_block *block = founding.blocks.items[index];
        if (!sandbox->context) {
            syn_free(block);
        } else if (block) {
            block->tag = 0;
        }
    }
    syn_free(founding.blocks.items);
    if (sandbox->context) {
        syn_duktape_drop_unreachable(sandbox->context);
    }
    return sandbox->context != NULL;
}

void syn_sandbox_close(syn_sandbox *sandbox) {
    duk_context *context = sandbox->context;
    sandbox->context = NULL;
    if (context) {
        duk_destroy_heap(context);
    }
}

static uintptr_t stack_available(void) {
#if defined(__EMSCRIPTEN__)
    /* Whoever links the module chooses its stack, as Unity does, and no guard page ends it. */
    uintptr_t left = emscripten_stack_get_free();
    left = left > SPARE_STACK_BYTES ? left - SPARE_STACK_BYTES : 0;
    return left < WASM_STACK_BYTES ? left : WASM_STACK_BYTES;
#else
    return UINTPTR_MAX;
#endif
}

void syn_sandbox_enter(syn_sandbox *sandbox) {
    const syn_script_limits *limits = &sandbox->shared->limits;
    uintptr_t available = stack_available();
    sandbox->short_of_stack = available < limits->stack_bytes;
    uintptr_t stack_bytes = sandbox->short_of_stack ? available : limits->stack_bytes;
    uintptr_t position = syn_stack_position();
    sandbox->meter.stack_floor = position > stack_bytes ? position - stack_bytes : 0;
    sandbox->meter.call_depth = limits->call_depth;
    sandbox->meter.steps = sandbox->meter.interval;
    sandbox->allowed_bytes = limits->memory_bytes;
    sandbox->calling = true;
    sandbox->call_start = syn_work_clock_resume(&sandbox->clock);
}

/* Every closure is a cycle, and by itself Duktape lets cycles grow to many times the heap. */
static void collect_if_grown(syn_sandbox *sandbox) {
    if (sandbox->used_bytes > sandbox->collect_at_bytes) {
        duk_gc(sandbox->context, 0);
        uint64_t garbage = sandbox->used_bytes / 8;
        sandbox->collect_at_bytes =
            sandbox->used_bytes + (garbage > LEAST_GARBAGE_BYTES ? garbage : LEAST_GARBAGE_BYTES);
    }
}

uint64_t syn_sandbox_leave(syn_sandbox *sandbox) {
    if (sandbox->violation == SYN_VIOLATION_NONE) {
        collect_if_grown(sandbox);
    }
    uint64_t spent = syn_work_clock_read(&sandbox->clock) - sandbox->call_start;
    judge_time(sandbox, spent);
    sandbox->tick_spent += spent;
    sandbox->calling = false;
    return spent;
}

void syn_sandbox_explain(const syn_sandbox *sandbox, char *out_text, size_t capacity) {
    const syn_script_limits *limits = &sandbox->shared->limits;
    const struct {
        const char *action;
        uint32_t amount;
        const char *unit;
        const char *limit;
    } reasons[] = {
        [SYN_VIOLATION_CALL_TIME] = {"ran for", limits->call_ms, "ms in one call", "call_ms"},
        [SYN_VIOLATION_TICK_TIME] = {"ran for", limits->tick_ms, "ms in one tick", "tick_ms"},
        [SYN_VIOLATION_MEMORY] = {"needed", limits->memory_bytes, "bytes of memory",
                                  "memory_bytes"},
        [SYN_VIOLATION_HOST_MEMORY] = {"needed memory that the system does not have"},
        [SYN_VIOLATION_STACK] = {"needed", limits->stack_bytes, "bytes of stack", "stack_bytes"},
        [SYN_VIOLATION_HOST_STACK] = {"needed more stack than the host has"},
        [SYN_VIOLATION_NESTING] = {"needed more stack for calls through built-ins than there is"},
        [SYN_VIOLATION_CALL_DEPTH] = {"nested", limits->call_depth, "calls", "call_depth"},
        [SYN_VIOLATION_MESSAGES] = {"sent", limits->messages, "messages in one tick", "messages"},
        [SYN_VIOLATION_MESSAGE_BYTES] = {"sent", limits->memory_bytes, "bytes in one tick",
                                         "memory_bytes"},
        [SYN_VIOLATION_CREATIONS] = {"made", limits->creations, "entities and components",
                                     "creations"},
        [SYN_VIOLATION_STORED_TEXT] = {"stored", limits->memory_bytes, "bytes of text",
                                       "memory_bytes"},
    };
    syn_violation violation = sandbox->violation;
    if (reasons[violation].limit) {
        snprintf(out_text, capacity, "it %s more than %lu %s (the limit %s)",
                 reasons[violation].action, (unsigned long)reasons[violation].amount,
                 reasons[violation].unit, reasons[violation].limit);
    } else {
        snprintf(out_text, capacity, "it %s", reasons[violation].action);
    }
}

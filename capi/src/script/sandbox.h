/* One Duktape heap under limits of time, memory and stack. It knows nothing of worlds.
 *
 * Duktape's errors unwind by longjmp. So a function that takes a duk_context runs only inside
 * duk_safe_call, and holds nothing that would leak: its scratch memory is on Duktape's stack.
 */
#ifndef SYN_SCRIPT_SANDBOX_H
#define SYN_SCRIPT_SANDBOX_H

#include <duktape.h>
#include <stdatomic.h>

#include "base/common.h"
#include "script/clock.h"
#include "syntity/script.h"

/** What the sandboxes of a world share, since one runs at a time. */
typedef struct syn_sandbox_shared {
    syn_script_limits limits;
    /** May be NULL. Another thread sets it to end the call, as if its time were up. */
    const atomic_bool *is_cancelled;
    syn_trace trace; /**< Of the last throw, or of the first after a violation. */
} syn_sandbox_shared;

typedef struct syn_sandbox {
    syn_meter meter;
    duk_context *context; /**< NULL while it is closed. */
    syn_sandbox_shared *shared;
    /** Called as a tagged object is freed. */
    void (*forget)(struct syn_sandbox *sandbox, uint32_t tag);
    struct syn_founding *founding;
    syn_violation violation;
    bool calling;
    /** Whether the host has less stack for this call than the limit allows. */
    bool short_of_stack;
    bool traced;  /**< Whether the trace says where the violation fell. */
    bool starved; /**< Whether the last allocation that failed was the system's to refuse. */
    uint64_t used_bytes;
    uint64_t allowed_bytes;
    uint64_t collect_at_bytes;
    size_t largest_block;
    syn_work_clock clock;
    uint64_t call_start;
    uint64_t tick_spent; /**< In nanoseconds. Its owner zeroes it for each tick. */
} syn_sandbox;

/** What precedes each block of a heap. */
typedef struct syn_block {
    uint32_t size;
    uint32_t tag; /**< 0, or what the sandbox's owner set on an object. */
} syn_block;

/** A Duktape object is the start of its block. */
static inline uint32_t *syn_object_tag(void *object) {
    return &((syn_block *)object - 1)->tag;
}

/** Makes the heap, which borrows the strings of `lender` unless that is NULL. A lender outlives its
 * borrowers. False when out of memory. */
bool syn_sandbox_open(syn_sandbox *sandbox, syn_sandbox_shared *shared, duk_context *lender,
                      void (*forget)(syn_sandbox *sandbox, uint32_t tag));

/** Frees the heap, if there is one. Not during a call. */
void syn_sandbox_close(syn_sandbox *sandbox);

/** Starts the clock and marks the stack for one call. */
void syn_sandbox_enter(syn_sandbox *sandbox);

/** Ends the call, which may give a violation, and says how many nanoseconds it took. */
uint64_t syn_sandbox_leave(syn_sandbox *sandbox);

/** Explains the violation, as "it ran for more than 250 ms in one call (the limit call_ms)". */
void syn_sandbox_explain(const syn_sandbox *sandbox, char *out_text, size_t capacity);

/** Throws the value on top of the stack. The loop tells compilers what Duktape's header does not.
 */
static inline _Noreturn void syn_rethrow(duk_context *context) {
    for (;;) {
        duk_throw_raw(context);
    }
}

static inline uint64_t syn_nanoseconds(uint32_t milliseconds) {
    return (uint64_t)milliseconds * 1000000U;
}

#endif

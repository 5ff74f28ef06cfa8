/* Runs the compiler that the library has in it. Its text is not read until a source needs it. */
#include "script/compiler.h"

#if SYN_WITH_COMPILER
#include "embedded/syn_script_compiler.h"
#include "script/api.h"
#include "script/built_ins.h"
#include "script/compiled_cache.h"

enum { MEMORY_BYTES = 256 << 20, STACK_BYTES = 256 << 10, CALL_DEPTH = 10000 };

typedef struct syn_compiler_heap {
    syn_sandbox sandbox;
    syn_sandbox_shared shared;
    syn_compiler *compiler;
    syn_text source;
    syn_compiled result;
} heap;

static void push_compile(duk_context *context) {
    if (!duk_get_global_string(context, "compile")) {
        syn_built_ins_define(context, SYN_ALL_BUILT_INS);
        duk_eval_lstring(context, syn_script_compiler, syn_script_compiler_length);
        duk_dup_top(context);
        duk_put_global_string(context, "compile");
    }
}

static void keep_text(duk_context *context, syn_buffer *out) {
    duk_size_t length = 0;
    const char *text = duk_to_lstring(context, -1, &length);
    syn_append_printable(out, (syn_text){text, (uint32_t)length}, UINT32_MAX);
}

static duk_ret_t run_compiler(duk_context *context, void *argument) {
    heap *self = argument;
    push_compile(context);
    syn_push_text(context, self->source);
    duk_call(context, 1);
    duk_idx_t result = duk_get_top_index(context);
    duk_get_prop_string(context, result, "line");
    self->result = (syn_compiled){.line = duk_get_uint(context, -1)};
    if (!duk_get_prop_string(context, result, "code")) {
        self->result.status = SYN_ERR_SCRIPT;
        syn_buffer_append_string(&self->compiler->text, "SyntaxError: ");
        duk_get_prop_string(context, result, "fault");
    }
    keep_text(context, &self->compiler->text);
    return 0;
}

static duk_ret_t describe_failure(duk_context *context, void *argument) {
    keep_text(context, argument);
    return 0;
}

static bool open_heap(syn_compiler *compiler) {
    heap *self = syn_calloc(1, sizeof *self);
    if (!self || !syn_sandbox_open(&self->sandbox, &self->shared, NULL, NULL)) {
        syn_free(self);
        return false;
    }
    self->compiler = compiler;
    self->shared.is_cancelled = &compiler->is_cancelled;
    compiler->heap = self;
    return true;
}

static void close_heap(syn_compiler *compiler) {
    if (compiler->heap) {
        syn_sandbox_close(&compiler->heap->sandbox);
        syn_free(compiler->heap);
        compiler->heap = NULL;
        syn_return_freed_memory();
    }
}

static syn_status explain(const heap *self, syn_buffer *out) {
    syn_buffer_clear(out);
    switch (self->sandbox.violation) {
    case SYN_VIOLATION_HOST_MEMORY:
        return SYN_ERR_MEMORY;
    case SYN_VIOLATION_CALL_TIME:
        syn_buffer_format(out, "compiling it took more than %lu ms",
                          (unsigned long)self->shared.limits.call_ms);
        break;
    case SYN_VIOLATION_MEMORY:
        syn_buffer_format(out, "compiling it needed more than %d bytes of memory", MEMORY_BYTES);
        break;
    default:
        syn_buffer_append_string(out, "it nests too deeply to be compiled");
    }
    return SYN_ERR_LIMIT;
}

static syn_compiled compile_in_heap(syn_compiler *compiler, syn_text source) {
    heap *self = compiler->heap;
    syn_sandbox *sandbox = &self->sandbox;
    self->source = source;
    self->shared.limits = (syn_script_limits){
        .call_ms = compiler->limit_ms ? compiler->limit_ms : SYN_MAX_COMPILE_MS,
        .tick_ms = UINT32_MAX,
        .memory_bytes = MEMORY_BYTES,
        .stack_bytes = compiler->stack_bytes ? compiler->stack_bytes : STACK_BYTES,
        .call_depth = CALL_DEPTH};
    sandbox->tick_spent = 0;
    syn_sandbox_enter(sandbox);
    bool has_thrown = duk_safe_call(sandbox->context, run_compiler, self, 0, 1) != DUK_EXEC_SUCCESS;
    if (has_thrown && sandbox->violation == SYN_VIOLATION_NONE) {
        self->result = (syn_compiled){.status = SYN_ERR_SCRIPT};
        syn_buffer_append_string(&compiler->text, "the compiler has failed: ");
        (void)duk_safe_call(sandbox->context, describe_failure, &compiler->text, 1, 1);
    }
    duk_pop(sandbox->context);
    syn_sandbox_leave(sandbox);
    syn_compiled result = self->result;
    if (sandbox->violation != SYN_VIOLATION_NONE) {
        result = (syn_compiled){.status = explain(self, &compiler->text)};
    }
    /* What was cut short must not colour the next source. */
    if (has_thrown || sandbox->violation != SYN_VIOLATION_NONE) {
        close_heap(compiler);
    }
    result.text = syn_buffer_text(&compiler->text);
    return result;
}

syn_compiled syn_compile(syn_compiler *compiler, syn_text source) {
    syn_digest digest = syn_sha256_of(source.data, source.length);
    syn_compiled result = {.status = SYN_ERR_MEMORY};
    syn_buffer_clear(&compiler->text);
    if (syn_compiled_cache_find(&digest, &compiler->text, &result)) {
        return result;
    }
    if (!compiler->text.failed && (compiler->heap || open_heap(compiler))) {
        result = compile_in_heap(compiler, source);
    }
    if (result.status == SYN_ERR_MEMORY || compiler->text.failed) {
        return (syn_compiled){SYN_ERR_MEMORY, 0, syn_text_of("there is no memory to compile it")};
    }
    if (result.status != SYN_ERR_LIMIT) {
        syn_compiled_cache_put(&digest, &result);
    }
    return result;
}

void syn_compiler_close(syn_compiler *compiler) {
    close_heap(compiler);
    syn_buffer_free(&compiler->text);
}

#else
#include "base/text.h"

syn_compiled syn_compile(syn_compiler *compiler, syn_text source) {
    (void)compiler;
    (void)source;
    return (syn_compiled){SYN_ERR_UNSUPPORTED, 0, syn_text_of(SYN_NO_COMPILER_TEXT)};
}

void syn_compiler_close(syn_compiler *compiler) {
    (void)compiler;
}
#endif

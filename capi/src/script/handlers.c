/* ThisEntity.onCall, and the running of its handlers. */
#include "script/api.h"

enum { MAX_HANDLERS = 1000, MAX_MESSAGE_BYTES = 900 };

static syn_script_handler *find_handler(const syn_script *script, syn_text name) {
    for (uint32_t index = 0; index < script->handlers.count; index++) {
        if (syn_text_equal(syn_blob_text(script->handlers.items[index].name), name)) {
            return &script->handlers.items[index];
        }
    }
    return NULL;
}

void syn_handlers_free(syn_script *script) {
    for (uint32_t index = 0; index < script->handlers.count; index++) {
        syn_blob_release(script->handlers.items[index].name);
    }
    SYN_ARRAY_FREE(script->handlers);
}

duk_ret_t syn_set_call_handler(duk_context *context) {
    syn_script *script = syn_script_of(context);
    syn_text name = syn_require_text(context, 0, "the call's name");
    syn_check(context, syn_check_note(script->world, "a call's name", name, syn_text_of("")));
    if (syn_this_entity(context) != script->entity || script->local_scope) {
        syn_throw(context, SYN_ERR_ACCESS, "only an entity's own Owner scripts answer its calls");
    }
    syn_held function = syn_hold_callback(context, 1);
    syn_script_handler *handler = find_handler(script, name);
    if (!handler) {
        if (script->handlers.count == MAX_HANDLERS) {
            syn_let_go(context, function);
            syn_throw(context, SYN_ERR_LIMIT, "a script may have %d handlers", MAX_HANDLERS);
        }
        syn_blob *copy = NULL;
        syn_check_allocated(context,
                            SYN_RESERVE(script->handlers, 1) && syn_blob_create(name, &copy));
        handler = &script->handlers.items[script->handlers.count++];
        *handler = (syn_script_handler){copy, 0};
    }
    syn_held former = handler->function;
    handler->function = function;
    syn_let_go(context, former);
    return 0;
}

typedef struct handling {
    syn_arrived_call call; /**< Borrowed until it is answered. */
    syn_held function;
    syn_text text; /**< The result, or the message of what was thrown. */
    bool has_parameters;
    bool is_library_error;
    bool is_mistake; /**< What was thrown is no refusal that the script's author meant. */
    bool is_answered;
} handling;

/* Leaves the text of the result on the stack. */
static duk_ret_t call_handler(duk_context *context, void *argument) {
    handling *work = argument;
    syn_push_held(context, work->function);
    syn_push_json(context, syn_blob_text(work->call.text));
    work->has_parameters = true;
    syn_push_caller(context, &work->call.caller);
    duk_call(context, 2);
    if (duk_is_object(context, -1) && duk_has_prop_string(context, -1, "then")) {
        syn_throw(context, SYN_ERR_TYPE, "a handler must return its result, and not a promise");
    }
    work->text = syn_require_json(context, -1, "the result");
    return 1;
}

static duk_ret_t describe_thrown(duk_context *context, void *argument) {
    handling *work = argument;
    syn_buffer *line = &syn_script_of(context)->scripts->line;
    if (duk_is_error(context, -1)) {
        work->is_library_error = duk_has_prop_string(context, -1, "status");
        work->is_mistake =
            work->has_parameters &&
            (work->is_library_error || duk_get_error_code(context, -1) != DUK_ERR_ERROR);
        duk_get_prop_string(context, -1, "message");
    }
    duk_size_t length = 0;
    const char *data = duk_to_lstring(context, -1, &length);
    syn_buffer_clear(line);
    syn_buffer_append_string(line, work->has_parameters ? "" : "the parameters are not JSON: ");
    syn_append_printable(line, (syn_text){data, (uint32_t)length}, MAX_MESSAGE_BYTES);
    work->text = syn_buffer_text(line);
    return 0;
}

/* The call ends in here, since the script's microtasks are no part of its transaction. */
static duk_ret_t handle(duk_context *context, void *argument) {
    handling *work = argument;
    syn_script *script = syn_script_of(context);
    syn_calls *calls = script->scripts->calls;
    duk_require_stack(context, 2);
    syn_check(context, syn_calls_begin(calls));
    work->is_answered = true;
    if (duk_safe_call(context, call_handler, work, 0, 1) == DUK_EXEC_SUCCESS) {
        syn_check(context, syn_calls_answer(calls, work->text));
        return 0;
    }
    work->text = syn_text_of("it threw a value that cannot be shown");
    duk_dup_top(context);
    (void)duk_safe_call(context, describe_thrown, work, 1, 0);
    bool is_stopped = script->sandbox.violation != SYN_VIOLATION_NONE;
    syn_calls_fail(calls, SYN_ERR_SCRIPT, is_stopped ? syn_text_of(SYN_STOPPED_TEXT) : work->text,
                   work->is_library_error && !is_stopped);
    if (work->is_mistake || is_stopped) {
        syn_rethrow(context);
    }
    return 0;
}

bool syn_script_answer(syn_script *script, const syn_arrived_call *call) {
    const syn_script_handler *handler = find_handler(script, syn_blob_text(call->name));
    if (!handler || !handler->function) {
        return false;
    }
    handling work = {.call = *call, .function = handler->function};
    syn_script_call(script, handle, &work);
    return work.is_answered;
}

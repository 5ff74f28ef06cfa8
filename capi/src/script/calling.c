/* entity.call: the calls that a script makes. */
#include "script/api.h"

void syn_script_calls_free(syn_script *script) {
    for (uint32_t index = 0; index < script->calls.count; index++) {
        (void)syn_call_ticket_take(script->world, script->calls.items[index].ticket, true);
    }
    SYN_ARRAY_FREE(script->calls);
}

/* The executor of a promise, which leaves `resolve` and `reject` on itself. */
static duk_ret_t keep_resolvers(duk_context *context) {
    duk_push_current_function(context);
    duk_insert(context, 0);
    duk_put_prop_string(context, 0, "reject");
    duk_put_prop_string(context, 0, "resolve");
    return 0;
}

duk_ret_t syn_make_call(duk_context *context) {
    syn_script *script = syn_script_of(context);
    syn_text name = syn_require_text(context, 0, "the call's name");
    syn_text text = syn_require_json(context, 1, "the parameters");
    syn_script_own_call call = {.is_promised = duk_is_undefined(context, 2) &&
                                               duk_get_global_string(context, "Promise")};
    if (call.is_promised) {
        duk_push_c_function(context, keep_resolvers, 2);
        duk_dup_top(context);
        duk_replace(context, 2);
        duk_new(context, 1);
    }
    syn_entity entity = syn_this_entity(context);
    syn_quota_charge_message(context, name.length + text.length);
    call.callback = syn_hold_callback(context, 2);
    syn_check_allocated(context, SYN_RESERVE(script->calls, 1));
    syn_status status = syn_entity_call(script->world, entity, name.data, name.length, text.data,
                                        text.length, &call.ticket);
    if (status != SYN_OK) {
        syn_let_go(context, call.callback);
        syn_check(context, status);
    }
    script->calls.items[script->calls.count++] = call;
    syn_script_wake(script);
    return call.is_promised;
}

typedef struct ending {
    syn_script_own_call call;
    syn_status status;
} ending;

static duk_ret_t push_outcome(duk_context *context, void *argument) {
    syn_check(context, ((const ending *)argument)->status);
    syn_push_json(context, syn_blob_text(syn_script_of(context)->scripts->calls->result));
    return 1;
}

static duk_ret_t tell_outcome(duk_context *context, void *argument) {
    const syn_script_own_call *call = &((const ending *)argument)->call;
    bool failed = duk_safe_call(context, push_outcome, argument, 0, 1) != DUK_EXEC_SUCCESS;
    if (!call->callback) {
        if (failed) {
            syn_rethrow(context);
        }
        return 0;
    }
    syn_push_held(context, call->callback);
    syn_let_go(context, call->callback);
    if (call->is_promised) {
        duk_get_prop_string(context, -1, failed ? "reject" : "resolve");
        duk_dup(context, -3);
        duk_call(context, 1);
    } else if (failed) {
        duk_dup(context, -2);
        duk_call(context, 1);
    } else {
        duk_push_null(context);
        duk_dup(context, -3);
        duk_call(context, 2);
    }
    return 0;
}

void syn_script_calls_deliver(syn_script *script) {
    /* A callback may add a call, or have the script closed. */
    for (uint32_t index = 0; index < script->calls.count && syn_script_is_live(script);) {
        syn_script_own_call *place = &script->calls.items[index];
        ending end = {*place, syn_call_ticket_take(script->world, place->ticket, false)};
        if (end.status == SYN_PENDING) {
            index++;
            continue;
        }
        memmove(place, place + 1, (--script->calls.count - index) * sizeof *place);
        syn_script_call(script, tell_outcome, &end);
    }
}

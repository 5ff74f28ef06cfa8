#include "script/code.h"

#include "script/runtime.h"

uint32_t syn_code_term(const syn_world *world, syn_ref component) {
    const syn_election *election = &syn_scripts_of(world)->election;
    uint32_t term = syn_blob_text(syn_code_of(component)).length > 0;
    return term && election->term ? election->term(election->self, syn_row_of(component)->entity,
                                                   syn_has_local_scope(component))
                                  : term;
}

const syn_script_limits *syn_code_limits(const syn_world *world) {
    return &syn_scripts_of(world)->shared.limits;
}

syn_author syn_code_author(syn_entity entity, bool local_scope, syn_guard guard, void *self) {
    /* Local code speaks for its peer, which need not be the entity's runner. */
    return (syn_author){.origin = SYN_ORIGIN_SCRIPT,
                        .actor = local_scope ? 0 : syn_handle_row(entity),
                        .guard = guard,
                        .self = self};
}

syn_status syn_code_guard(syn_world *world, syn_entity entity, bool local_scope,
                          const syn_write *write) {
    if (local_scope && syn_write_is_shared(write)) {
        return syn_fail(world, SYN_ERR_ACCESS,
                        "a script of Local scope may not write replicated state: use a local "
                        "entity or a type that does not replicate, or post a message");
    }
    if (write->pool && syn_is_code_type(write->pool->type_id)) {
        return syn_fail(world, SYN_ERR_ACCESS, "a script may not add, change or remove a %s",
                        syn_code_type_name(write->pool->type_id));
    }
    bool destroys_other =
        write->kind == SYN_ENTRY_DESTROY && write->entity != syn_peek_entity(world, entity);
    const syn_pool *code = destroys_other ? syn_any_code(world, write->entity).pool : NULL;
    if (code) {
        return syn_fail(
            world, SYN_ERR_ACCESS, "a script may not destroy %s, which has a %s of its own",
            syn_describe_entity(world, write->entity).text, syn_code_type_name(code->type_id));
    }
    return SYN_OK;
}

void syn_code_raise(syn_world *world, const syn_author *author, syn_entity entity,
                    syn_component component, syn_type_id type_id, syn_status status,
                    syn_text text) {
    syn_ref code = syn_peek_component(world, component);
    syn_event event = syn_event_about(world, author, SYN_EVENT_SCRIPT_ERROR,
                                      syn_peek_entity(world, entity), code);
    event.entity = entity;
    event.component = component;
    event.type_id = type_id;
    event.status = status;
    event.text = text;
    syn_emit(world, &event);
    const syn_election *election = &syn_scripts_of(world)->election;
    if (election->failed && code.pool && !syn_has_local_scope(code)) {
        election->failed(election->self, code, status, text);
    }
}

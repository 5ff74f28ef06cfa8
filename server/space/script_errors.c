#include "space/state.h"

void syn_handle_script_error(syn_link *link, syn_reader *message) {
    syn_space *space = link->space;
    uint64_t checksum = syn_read_number(message);
    syn_script_error error = {.runner = link->session->peer, .time = space->now};
    syn_text text = syn_read_script_error(message, &error);
    const syn_hold *runner = syn_holds_find(&space->rules.holds, error.entity, SYN_RUNNER_TYPE);
    if (message->failed || !runner || runner->peer != error.runner) {
        return;
    }
    syn_ref script = syn_script_error_subject(space->world, &error);
    if (!script.pool || syn_source_checksum(syn_script_source(script)) != checksum) {
        return;
    }
    const syn_script_error *kept =
        syn_script_errors_put(&space->script_errors, space->world, script, &error, text);
    syn_space_survives(space, kept != NULL);
    if (kept) {
        syn_write_script_error_record(syn_news(space), kept);
        syn_tell_about(space, syn_row_of(script)->entity, NULL);
    }
}

void syn_write_script_errors(const syn_space *space, const syn_view *view, syn_buffer *out) {
    for (uint32_t index = 0; index < space->script_errors.count; index++) {
        const syn_script_error *error = &space->script_errors.items[index];
        syn_ref script = syn_script_error_current(space->world, error);
        if (script.pool && (!view || syn_view_has(view, syn_row_of(script)->entity))) {
            syn_write_script_error_record(out, error);
        }
    }
}

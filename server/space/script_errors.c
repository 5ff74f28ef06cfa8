#include "space/state.h"

bool syn_link_hears_error(const syn_link *link, const syn_script_error *error) {
    return !error->is_trusted || link->session->role == SYN_ROLE_ADMIN;
}

static bool may_hear(const syn_link *link, const syn_script_error *error, uint32_t entity) {
    return syn_link_hears_error(link, error) &&
           (!link->interest.view || syn_view_has(link->interest.view, entity));
}

static void tell_peers(syn_space *space, const syn_script_error *error, uint32_t entity) {
    if (!error->is_trusted) {
        syn_write_script_error_record(syn_news(space), error);
        syn_tell_about(space, entity, NULL, NULL);
        return;
    }
    for (uint32_t index = 0; index < space->sessions.live.count; index++) {
        syn_link *link = space->sessions.live.items[index]->link;
        if (link && link->session->peer != error->runner && may_hear(link, error, entity)) {
            syn_write_script_error_record(syn_news(space), error);
            syn_tell_link(link);
        }
    }
}

static bool runs_trusted_scripts(const syn_session *session) {
    syn_writer script = syn_session_writer(session);
    script.is_script = true;
    return syn_writer_is_trusted(&script);
}

void syn_handle_script_error(syn_link *link, syn_reader *message) {
    syn_space *space = link->space;
    uint64_t checksum = syn_read_number(message);
    syn_script_error error = {.runner = link->session->peer,
                              .time = space->now,
                              .is_trusted = runs_trusted_scripts(link->session)};
    syn_text text = syn_read_script_error(message, &error);
    const syn_hold *runner = syn_holds_find(&space->rules.holds, error.entity, SYN_RUNNER_TYPE);
    if (message->failed || !runner || runner->peer != error.runner) {
        return;
    }
    syn_ref script = syn_script_error_subject(space->world, &error);
    if (!script.pool || syn_source_checksum(syn_code_of(script)) != checksum) {
        return;
    }
    const syn_script_error *kept =
        syn_script_errors_put(&space->script_errors, space->world, script, &error, text);
    syn_space_survives(space, kept != NULL);
    if (!kept) {
        return;
    }
    tell_peers(space, kept, syn_row_of(script)->entity);
    /* The server's own runner has logged it already. */
    if (kept->is_trusted && !link->is_own && space->config.log_error) {
        space->config.log_error(space->config.user, syn_blob_text(kept->text).data);
    }
}

void syn_write_script_errors(const syn_link *link, syn_buffer *out) {
    const syn_space *space = link->space;
    for (uint32_t index = 0; index < space->script_errors.count; index++) {
        const syn_script_error *error = &space->script_errors.items[index];
        syn_ref script = syn_script_error_current(space->world, error);
        if (script.pool && may_hear(link, error, syn_row_of(script)->entity)) {
            syn_write_script_error_record(out, error);
        }
    }
}

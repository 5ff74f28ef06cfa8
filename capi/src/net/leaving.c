/* Leaving a space: the wait for the last edits, its bound, and the report of what was not saved. */
#include "net/connection_state.h"
#include "scene/departures.h"

enum {
    WAIT_STEP_MS = 100,
    /** More than heartbeats amount to, so that they alone are no progress. */
    PROGRESS_BYTES = 4096,
    /** A server that takes the edits and hangs up again and again is saving nothing. */
    FRUITLESS_LINKS = 2
};

static syn_connection_info info_of(const syn_connection *self) {
    return syn_client_info(self->client, syn_transport_now());
}

static uint64_t moved_bytes(const syn_connection *self) {
    uint64_t unsent = syn_connection_unsent_bytes(self->world);
    return self->carried_bytes > unsent ? self->carried_bytes - unsent : 0;
}

static void mark_progress(syn_connection *self) {
    self->progress = (syn_progress){.at = syn_transport_now(),
                                    .moved_bytes = moved_bytes(self),
                                    .unsaved_bytes = info_of(self).unsaved_bytes,
                                    .links = self->links};
}

/* One large edit is acknowledged only at its end, so bytes that move count too. */
static void watch_progress(syn_connection *self) {
    syn_progress *last = &self->progress;
    if (info_of(self).unsaved_bytes < last->unsaved_bytes) {
        mark_progress(self);
    } else if (moved_bytes(self) >= last->moved_bytes + PROGRESS_BYTES &&
               self->links - last->links <= FRUITLESS_LINKS) {
        last->at = syn_transport_now();
        last->moved_bytes = moved_bytes(self);
    }
}

/* Edits of session entities end with the session, so they are not worth a reconnection. */
static bool is_worth_waiting(const syn_connection *self) {
    syn_connection_info info = info_of(self);
    bool is_unsaved = info.state == SYN_CONNECTION_CONNECTED
                          ? info.unsaved_bytes > 0
                          : syn_client_has_lasting_edits(self->client);
    return info.state != SYN_CONNECTION_CLOSED &&
           (is_unsaved || syn_departures_of(self->world)->moves.count > 0);
}

static syn_error describe_unsaved(const syn_connection *self, uint32_t patience_ms) {
    syn_connection_info info = info_of(self);
    bool is_connected = info.state == SYN_CONNECTION_CONNECTED;
    syn_error cause;
    if (info.state == SYN_CONNECTION_CLOSED || (is_connected && info.status == SYN_ERR_STORAGE)) {
        syn_error_set(&cause, info.status, "%s", info.reason.data);
    } else if (patience_ms == 0 && is_connected) {
        syn_error_set(&cause, SYN_ERR_OUTCOME_UNKNOWN,
                      "they were sent to %s, but this world could not wait for the answer",
                      self->url);
    } else if (is_connected || info.reason.length == 0) {
        syn_error_set(&cause, SYN_ERR_TIMEOUT, "%s did not answer in %u ms", self->url,
                      patience_ms);
    } else {
        syn_error_set(&cause, SYN_ERR_TIMEOUT, "the connection was not back in %u ms: %s",
                      patience_ms, info.reason.data);
    }
    syn_error unsaved;
    syn_error_set(&unsaved, cause.status, "the last edits (about %u bytes) may not be saved: %s",
                  info.unsaved_bytes, cause.text);
    return unsaved;
}

static syn_status finish(syn_connection *self, uint32_t patience_ms) {
    syn_error outcome = {.status = SYN_OK};
    syn_error refusal = syn_client_unreported_refusal(self->client);
    if (syn_client_has_lasting_edits(self->client)) {
        syn_error unsaved = describe_unsaved(self, patience_ms);
        bool both = refusal.status != SYN_OK && !strstr(unsaved.text, refusal.text);
        syn_error_set(&outcome, unsaved.status, "%s%s%s", unsaved.text,
                      both ? "; and an earlier one was refused: " : "", both ? refusal.text : "");
    } else if (refusal.status != SYN_OK) {
        syn_error_set(&outcome, refusal.status, "an edit was not saved: %s", refusal.text);
    } else if (syn_departures_of(self->world)->moves.count > 0) {
        syn_error_set(&outcome, SYN_ERR_OUTCOME_UNKNOWN,
                      "what was moved to another world is not saved there yet, so it stays in %s "
                      "too: flush the destination before the source leaves",
                      self->url);
    }
    self->stay = SYN_LEFT;
    syn_client_close(self->client);
    syn_connection_hang_up(self);
    return outcome.status == SYN_OK ? SYN_OK
                                    : syn_fail(self->world, outcome.status, "%s", outcome.text);
}

syn_status syn_world_leave(syn_world *world, uint32_t patience_ms) {
    SYN_REQUIRE(world, true);
    SYN_TRY(syn_connection_check_moment(world, "disconnect"));
    syn_connection *self = syn_connection_of(world);
    if (!self || self->stay == SYN_LEFT) {
        return SYN_OK;
    }
    syn_finish_moves(world);
    if (self->stay == SYN_STAYING) {
        self->stay = SYN_LEAVING;
        syn_client_stop_edits(self->client);
        syn_connection_retry_now(self);
        mark_progress(self);
    }
    if (patience_ms > 0 && is_worth_waiting(self)) {
        SYN_TRY(syn_world_poll(world, 0));
        watch_progress(self);
    }
    bool is_patient =
        patience_ms == UINT32_MAX || syn_transport_now() - self->progress.at < patience_ms;
    return is_patient && is_worth_waiting(self) ? SYN_PENDING : finish(self, patience_ms);
}

syn_status syn_world_disconnect(syn_world *world) {
    uint32_t patience_ms = syn_transport_can_wait() ? SYN_LEAVE_PATIENCE_MS : 0;
    syn_status status = syn_world_leave(world, patience_ms);
    while (status == SYN_PENDING) {
        SYN_TRY(syn_world_poll(world, WAIT_STEP_MS));
        status = syn_world_leave(world, patience_ms);
    }
    return status;
}

syn_status syn_world_abandon(syn_world *world) {
    SYN_REQUIRE(world, true);
    SYN_TRY(syn_connection_check_moment(world, "disconnect"));
    syn_connection *self = syn_connection_of(world);
    if (self) {
        self->stay = SYN_LEFT;
        syn_client_abandon(self->client);
        syn_connection_hang_up(self);
    }
    return SYN_OK;
}

void syn_connection_leave_and_report(syn_connection *self) {
    syn_world *world = self->world;
    if (syn_world_unwind(world) == SYN_OK && syn_world_disconnect(world) == SYN_OK) {
        return;
    }
    if (world->logger.callback) {
        syn_log(world, SYN_LOG_ERROR, syn_text_of(world->error.text));
    } else {
        syn_transport_complain(world->error.text);
    }
}

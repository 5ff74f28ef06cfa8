/* A room's commits, and going on after one has failed.
 *
 * A space that is loaded afresh then takes the peers over, and is paused. Its own commit is tried
 * until it works, each time after a load has shown that it is not stored.
 */
#include "hub/room.h"
#include "log.h"

enum {
    /** A paused space tries to save after REST_MS, and then after twice as long, up to this. */
    LONGEST_RETRY_MS = 4000,
    /** With no commit to prove otherwise, a failed one makes the server unhealthy for so long. */
    TROUBLE_MS = 30000
};

static bool is_still_ours(const room *self) {
    return self->state == ROOM_OPEN && self->job.outcome.status == SYN_OK && !self->job.owner &&
           self->job.term == self->term;
}

/** A task. It leaves a failure in the job's outcome. */
static void replace_space(room *self) {
    syn_space *failed = self->space;
    if (self->job.outcome.status == SYN_OK && syn_room_start_loaded(self)) {
        syn_space_take_over(self->loaded, failed, &self->failure, self->turn.now);
        self->space = self->loaded;
        self->loaded = failed;
    }
    syn_space_destroy(self->loaded);
    self->loaded = NULL;
}

static void finish_replacing(room *self) {
    if (self->job.outcome.status == SYN_OK) {
        syn_room_uncount(self);
        self->hub->counters.loads++;
    } else {
        syn_room_stop(self);
    }
    syn_room_touch(self);
}

static void finish_reload(room *self) {
    if (!is_still_ours(self)) {
        self->job.outcome.status = SYN_ERR_STORAGE;
    }
    syn_room_count(self);
    syn_room_send_away(self, replace_space, finish_replacing, false);
}

static void reload(room *self) {
    if (self->state == ROOM_OPEN && !self->hub->stopping) {
        syn_room_load(self, finish_reload);
    } else {
        syn_room_stop(self);
    }
}

static void fail_commit(room *self) {
    syn_hub *hub = self->hub;
    hub->troubled_until = hub->now + TROUBLE_MS;
    syn_room_note_failure(self, "save", &self->job.outcome);
    uint32_t longer = self->retry_ms ? 2 * self->retry_ms : REST_MS;
    self->retry_ms = longer < LONGEST_RETRY_MS ? longer : LONGEST_RETRY_MS;
    self->retry_at = hub->now + self->retry_ms;
    self->is_in_doubt = syn_space_is_paused(self->space);
    if (!self->is_in_doubt) {
        syn_server_log("%s", self->failure.text);
        reload(self);
    }
}

static void finish_commit(room *self) {
    syn_hub *hub = self->hub;
    if (self->job.outcome.status != SYN_OK) {
        fail_commit(self);
        return;
    }
    hub->troubled_until = 0;
    hub->counters.commit_ms += hub->now - self->job_began;
    if (syn_space_is_paused(self->space)) {
        syn_server_log("%s: saving works again", self->name);
    } else {
        self->retry_ms = 0;
    }
    self->has_committed = true;
}

void syn_room_submit_commit(room *self) {
    const syn_commit *commit = &self->commit;
    syn_room_submit(self,
                    (syn_job){.kind = commit->is_snapshot ? SYN_JOB_SNAPSHOT : SYN_JOB_APPEND,
                              .sequence = commit->sequence,
                              .bytes = commit->bytes,
                              .length = commit->length,
                              .erases = commit->erases},
                    finish_commit);
}

static syn_status look_for_commit(void *user, const uint8_t *bytes, size_t length,
                                  syn_error *error) {
    (void)error;
    room *self = user;
    self->was_found = length == self->commit.length && !memcmp(bytes, self->commit.bytes, length);
    return SYN_OK;
}

static void finish_looking(room *self) {
    self->is_in_doubt = false;
    if (!is_still_ours(self)) {
        syn_room_stop(self);
    } else if (self->was_found) {
        reload(self);
    } else {
        syn_room_submit_commit(self);
    }
}

/* An idle pause has nothing worth saving. */
uint64_t syn_room_saving_due(const room *self) {
    if (!self->name[0] || self->busy) {
        return UINT64_MAX;
    }
    if (self->has_committed || !syn_space_is_paused(self->space)) {
        return 0;
    }
    return self->hub->stopping || syn_space_is_idle(self->space) ? UINT64_MAX : self->retry_at;
}

void syn_room_settle_doubt(room *self) {
    self->was_found = false;
    syn_room_submit(self, (syn_job){.kind = SYN_JOB_LOAD, .deliver = look_for_commit},
                    finish_looking);
}

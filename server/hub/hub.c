/* The hub itself, and the step that gives each room its turn. */
#include "hub/hub.h"

#include "hub/room.h"
#include "log.h"

void syn_room_touch(room *self) {
    if (!self->touched) {
        self->touched = true;
        self->next_touched = self->hub->touched;
        self->hub->touched = self;
    }
}

static void run_space(room *self) {
    syn_space_update(self->space, self->hub->now);
    if (syn_room_claim_due(self) <= self->hub->now) {
        syn_room_claim(self);
    } else if (syn_room_saving_due(self) <= self->hub->now) {
        syn_room_save(self);
    }
    const syn_error *fault = syn_space_stopped(self->space);
    if (fault) {
        syn_server_log("%s: stopped: %s", self->name, fault->text);
        self->state = ROOM_STOPPED;
    } else if (self->hub->stopping && !self->busy) {
        syn_space_stop(self->space, SYN_ERR_NETWORK, "the server is stopping");
        self->state = ROOM_STOPPED;
    }
}

static void count_backlog(room *self) {
    uint64_t bytes = syn_room_has_counters(self) ? syn_space_count(self->space).backlog_bytes : 0;
    self->hub->backlog_bytes += bytes - self->backlog_bytes;
    self->backlog_bytes = bytes;
}

static void attend(room *self) {
    syn_hub *hub = self->hub;
    syn_room_check_lease(self);
    if (self->state == ROOM_OPEN) {
        run_space(self);
    }
    count_backlog(self);
    bool open = self->state == ROOM_OPEN;
    if (self->has_waiting && !self->busy) {
        /* No claim was due: the space is ours by now, or has stopped. */
        syn_room_admit_waiting(self);
        return;
    }
    /* Members do not keep a stopped space, or peers that keep trying would prevent its recovery. */
    bool needed = !self->name[0] || self->busy ||
                  (open && (!LIST_EMPTY(&self->members) || !syn_space_is_idle(self->space)));
    if (needed) {
        self->retire_at = 0;
    } else if (!self->retire_at) {
        self->retire_at = hub->now + (open ? hub->config.idle_ms : REST_MS);
    }
    self->due = open ? syn_space_deadline(self->space) : UINT64_MAX;
    if (open && syn_space_is_paused(self->space) && syn_room_saving_due(self) < self->due) {
        self->due = syn_room_saving_due(self);
    }
    if (open && syn_room_claim_due(self) < self->due) {
        self->due = syn_room_claim_due(self);
    }
    if (!needed && self->retire_at > hub->now) {
        self->due = self->retire_at < self->due ? self->retire_at : self->due;
    } else if (!needed && LIST_EMPTY(&self->members)) {
        syn_room_destroy(self);
        return;
    } else if (!needed) {
        syn_room_retire(self);
    }
    hub->due = self->due < hub->due ? self->due : hub->due;
}

static void touch_due_rooms(syn_hub *hub) {
    hub->due = UINT64_MAX;
    room *each = NULL;
    LIST_FOREACH(each, &hub->rooms, in_hub) {
        if (each->due <= hub->now) {
            syn_room_touch(each);
        } else if (each->due < hub->due) {
            hub->due = each->due;
        }
    }
}

static void touch_all_rooms(syn_hub *hub) {
    room *each = NULL;
    LIST_FOREACH(each, &hub->rooms, in_hub) {
        syn_room_touch(each);
    }
}

uint64_t syn_hub_step(syn_hub *hub, uint64_t now) {
    hub->now = now;
    syn_job *job = hub->jobs ? hub->storage->take_finished(hub->storage) : NULL;
    uint64_t term = hub->storage->term(hub->storage);
    if (term != hub->term) {
        hub->term = term;
        hub->troubled_until = 0; /* A new lease is a write that worked. */
        touch_all_rooms(hub);
    }
    while (job) {
        room *owner = job->user;
        job = job->next; /* Finishing may submit the job again. */
        owner->busy = false;
        hub->jobs--;
        if (owner->job.outcome.status == SYN_OK) {
            owner->is_unclaimed = owner->job.is_unclaimed;
        }
        owner->finish(owner);
        syn_room_touch(owner);
    }
    if (hub->due <= now) {
        touch_due_rooms(hub);
    }
    while (hub->touched) {
        room *first = hub->touched;
        hub->touched = first->next_touched;
        first->touched = false;
        attend(first);
    }
    while (!LIST_EMPTY(&hub->woken)) {
        syn_member *member = LIST_FIRST(&hub->woken);
        LIST_REMOVE(member, among_woken);
        member->woken = false;
        member->notice(member);
    }
    return hub->due;
}

void syn_hub_stop(syn_hub *hub) {
    hub->stopping = true;
    touch_all_rooms(hub);
}

bool syn_hub_is_saving(const syn_hub *hub) {
    return hub->jobs > 0;
}

bool syn_hub_has_backlog(const syn_hub *hub) {
    return hub->backlog_bytes > 0;
}

const char *syn_hub_trouble(const syn_hub *hub, uint64_t now) {
    if (hub->stopping) {
        return "the server is stopping";
    }
    if (!hub->storage->term(hub->storage)) {
        return "the server has no lease";
    }
    return now < hub->troubled_until ? "the last commit failed" : NULL;
}

static syn_status furnish(syn_hub *hub, syn_error *error) {
    if (!syn_name_table_init(&hub->rooms_by_name)) {
        return syn_error_set(error, SYN_ERR_STATE, "the system gives no random numbers");
    }
    hub->lobby = syn_room_create(hub, "");
    hub->overflow = syn_room_create(hub, "");
    if (!hub->lobby || !hub->overflow) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    SYN_TRY(syn_room_make_empty_space(hub->lobby, error));
    SYN_TRY(syn_room_make_empty_space(hub->overflow, error));
    hub->lobby->state = ROOM_OPEN;
    hub->overflow->state = ROOM_STOPPED;
    syn_error reason;
    syn_error_set(&reason, SYN_ERR_LIMIT, "the server has reached its limit of %u spaces in use",
                  hub->config.max_spaces);
    syn_space_stop(hub->overflow->space, reason.status, reason.text);
    return SYN_OK;
}

syn_status syn_hub_create(const syn_hub_config *config, syn_storage *storage, uint64_t now,
                          syn_hub **out_hub, syn_error *error) {
    syn_hub *hub = syn_malloc(sizeof *hub);
    if (!hub) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    *hub = (syn_hub){.config = *config, .storage = storage, .now = now};
    syn_status status = furnish(hub, error);
    if (status != SYN_OK) {
        syn_hub_destroy(hub);
        return status;
    }
    *out_hub = hub;
    return SYN_OK;
}

void syn_hub_destroy(syn_hub *hub) {
    if (!hub) {
        return;
    }
    hub->storage = NULL;
    for (room *each = LIST_FIRST(&hub->rooms); each;) {
        room *next = LIST_NEXT(each, in_hub);
        syn_room_destroy(each);
        each = next;
    }
    syn_name_table_free(&hub->rooms_by_name);
    syn_free(hub);
}

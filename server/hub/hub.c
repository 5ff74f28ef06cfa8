#include "hub/hub.h"

#include "access/token.h"
#include "base/hash.h"
#include "base/text.h"
#include "hub/room.h"
#include "log.h"
#include "wire/messages.h"

enum {
    /** How often an unclaimed space with peers asks whether another server has taken it. */
    CLAIM_MS = 1000,
    MAX_HELLO_BYTES = 2 * SYN_MAX_TOKEN_BYTES
};

static void touch(room *self) {
    if (!self->touched) {
        self->touched = true;
        self->next_touched = self->hub->touched;
        self->hub->touched = self;
    }
}

static void wake_seat(syn_hub *hub, syn_seat *seat) {
    if (!seat->woken) {
        seat->woken = true;
        LIST_INSERT_HEAD(&hub->woken, seat, among_woken);
    }
}

static void on_wake(void *user, void *seat) {
    wake_seat(((room *)user)->hub, seat);
}

static syn_status verify(const syn_hub *hub, const syn_seat *seat, syn_text token,
                         syn_grant *out_grant, syn_error *error) {
    /* The other server may face the public. With no secret, we would make its readers admins. */
    if (seat->is_relayed && token.length > 0 && hub->config.tokens.secret.length == 0) {
        return syn_error_set(error, SYN_ERR_PERMISSION,
                             "the server that has this space has no secret to check the token "
                             "with; give every server of the cluster the same secret");
    }
    return syn_token_verify(&hub->config.tokens, token, seat->space, hub->now, out_grant, error);
}

static syn_status on_verify(void *user, void *link_user, syn_text token, syn_grant *out_grant,
                            syn_error *error) {
    syn_hub *hub = ((room *)user)->hub;
    const syn_seat *seat = link_user;
    syn_status status = verify(hub, seat, token, out_grant, error);
    hub->counters.tokens_refused += status != SYN_OK;
    return status;
}

syn_status syn_room_make_space(room *self, syn_space **out_space, syn_error *error) {
    const syn_hub_config *hub = &self->hub->config;
    syn_space_config config = {.name = self->name,
                               .engine = hub->engine,
                               .strict = hub->strict,
                               .limits = hub->limits,
                               .user = self,
                               .verify = on_verify,
                               .wake = on_wake};
    if (!syn_random_bytes(config.seed, sizeof config.seed)) {
        return syn_error_set(error, SYN_ERR_STATE, "the system gives no random numbers");
    }
    return syn_space_create(&config, out_space, error);
}

static syn_status make_empty_space(room *self, syn_error *error) {
    SYN_TRY(syn_room_make_space(self, &self->space, error));
    syn_status status = syn_space_start(self->space, self->hub->now, error);
    if (status != SYN_OK) {
        syn_space_destroy(self->space);
        self->space = NULL;
    }
    return status;
}

static room *make_room(syn_hub *hub, const char *name) {
    room *self = calloc(1, sizeof *self);
    if (self) {
        self->hub = hub;
        self->due = UINT64_MAX;
        memcpy(self->name, name, strlen(name) + 1);
        LIST_INSERT_HEAD(&hub->rooms, self, in_hub);
    }
    return self;
}

static uint64_t hash_name(const syn_hub *hub, const char *name, int which) {
    return syn_hash_text(syn_text_of(name), hub->name_seeds[which]);
}

void syn_add_totals(syn_space_counters *sum, const syn_space_counters *part) {
    sum->batches += part->batches;
    sum->groups_accepted += part->groups_accepted;
    sum->groups_refused += part->groups_refused;
    sum->bytes_received += part->bytes_received;
    sum->bytes_sent += part->bytes_sent;
    sum->messages_sent += part->messages_sent;
    sum->commits += part->commits;
    sum->bytes_committed += part->bytes_committed;
    sum->snapshots_sent += part->snapshots_sent;
    sum->resyncs += part->resyncs;
    sum->links_ended += part->links_ended;
}

static bool has_counters(const room *self) {
    return self->name[0] && self->space && self->state != ROOM_LOADING;
}

static void retire(room *self) {
    syn_hub *hub = self->hub;
    if (self->state != ROOM_RETIRED) {
        self->state = ROOM_RETIRED;
        syn_table_remove(&hub->rooms_by_name, hash_name(hub, self->name, 0),
                         hash_name(hub, self->name, 1));
        if (self->name[0] && hub->storage) {
            hub->storage->release(hub->storage, self->name);
        }
    }
}

/** It must have no seat or job, and not be among the touched. */
static void free_room(room *self) {
    syn_hub *hub = self->hub;
    if (has_counters(self)) {
        syn_space_counters last = syn_space_count(self->space);
        syn_add_totals(&hub->counters.spaces, &last);
        if (hub->config.verbose) {
            syn_server_log("%s: unloaded", self->name);
        }
    }
    retire(self);
    LIST_REMOVE(self, in_hub);
    syn_space_destroy(self->space);
    syn_space_destroy(self->loaded);
    free(self);
}

void syn_room_submit(room *self, syn_job job, void (*finish)(room *self)) {
    self->job = job;
    self->finish = finish;
    self->job.space = self->name;
    self->job.user = self;
    self->job.only_reads = self->only_reads;
    self->busy = true;
    self->job_began = self->hub->now;
    self->hub->jobs++;
    self->hub->storage->submit(self->hub->storage, &self->job);
}

static syn_status deliver(void *user, const uint8_t *bytes, uint32_t length, syn_error *error) {
    return syn_space_load(((room *)user)->loaded, bytes, length, error);
}

void syn_room_load(room *self, void (*finish)(room *self)) {
    syn_room_submit(self, (syn_job){.kind = SYN_JOB_LOAD, .deliver = deliver}, finish);
}

static void finish_load(room *self);

/** Unloads the space that has been idle for longest. False if none is idle. */
static bool make_way(syn_hub *hub) {
    room *oldest = NULL;
    room *each = NULL;
    LIST_FOREACH(each, &hub->rooms, in_hub) {
        bool idle = each->retire_at && !each->touched && LIST_EMPTY(&each->seats);
        if (idle && (!oldest || each->retire_at < oldest->retire_at)) {
            oldest = each;
        }
    }
    if (oldest) {
        free_room(oldest);
    }
    return oldest != NULL;
}

static bool only_reads(const syn_seat *seat) {
    syn_hello hello;
    return syn_read_hello(seat->hello.data, seat->hello.length, &hello) &&
           (hello.flags & (SYN_HELLO_MUST_EXIST | SYN_HELLO_DRY_RUN));
}

/** Starts to load the seat's space if need be. NULL when out of memory. */
static room *find_room(syn_hub *hub, const syn_seat *seat) {
    const char *name = seat->space;
    uint64_t high = hash_name(hub, name, 0);
    uint64_t low = hash_name(hub, name, 1);
    const uint64_t *found = syn_table_find(&hub->rooms_by_name, high, low);
    if (found) {
        room *known = (room *)(uintptr_t)*found; // NOLINT(performance-no-int-to-ptr)
        return strcmp(known->name, name) == 0 ? known : NULL;
    }
    if (hub->rooms_by_name.count >= hub->config.max_spaces && !make_way(hub)) {
        return hub->overflow;
    }
    room *self = make_room(hub, name);
    syn_error error;
    if (self && (syn_room_make_space(self, &self->loaded, &error) != SYN_OK ||
                 !syn_table_put(&hub->rooms_by_name, high, low, (uintptr_t)self))) {
        free_room(self);
        return NULL;
    }
    if (self) {
        self->only_reads = only_reads(seat);
        syn_room_load(self, finish_load);
    }
    return self;
}

/** Gives a seat its link, and the space the hello that waited for it. */
static void link_seat(syn_seat *seat) {
    room *self = seat->room;
    seat->link = self->space ? syn_space_open_link(self->space, seat, self->hub->now) : NULL;
    seat->broken = !seat->link;
    if (seat->link && seat->hello.length > 0 && !syn_link_ended(seat->link)) {
        syn_link_receive(seat->link, seat->hello.data, seat->hello.length, self->hub->now);
    }
    syn_buffer_free(&seat->hello);
    wake_seat(self->hub, seat);
}

static void sit(syn_seat *seat, room *self) {
    seat->room = self;
    LIST_INSERT_HEAD(&self->seats, seat, in_room);
    self->only_reads = self->only_reads && only_reads(seat);
    if (self->state == ROOM_OPEN && self->is_unclaimed) {
        self->has_waiting = true;
    } else if (self->state != ROOM_LOADING) {
        link_seat(seat);
    }
    touch(self);
}

static void stand_up(syn_seat *seat) {
    if (seat->link) {
        syn_link_close(seat->link, seat->room->hub->now);
        seat->link = NULL;
    }
    if (seat->room) {
        LIST_REMOVE(seat, in_room);
        touch(seat->room);
        seat->room = NULL;
    }
}

/** Moves a seat that has its hello to the room that now has its space's name. */
static void move_to_space(syn_hub *hub, syn_seat *seat) {
    stand_up(seat);
    room *wanted = seat->hello.failed ? NULL : find_room(hub, seat);
    if (wanted) {
        sit(seat, wanted);
    } else {
        seat->broken = true;
        wake_seat(hub, seat);
    }
}

void syn_room_note_failure(room *self, const char *action, const syn_error *cause) {
    syn_error_set(&self->failure, SYN_ERR_STORAGE, "the server cannot %s the space \"%s\": %s",
                  action, self->name, cause->text);
    self->hub->counters.storage_failures++;
}

void syn_room_stop(room *self) {
    self->state = self->state == ROOM_RETIRED ? ROOM_RETIRED : ROOM_STOPPED;
    if (self->space) {
        syn_space_stop(self->space, self->failure.status, self->failure.text);
    }
}

static void fail_room(room *self, const char *action, const syn_error *cause) {
    syn_room_note_failure(self, action, cause);
    syn_server_log("%s", self->failure.text);
    syn_room_stop(self);
}

/** The room goes at once, so that each peer who comes asks the storage who the owner is now. */
static void refer_to_owner(room *self) {
    syn_space_destroy(self->space);
    self->space = NULL;
    while (!LIST_EMPTY(&self->seats)) {
        syn_seat *seat = LIST_FIRST(&self->seats);
        stand_up(seat);
        seat->owner = self->job.owner;
        wake_seat(self->hub, seat);
    }
    retire(self);
    self->retire_at = self->hub->now;
}

static void finish_load(room *self) {
    syn_error *outcome = &self->job.outcome;
    self->space = self->loaded;
    self->loaded = NULL;
    if (outcome->status == SYN_OK && self->job.owner) {
        refer_to_owner(self);
        return;
    }
    self->term = self->job.term;
    self->state = ROOM_OPEN;
    if (outcome->status != SYN_OK ||
        syn_space_start(self->space, self->hub->now, outcome) != SYN_OK) {
        syn_error ignored;
        syn_space_destroy(self->space);
        self->space = NULL;
        (void)make_empty_space(self, &ignored);
        fail_room(self, "load", outcome);
    } else {
        self->hub->counters.loads++;
        if (self->hub->config.verbose) {
            syn_server_log("%s: loaded", self->name);
        }
    }
    syn_seat *seat = NULL;
    LIST_FOREACH(seat, &self->seats, in_room) {
        link_seat(seat);
    }
}

/* Unclaimed spaces. */

/** A space that has stopped gives up its name at once, so that those who waited get a fresh load.
 */
static void admit_waiting(room *self) {
    bool moves_on = self->state != ROOM_OPEN && !self->hub->stopping;
    if (moves_on) {
        retire(self);
    }
    self->has_waiting = false;
    touch(self);
    for (syn_seat *seat = LIST_FIRST(&self->seats); seat;) {
        syn_seat *next = LIST_NEXT(seat, in_room);
        if (!seat->link && !seat->broken && moves_on) {
            move_to_space(self->hub, seat);
        } else if (!seat->link && !seat->broken) {
            link_seat(seat);
        }
        seat = next;
    }
}

/* Losing a space that was never ours is no failure of the storage. */
static void finish_claim(room *self) {
    if (self->job.outcome.status != SYN_OK) {
        syn_error_set(&self->failure, SYN_ERR_NETWORK, "the space \"%s\" must be loaded again: %s",
                      self->name, self->job.outcome.text);
        syn_room_stop(self);
    }
    if (self->has_waiting) {
        admit_waiting(self);
    }
}

static uint64_t claim_due(const room *self) {
    if (!self->is_unclaimed || self->busy || self->hub->stopping || LIST_EMPTY(&self->seats)) {
        return UINT64_MAX;
    }
    return self->has_waiting ? 0 : self->claim_at;
}

/* Another server may have the space by now, and an idle owner would learn of it in no other way. */
static void check_lease(room *self) {
    if (self->state == ROOM_OPEN && self->name[0] && self->term != self->hub->term) {
        fail_room(self, "keep", &(syn_error){SYN_ERR_STORAGE, "its lease has lapsed"});
    }
}

static void run_space(room *self) {
    syn_space_update(self->space, self->hub->now);
    if (claim_due(self) <= self->hub->now) {
        self->claim_at = self->hub->now + CLAIM_MS;
        syn_room_submit(self, (syn_job){.kind = SYN_JOB_CLAIM}, finish_claim);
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

static void attend(room *self) {
    syn_hub *hub = self->hub;
    check_lease(self);
    if (self->state == ROOM_OPEN) {
        run_space(self);
    }
    bool open = self->state == ROOM_OPEN;
    if (self->has_waiting && !self->busy) {
        admit_waiting(self); /* No claim was due: the space is ours by now, or has stopped. */
        return;
    }
    /* Seats do not keep a stopped space, or peers that keep knocking would prevent its recovery. */
    bool needed = !self->name[0] || self->busy ||
                  (open && (!LIST_EMPTY(&self->seats) || !syn_space_is_idle(self->space)));
    if (needed) {
        self->retire_at = 0;
    } else if (!self->retire_at) {
        self->retire_at = hub->now + (open ? hub->config.idle_ms : REST_MS);
    }
    self->due = open ? syn_space_deadline(self->space) : UINT64_MAX;
    if (open && syn_space_is_paused(self->space) && syn_room_saving_due(self) < self->due) {
        self->due = syn_room_saving_due(self);
    }
    if (open && claim_due(self) < self->due) {
        self->due = claim_due(self);
    }
    if (!needed && self->retire_at > hub->now) {
        self->due = self->retire_at < self->due ? self->retire_at : self->due;
    } else if (!needed && LIST_EMPTY(&self->seats)) {
        free_room(self);
        return;
    } else if (!needed) {
        retire(self);
    }
    hub->due = self->due < hub->due ? self->due : hub->due;
}

static void touch_due_rooms(syn_hub *hub) {
    hub->due = UINT64_MAX;
    room *each = NULL;
    LIST_FOREACH(each, &hub->rooms, in_hub) {
        if (each->due <= hub->now) {
            touch(each);
        } else if (each->due < hub->due) {
            hub->due = each->due;
        }
    }
}

static void touch_all_rooms(syn_hub *hub) {
    room *each = NULL;
    LIST_FOREACH(each, &hub->rooms, in_hub) {
        touch(each);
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
        touch(owner);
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
        syn_seat *seat = LIST_FIRST(&hub->woken);
        LIST_REMOVE(seat, among_woken);
        seat->woken = false;
        seat->notice(seat);
    }
    return hub->due;
}

void syn_hub_enter(syn_hub *hub, syn_seat *seat, uint64_t now) {
    hub->now = now;
    sit(seat, hub->lobby);
}

void syn_hub_leave(syn_hub *hub, syn_seat *seat, uint64_t now) {
    hub->now = now;
    stand_up(seat);
    if (seat->woken) {
        LIST_REMOVE(seat, among_woken);
    }
    syn_buffer_free(&seat->hello);
}

uint32_t syn_hub_message_limit(const syn_seat *seat) {
    bool is_stranger = seat->room ? seat->room == seat->room->hub->lobby : !seat->owner;
    return is_stranger ? MAX_HELLO_BYTES : SYN_MAX_WIRE_BYTES;
}

bool syn_hub_may_receive(syn_seat *seat, uint64_t now) {
    /* An ended link is read to the end, since closing over unread bytes would lose its goodbye. */
    return seat->link && (syn_link_ended(seat->link) || syn_link_may_receive(seat->link, now));
}

/** If not, the lobby's own space comes to the same verdict, and says it. */
static bool is_welcome(const syn_hub *hub, const syn_seat *seat, const uint8_t *hello,
                       uint32_t length) {
    syn_text token;
    syn_grant grant;
    syn_error error;
    return syn_hello_token(hello, length, &token) &&
           verify(hub, seat, token, &grant, &error) == SYN_OK;
}

void syn_hub_receive(syn_hub *hub, syn_seat *seat, const uint8_t *bytes, uint32_t length,
                     uint64_t now) {
    hub->now = now;
    if (!seat->link) {
        seat->broken = true;
        wake_seat(hub, seat);
        return;
    }
    if (hub->stopping || syn_link_ended(seat->link)) {
        return;
    }
    if (seat->room == hub->lobby && is_welcome(hub, seat, bytes, length)) {
        syn_buffer_append(&seat->hello, bytes, length);
        move_to_space(hub, seat);
    } else {
        syn_link_receive(seat->link, bytes, length, now);
        touch(seat->room);
    }
}

void syn_hub_wrote(syn_seat *seat) {
    touch(seat->room);
}

void syn_hub_stop(syn_hub *hub) {
    hub->stopping = true;
    touch_all_rooms(hub);
}

bool syn_hub_is_saving(const syn_hub *hub) {
    return hub->jobs > 0;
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

syn_hub_counters syn_hub_count(const syn_hub *hub) {
    syn_hub_counters sum = hub->counters;
    const room *each = NULL;
    LIST_FOREACH(each, &hub->rooms, in_hub) {
        if (has_counters(each)) {
            syn_space_counters part = syn_space_count(each->space);
            syn_add_totals(&sum.spaces, &part);
            sum.spaces.links += part.links;
            sum.spaces.sessions += part.sessions;
            sum.spaces.entities += part.entities;
            sum.spaces.backlog_bytes += part.backlog_bytes;
            sum.loaded += each->state == ROOM_OPEN;
        }
    }
    return sum;
}

static syn_status furnish(syn_hub *hub, syn_error *error) {
    if (!syn_random_bytes(hub->name_seeds, sizeof hub->name_seeds)) {
        return syn_error_set(error, SYN_ERR_STATE, "the system gives no random numbers");
    }
    hub->lobby = make_room(hub, "");
    hub->overflow = make_room(hub, "");
    if (!hub->lobby || !hub->overflow) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    SYN_TRY(make_empty_space(hub->lobby, error));
    SYN_TRY(make_empty_space(hub->overflow, error));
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
    syn_hub *hub = malloc(sizeof *hub);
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
        free_room(each);
        each = next;
    }
    syn_table_free(&hub->rooms_by_name);
    free(hub);
}

/* Making, finding and ending rooms, and handing their jobs to the storage. */
#include "base/hash.h"
#include "hub/room.h"
#include "log.h"

static void on_wake(void *user, void *member) {
    syn_member_wake(((room *)user)->hub, member);
}

static syn_status on_verify(void *user, void *link_user, syn_text token, syn_grant *out_grant,
                            syn_error *error) {
    syn_hub *hub = ((room *)user)->hub;
    const syn_member *member = link_user;
    syn_status status = syn_member_verify(hub, member, token, out_grant, error);
    hub->counters.tokens_refused += status != SYN_OK;
    return status;
}

static void on_error(void *user, const char *text) {
    syn_server_log("%s: error: %s", ((room *)user)->name, text);
}

syn_status syn_room_make_space(room *self, syn_space **out_space, syn_error *error) {
    const syn_hub_config *hub = &self->hub->config;
    syn_space_config config = {.name = self->name,
                               .engine = hub->engine,
                               .strict = hub->strict,
                               .limits = hub->limits,
                               .user = self,
                               .verify = on_verify,
                               .wake = on_wake,
                               .log_error = on_error};
    if (!syn_random_bytes(config.seed, sizeof config.seed)) {
        return syn_error_set(error, SYN_ERR_STATE, "the system gives no random numbers");
    }
    return syn_space_create(&config, out_space, error);
}

syn_status syn_room_make_empty_space(room *self, syn_error *error) {
    SYN_TRY(syn_room_make_space(self, &self->space, error));
    syn_status status = syn_space_start(self->space, self->hub->now, error);
    if (status != SYN_OK) {
        syn_space_destroy(self->space);
        self->space = NULL;
    }
    return status;
}

room *syn_room_create(syn_hub *hub, const char *name) {
    room *self = syn_calloc(1, sizeof *self);
    if (self) {
        self->hub = hub;
        self->due = UINT64_MAX;
        memcpy(self->name, name, strlen(name) + 1);
        LIST_INSERT_HEAD(&hub->rooms, self, in_hub);
    }
    return self;
}

void syn_room_retire(room *self) {
    syn_hub *hub = self->hub;
    if (self->state != ROOM_RETIRED) {
        self->state = ROOM_RETIRED;
        syn_name_table_remove(&hub->rooms_by_name, self->name);
        if (self->name[0] && hub->storage) {
            hub->storage->release(hub->storage, self->name);
        }
    }
}

void syn_room_destroy(room *self) {
    syn_hub *hub = self->hub;
    if (syn_room_has_counters(self)) {
        syn_hub_keep_totals(hub, self->space);
        if (hub->config.verbose) {
            syn_server_log("%s: unloaded", self->name);
        }
    }
    syn_room_retire(self);
    hub->backlog_bytes -= self->backlog_bytes;
    LIST_REMOVE(self, in_hub);
    syn_space_destroy(self->space);
    syn_space_destroy(self->loaded);
    syn_free(self);
}

/** Unloads the space that has been idle for longest. False if none is idle. */
static bool make_way(syn_hub *hub) {
    room *oldest = NULL;
    room *each = NULL;
    LIST_FOREACH(each, &hub->rooms, in_hub) {
        bool idle = each->retire_at && !each->touched && LIST_EMPTY(&each->members);
        if (idle && (!oldest || each->retire_at < oldest->retire_at)) {
            oldest = each;
        }
    }
    if (oldest) {
        syn_room_destroy(oldest);
    }
    return oldest != NULL;
}

room *syn_room_find(syn_hub *hub, const char *name, bool only_reads) {
    room *known = syn_name_table_find(&hub->rooms_by_name, name);
    if (known) {
        return strcmp(known->name, name) == 0 ? known : NULL;
    }
    if (syn_name_table_count(&hub->rooms_by_name) >= hub->config.max_spaces && !make_way(hub)) {
        return hub->overflow;
    }
    room *self = syn_room_create(hub, name);
    syn_error error;
    if (self && (syn_room_make_space(self, &self->loaded, &error) != SYN_OK ||
                 !syn_name_table_put(&hub->rooms_by_name, name, self))) {
        syn_room_destroy(self);
        return NULL;
    }
    if (self) {
        self->only_reads = only_reads;
        syn_room_open(self);
    }
    return self;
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

static syn_status deliver(void *user, const uint8_t *bytes, size_t length, syn_error *error) {
    return syn_space_load(((room *)user)->loaded, bytes, length, error);
}

void syn_room_load(room *self, void (*finish)(room *self)) {
    syn_room_submit(self, (syn_job){.kind = SYN_JOB_LOAD, .deliver = deliver}, finish);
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

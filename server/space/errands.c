#include "space/state.h"

void syn_errands_close_version(syn_space *space) {
    syn_space_destroy(space->errands.opened);
    space->errands.opened = NULL;
}

void syn_errands_free(syn_space *space) {
    SYN_ARRAY_FREE(space->errands.waiting);
    syn_version_free(&space->errands.made);
}

SYN_PRINTF(2) static void tell_operator(const syn_space *space, const char *format, ...) {
    syn_error line;
    va_list arguments;
    va_start(arguments, format);
    syn_error_set_list(&line, SYN_ERR_STORAGE, format, arguments);
    va_end(arguments);
    if (space->config.log_error) {
        space->config.log_error(space->config.user, line.text);
    }
}

/* Held messages. */

bool syn_link_awaits_errand(const syn_link *link) {
    return link->held.bytes.length > 0;
}

void syn_errands_forget(syn_link *link) {
    syn_errands *errands = &link->space->errands;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < errands->waiting.count; index++) {
        errands->waiting.items[kept] = errands->waiting.items[index];
        kept += errands->waiting.items[index] != link;
    }
    errands->waiting.count = kept;
    errands->link = errands->link == link ? NULL : errands->link;
    syn_buffer_free(&link->held.bytes);
}

static bool needs_errand(const syn_link *link, bool saves, syn_text text) {
    syn_space *space = link->space;
    bool is_served = space->errands.served == link;
    if (saves) {
        return !is_served && syn_check_version_name(space, text) == SYN_OK;
    }
    /* Its name may have passed to another version while the first was being read. */
    const syn_kept_version *version = syn_version_of_text(space, text);
    return version && !(is_served && version->id == space->errands.id);
}

bool syn_errands_hold(syn_link *link, syn_reader message, bool saves, syn_text version) {
    if (!needs_errand(link, saves, version)) {
        return false;
    }
    syn_held_message *held = &link->held;
    syn_buffer_append(&held->bytes, message.at, message.left);
    if (syn_space_survives(link->space,
                           !held->bytes.failed && SYN_PUSH(link->space->errands.waiting, link))) {
        held->saves = saves;
        held->version =
            (syn_text){(const char *)held->bytes.data + (version.data - (const char *)message.at),
                       version.length};
    }
    return true;
}

bool syn_errands_hold_batch(syn_link *link, syn_reader message, syn_reader records) {
    uint8_t kind = 0;
    syn_reader fields;
    if (link->session->role != SYN_ROLE_ADMIN || (link->hello_flags & SYN_HELLO_DRY_RUN) ||
        !syn_read_record(&records, &kind, &fields) || kind != SYN_RECORD_REQUEST) {
        return false;
    }
    syn_request request = syn_read_request(&fields);
    bool saves = request.kind == SYN_REQUEST_SAVE_VERSION;
    return !fields.failed && (saves || request.kind == SYN_REQUEST_RESTORE_VERSION) &&
           syn_errands_hold(link, message, saves, request.text);
}

static void release(syn_link *link) {
    syn_buffer message = link->held.bytes;
    link->held.bytes = (syn_buffer){0};
    syn_errands_forget(link);
    syn_link_resume(link, syn_reader_of(message.data, message.length));
    syn_buffer_free(&message);
}

/* Taking an errand. */

static bool is_behind(const syn_space *space, const syn_kept_version *version) {
    return !version->place.first || version->purges_done < space->versions.purges.count;
}

/* Of those that the next commit cannot list as they are, one that holds memory comes first. */
static syn_kept_version *find_behind(const syn_space *space) {
    syn_kept_version *found = NULL;
    for (uint32_t index = 0; index < space->versions.all.count; index++) {
        syn_kept_version *version = &space->versions.all.items[index];
        if (is_behind(space, version) && (!found || !version->place.first)) {
            found = version;
        }
    }
    return found;
}

bool syn_errands_block_commit(const syn_space *space) {
    return space->errands.purpose != SYN_ERRAND_NONE ||
           (space->commits.needed >= SYN_COMMIT_SNAPSHOT && !syn_is_being_deleted(space) &&
            find_behind(space));
}

static bool begin_writing(syn_space *space, syn_errand_purpose purpose, syn_errand *out_errand) {
    const syn_buffer *bytes = &space->errands.made.unsaved;
    space->errands.purpose = purpose;
    *out_errand = (syn_errand){
        .bytes = bytes->data, .length = bytes->length, .is_required = purpose == SYN_ERRAND_STORE};
    return true;
}

static bool begin_reading(syn_space *space, syn_errand_purpose purpose,
                          const syn_kept_version *version, syn_errand *out_errand) {
    space->errands.purpose = purpose;
    space->errands.id = version->id;
    *out_errand = (syn_errand){.length = (size_t)version->length,
                               .place = version->place,
                               .is_required = purpose == SYN_ERRAND_PURGE};
    return true;
}

static bool begin_catching_up(syn_space *space, syn_kept_version *version, syn_errand *out_errand) {
    if (version->place.first) {
        return begin_reading(space, SYN_ERRAND_PURGE, version, out_errand);
    }
    space->errands.id = version->id;
    space->errands.made.unsaved = version->unsaved;
    version->unsaved = (syn_buffer){0};
    return begin_writing(space, SYN_ERRAND_STORE, out_errand);
}

static bool begin_new_version(syn_space *space, syn_errand_purpose purpose,
                              syn_errand *out_errand) {
    syn_kept_version *made = &space->errands.made;
    bool is_named = purpose == SYN_ERRAND_SAVE;
    made->reason = is_named ? SYN_VERSION_NAMED : SYN_VERSION_AUTOMATIC;
    made->time = is_named ? space->now : space->versions.last_change;
    if (!is_named) {
        syn_versions_note_captured(space);
    }
    return syn_version_capture(space, space, made) && begin_writing(space, purpose, out_errand);
}

/* Gives the first link that still needs an errand, and lets those before it go on. */
static syn_link *next_waiting(syn_space *space) {
    while (space->errands.waiting.count > 0 && !space->has_stopped) {
        syn_link *link = space->errands.waiting.items[0];
        if (!link->has_ended && needs_errand(link, link->held.saves, link->held.version)) {
            return link;
        }
        release(link);
        syn_space_update(space, space->now);
    }
    return NULL;
}

static bool may_take_errand(const syn_space *space) {
    return !space->has_stopped && space->errands.purpose == SYN_ERRAND_NONE &&
           space->commits.is_saving && !syn_commit_is_in_flight(space) &&
           !syn_space_is_paused(space) && !syn_is_being_deleted(space);
}

bool syn_space_take_errand(syn_space *space, syn_errand *out_errand) {
    syn_errands *errands = &space->errands;
    bool is_automatic_due = syn_automatic_version_is_due(space);
    syn_link *link = may_take_errand(space) ? next_waiting(space) : NULL;
    if (!may_take_errand(space)) {
        return false;
    }
    if (syn_errands_block_commit(space)) {
        return begin_catching_up(space, find_behind(space), out_errand);
    }
    /* Errands take turns with commits, so that no run of them keeps the peers waiting. */
    bool commit_is_next = space->commits.needed != SYN_COMMIT_NONE &&
                          errands->last_commit == space->commits.taken + 1;
    if (commit_is_next || (!link && !is_automatic_due)) {
        return false;
    }
    errands->last_commit = space->commits.taken + 1;
    if (is_automatic_due) {
        return begin_new_version(space, SYN_ERRAND_AUTOMATIC, out_errand);
    }
    errands->link = link;
    return link->held.saves
               ? begin_new_version(space, SYN_ERRAND_SAVE, out_errand)
               : begin_reading(space, SYN_ERRAND_OPEN,
                               syn_version_of_text(space, link->held.version), out_errand);
}

/* Finishing one. */

/* Leaves a failure in `outcome`. */
static bool open_version(syn_space *space, const syn_kept_version *version,
                         const syn_errand *read) {
    syn_errands *errands = &space->errands;
    bool is_purged = false;
    if (errands->outcome.status == SYN_OK) {
        syn_status status =
            syn_version_open(space, version, read, &errands->opened, &is_purged, &errands->outcome);
        syn_space_survives(space, status != SYN_ERR_MEMORY);
    }
    return is_purged;
}

static void finish_purging(syn_space *space, syn_kept_version *version, const syn_errand *read) {
    const syn_errands *errands = &space->errands;
    bool is_purged = open_version(space, version, read);
    if (space->has_stopped) {
        return;
    }
    if (errands->outcome.status != SYN_OK) {
        tell_operator(space, "a purge has deleted version %u, which it cannot read: %s",
                      version->id, errands->outcome.text);
        syn_versions_drop(space, version);
    } else if (is_purged) {
        syn_versions_discard(space, version->place);
        version->place = (syn_version_place){0};
        (void)syn_version_capture(space, errands->opened, version);
    } else {
        version->purges_done = space->versions.purges.count;
    }
}

static void finish_automatic(syn_space *space) {
    syn_errands *errands = &space->errands;
    if (errands->outcome.status == SYN_OK) {
        syn_versions_add(space, &errands->made);
    } else {
        tell_operator(space, "cannot save an automatic version: %s", errands->outcome.text);
        syn_versions_retry_automatic(space);
    }
}

static void serve(syn_space *space) {
    if (space->errands.link && !space->has_stopped) {
        space->errands.served = space->errands.link;
        release(space->errands.link);
        space->errands.served = NULL;
    }
}

void syn_space_finish_errand(syn_space *space, const syn_errand *errand, const syn_error *outcome,
                             uint64_t now) {
    syn_errands *errands = &space->errands;
    syn_errand_purpose purpose = errands->purpose;
    syn_kept_version *listed = syn_version_of_id(space, errands->id);
    bool has_written = errands->made.unsaved.length > 0;
    SYN_ASSERT(purpose != SYN_ERRAND_NONE);
    syn_space_set_time(space, now);
    errands->outcome = *outcome;
    syn_buffer_free(&errands->made.unsaved);
    if (has_written && outcome->status == SYN_OK) {
        errands->made.place = errand->place;
    }
    if (purpose == SYN_ERRAND_STORE && listed) {
        listed->place = errands->made.place;
        errands->made.place = (syn_version_place){0};
    } else if (purpose == SYN_ERRAND_PURGE && listed) {
        finish_purging(space, listed, errand);
    } else if (purpose == SYN_ERRAND_AUTOMATIC) {
        finish_automatic(space);
    } else if (purpose == SYN_ERRAND_OPEN && listed && errands->link) {
        (void)open_version(space, listed, errand);
    }
    serve(space);
    if (has_written) {
        syn_versions_discard(space, errands->made.place); /* Zero if the list has taken it. */
    }
    syn_errands_close_version(space);
    syn_version_free(&errands->made);
    errands->purpose = SYN_ERRAND_NONE;
    errands->id = 0;
}

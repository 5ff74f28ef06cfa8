/* The stored form: commits out, and a snapshot with its log back in. */
#include "base/hash.h"
#include "rules/applier.h"
#include "space/state.h"

#define MAGIC 0x534E5953U /* "SYNS" */

enum { STORED_VERSION = 1, CHECKSUM_AT = 14, HEADER_BYTES = 22 };

static uint64_t checksum(const uint8_t *bytes, uint32_t length, uint64_t sequence,
                         bool is_snapshot) {
    syn_text records = {(const char *)bytes + HEADER_BYTES, length - HEADER_BYTES};
    return syn_hash_text(records, sequence * 2 + is_snapshot);
}

/* Writing. */

void syn_write_session(syn_buffer *out, const syn_session *session) {
    uint32_t start = syn_record_begin(out, SYN_RECORD_SESSION);
    syn_write_id(out, session->key);
    syn_write_number(out, session->peer);
    syn_write_number(out, session->has_ended ? session->ends_at : 0);
    syn_write_number(out, session->last_batch);
    syn_write_number(out, session->role);
    syn_write_number(out, session->flags);
    syn_write_text(out, syn_blob_text(session->user));
    syn_write_text(out, syn_blob_text(session->name));
    syn_write_text(out, (syn_text){(const char *)session->refusals.data, session->refusals.length});
    syn_record_end(out, start);
}

static void write_counters(const syn_space *space, syn_buffer *out) {
    uint32_t start = syn_record_begin(out, SYN_RECORD_COUNTERS);
    syn_write_number(out, space->last_peer);
    syn_write_number(out, space->last_epoch);
    syn_write_number(out, space->era);
    syn_write_number(out, space->restorer);
    syn_write_number(out, space->restorer_era);
    syn_record_end(out, start);
}

static void write_records(syn_space *space, syn_buffer *out, bool is_snapshot) {
    write_counters(space, out);
    if (space->must_erase) {
        syn_record_end(out, syn_record_begin(out, SYN_RECORD_ERASES));
    }
    if (is_snapshot) {
        syn_write_decisions(space, out, SYN_FOR_STORAGE);
        syn_write_entities(space, out, SYN_FOR_STORAGE);
        syn_write_lapsed(space, out);
        syn_write_carried(space, out);
        for (uint32_t index = 0; index < space->ended_sessions.count; index++) {
            syn_write_session(out, space->ended_sessions.items[index]);
        }
    } else {
        syn_buffer_append_buffer(out, &space->log.encoder.definitions);
        syn_buffer_append_buffer(out, &space->log.records);
    }
    for (uint32_t index = 0; index < space->sessions.count; index++) {
        syn_session *session = space->sessions.items[index];
        if (is_snapshot || session->is_unsaved) {
            syn_write_session(out, session);
            session->is_unsaved = false;
        }
    }
}

static void count_stored(syn_space *space, uint32_t length, bool is_snapshot) {
    space->log_bytes = is_snapshot ? 0 : space->log_bytes + length;
    space->snapshot_bytes = is_snapshot ? length : space->snapshot_bytes;
}

uint64_t syn_awaited_commit(const syn_space *space) {
    bool saves = space->is_made && !syn_space_is_paused(space);
    return saves ? space->taken_commit + space->must_commit : 0;
}

bool syn_space_take_commit(syn_space *space, syn_commit *out_commit) {
    syn_carried_save(space);
    if (space->has_stopped || !space->is_made || !space->must_commit ||
        space->taken_commit != space->done_commit) {
        return false;
    }
    uint64_t sequence = space->taken_commit + 1;
    uint64_t log_bytes = space->log_bytes + space->log.records.length;
    bool is_snapshot =
        space->must_snapshot || space->must_erase ||
        (log_bytes > space->config.limits.min_log_bytes && log_bytes > space->snapshot_bytes);
    syn_buffer *out = &space->commit;
    syn_write_fixed(out, MAGIC, 4);
    syn_buffer_append_byte(out, STORED_VERSION);
    syn_buffer_append_byte(out, is_snapshot);
    syn_write_fixed(out, sequence, 8);
    syn_write_fixed(out, 0, 8);
    write_records(space, out, is_snapshot);
    if (!syn_space_survives(space, !out->failed)) {
        return false;
    }
    uint64_t sum = checksum(out->data, out->length, sequence, is_snapshot);
    for (uint32_t index = 0; index < 8; index++) {
        out->data[CHECKSUM_AT + index] = (uint8_t)(sum >> (8 * index));
    }
    syn_encoder_reset(&space->log.encoder);
    syn_buffer_recycle(&space->log.records);
    space->log.time = 0;
    space->is_erasing = space->must_erase;
    space->must_commit = space->must_snapshot = space->must_erase = false;
    space->taken_commit = sequence;
    count_stored(space, out->length, is_snapshot);
    *out_commit = (syn_commit){sequence, is_snapshot, space->is_erasing, out->data, out->length};
    return true;
}

void syn_space_committed(syn_space *space, uint64_t now) {
    SYN_ASSERT(space->taken_commit == space->done_commit + 1);
    space->done_commit = space->taken_commit;
    space->counters.commits++;
    space->counters.bytes_committed += space->commit.length;
    syn_buffer_recycle(&space->commit);
    /* A load erases again unless a later commit shows that this one finished. */
    space->must_commit |= space->is_erasing;
    if (syn_space_is_paused(space)) {
        space->pause.status = SYN_OK;
        syn_write_pause(space, &space->frame.records);
    }
    syn_wake_committed(space);
    syn_space_update(space, now);
}

/* Loading. */

static void drop_session(syn_space *space, syn_id key) {
    syn_session *session = syn_session_of_key(space, key);
    if (session) {
        syn_session_take(space, session);
        syn_session_free(session);
    }
}

static bool load_session(syn_space *space, syn_reader *fields) {
    syn_session *session = syn_calloc(1, sizeof *session);
    if (!session) {
        return false;
    }
    session->key = syn_read_id(fields);
    session->peer = (syn_peer)syn_read_at_most(fields, space->last_peer);
    session->ends_at = syn_read_number(fields);
    session->has_ended = session->ends_at != 0;
    session->last_batch = syn_read_number(fields);
    session->role = (syn_role)syn_read_at_most(fields, SYN_ROLE_ADMIN);
    session->flags = syn_read_u32(fields);
    bool copied = syn_blob_create(syn_read_utf8(fields, SYN_MAX_USER_BYTES), &session->user) &&
                  syn_blob_create(syn_read_utf8(fields, SYN_MAX_NAME_BYTES), &session->name);
    syn_text refusals = syn_read_bytes(fields);
    syn_buffer_append(&session->refusals, refusals.data, refusals.length);
    if (!copied || session->refusals.failed) {
        syn_session_free(session);
        return false;
    }
    drop_session(space, session->key);
    return syn_session_add(space, session);
}

static void load_counters(syn_space *space, syn_reader *fields) {
    space->last_peer = syn_read_u32(fields);
    space->last_epoch = syn_read_number(fields);
    space->era = syn_read_u32(fields);
    space->restorer = syn_read_u32(fields);
    space->restorer_era = syn_read_u32(fields);
}

static syn_status load_effects(syn_space *space, syn_definitions *definitions, syn_reader *fields) {
    syn_applier applier = {.world = space->world,
                           .author = syn_space_author,
                           .decoder = {fields, definitions, SYN_EFFECTS},
                           .creator = syn_read_u32(fields)};
    syn_read_signed(fields);
    syn_edit_begin(space->world, SYN_EDIT_REMOTE);
    return syn_edit_end(space->world, syn_apply_operations(&applier));
}

static syn_status load_record(syn_space *space, syn_definitions *definitions, uint8_t kind,
                              syn_reader *fields) {
    bool kept = true;
    if (syn_is_definition(kind)) {
        return syn_definitions_read(definitions, space->world, kind, fields);
    }
    if (kind == SYN_RECORD_EFFECTS) {
        return load_effects(space, definitions, fields);
    }
    if (kind == SYN_RECORD_HOLDER || kind == SYN_RECORD_LAPSED) {
        syn_hold hold = syn_read_hold(fields);
        kept =
            syn_holds_put(kind == SYN_RECORD_HOLDER ? &space->rules.holds : &space->lapsed, &hold);
    } else if (kind == SYN_RECORD_CARRIED) {
        kept = syn_carried_load(space, fields);
    } else if (kind == SYN_RECORD_TYPE) {
        syn_type_record record = syn_read_type_record(fields);
        syn_mark_dispute(&space->rules, &record);
        kept = syn_type_records_put(&space->rules.types, &record);
    } else if (kind == SYN_RECORD_SESSION) {
        kept = load_session(space, fields);
    } else if (kind == SYN_RECORD_SESSION_GONE) {
        drop_session(space, syn_read_id(fields));
    } else if (kind == SYN_RECORD_COUNTERS) {
        load_counters(space, fields);
    } else if (kind == SYN_RECORD_ERASES) {
        space->must_erase = true;
    } else {
        return syn_skip_unknown(space->world, kind, "record");
    }
    return kept ? SYN_OK : syn_fail_memory(space->world);
}

static syn_status load_records(syn_space *space, syn_reader *reader) {
    syn_definitions definitions = {0};
    syn_status status = SYN_OK;
    uint8_t kind = 0;
    syn_reader fields = {0};
    while (status == SYN_OK && !fields.failed && syn_read_record(reader, &kind, &fields)) {
        status = load_record(space, &definitions, kind, &fields);
    }
    syn_definitions_free(&definitions);
    return status == SYN_OK && (reader->failed || fields.failed)
               ? syn_fail_unreadable(space->world, "a record")
               : status;
}

syn_status syn_space_load(syn_space *space, const uint8_t *bytes, uint32_t length,
                          syn_error *error) {
    syn_reader reader = syn_reader_of(bytes, length);
    uint64_t magic = syn_read_fixed(&reader, 4);
    uint8_t version = syn_read_byte(&reader);
    uint8_t is_snapshot = syn_read_byte(&reader);
    uint64_t sequence = syn_read_fixed(&reader, 8);
    uint64_t sum = syn_read_fixed(&reader, 8);
    unsigned long long last = space->done_commit;
    if (magic == MAGIC && version > STORED_VERSION) {
        return syn_error_set(error, SYN_ERR_STORAGE,
                             "the space was saved in format %u, and this server reads up to %d",
                             version, STORED_VERSION);
    }
    if (reader.failed || magic != MAGIC || version != STORED_VERSION || is_snapshot > 1 ||
        sum != checksum(bytes, length, sequence, is_snapshot)) {
        return syn_error_set(
            error, SYN_ERR_STORAGE,
            "the stored space is damaged: what follows commit %llu fails its check", last);
    }
    if (is_snapshot ? last != 0 : sequence != last + 1) {
        return syn_error_set(error, SYN_ERR_STORAGE,
                             "the stored space is damaged: commit %llu follows commit %llu",
                             (unsigned long long)sequence, last);
    }
    space->is_made = true;
    space->must_erase = false;
    syn_status status = load_records(space, &reader);
    if (status != SYN_OK) {
        return syn_error_set(error, status == SYN_ERR_MEMORY ? status : SYN_ERR_STORAGE,
                             "commit %llu of the stored space cannot be loaded: %s",
                             (unsigned long long)sequence, space->world->error.text);
    }
    space->taken_commit = space->done_commit = sequence;
    count_stored(space, length, is_snapshot);
    return SYN_OK;
}

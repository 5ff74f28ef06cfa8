/* Turns this world's edits and requests into the records of the open batch. */
#include <inttypes.h>

#include "client/state.h"
#include "schema/validate.h"
#include "world/folding.h"

enum { FULL_BATCH_BYTES = 1 << 18, BATCH_HEADER_BYTES = 32 };

static size_t begin_group(syn_encoder *encoder, syn_buffer *out, syn_group_author author) {
    size_t start = syn_record_begin(out, SYN_RECORD_GROUP);
    syn_encoder_begin(encoder, 0);
    syn_write_number(out, author.flags);
    if (author.answer) {
        syn_write_call_answer(out, author.answer);
    }
    if (author.flags & SYN_GROUP_RUNNER) {
        syn_encode_reference(encoder, out, author.entity);
    }
    return start;
}

syn_status syn_run_close(syn_client *client) {
    syn_open_batch *open = &client->pending.open;
    syn_change_set *history = &client->pending.history;
    uint32_t count = history->open_count;
    if (count == 0) {
        return SYN_OK;
    }
    size_t start = begin_group(&open->encoder, &open->records, open->run.author);
    syn_encode_writes(&open->encoder, &open->records,
                      history->changes.items + (history->changes.count - count), count);
    syn_record_end(&open->records, start);
    if (open->records.failed) {
        syn_encoder_drop_values(&open->encoder);
        syn_buffer_rewind(&open->records, start);
        return syn_fail_memory(client->world);
    }
    open->shown.change_count += count;
    open->run.text_bytes = history->open_count = 0;
    syn_revoke_permits(&client->world->extensions);
    return SYN_OK;
}

syn_status syn_run_suspend(syn_client *client) {
    syn_open_batch *open = &client->pending.open;
    open->suspended_count = client->pending.history.open_count;
    open->suspended_at = open->records.length;
    return syn_run_close(client);
}

/* Makes way for a record that takes up to `bytes`, or at least that many if it is not known. */
static syn_status start_record(syn_client *client, uint64_t bytes) {
    const syn_open_batch *open = &client->pending.open;
    SYN_TRY(syn_run_close(client));
    uint64_t used = syn_open_bytes(&client->pending);
    bool is_full =
        used >= FULL_BATCH_BYTES || used + bytes >= client->session.max_batch_bytes / 8 ||
        open->work >= SYN_MAX_MERGING_BYTES / 16 || open->request_count == SYN_MAX_BATCH_REQUESTS;
    /* An answer says that a batch had a refusal, not which group, so a move goes alone. */
    return is_full || open->move || client->pending.departures->arriving
               ? syn_pending_seal_edits(client)
               : SYN_OK;
}

static syn_status check_room(syn_client *client, uint64_t extra) {
    if (syn_open_bytes(&client->pending) + extra + BATCH_HEADER_BYTES >
        client->session.max_batch_bytes) {
        return syn_fail(client->world, SYN_ERR_LIMIT,
                        "this edit takes more than the %" PRIu64
                        " bytes that the server accepts at once: make it in smaller steps",
                        client->session.max_batch_bytes);
    }
    uint64_t most = client->session.max_batch_bytes > SYN_MAX_PENDING_BYTES
                        ? client->session.max_batch_bytes
                        : SYN_MAX_PENDING_BYTES;
    if (client->pending.sealed_bytes + syn_open_bytes(&client->pending) + extra > most) {
        return syn_fail(client->world, SYN_ERR_LIMIT,
                        "%" PRIu64
                        " bytes of edits wait for the server, which is the limit: flush first",
                        most);
    }
    return SYN_OK;
}

/* Keeps the record that began at `start`, or drops it and fails. */
static syn_status keep_record(syn_client *client, size_t start) {
    syn_buffer *out = &client->pending.open.records;
    syn_record_end(out, start);
    syn_status status = out->failed ? syn_fail_memory(client->world) : check_room(client, 0);
    if (status != SYN_OK) {
        syn_encoder_drop_values(&client->pending.open.encoder);
        syn_buffer_rewind(out, start);
        (void)syn_pending_seal_edits(client); /* The next edit should not carry its definitions. */
    }
    return status;
}

static syn_status add_request(syn_client *client, syn_request_kind kind, syn_id entity,
                              syn_type_id type_id, uint32_t number, syn_text text) {
    SYN_TRY(start_record(client, text.length));
    syn_buffer *out = &client->pending.open.records;
    size_t start = syn_record_begin(out, SYN_RECORD_REQUEST);
    syn_write_number(out, kind);
    syn_write_id(out, entity);
    syn_write_number(out, type_id);
    syn_write_number(out, number);
    if (SYN_REQUEST_HAS_TEXT(kind)) {
        syn_write_text(out, text);
    }
    SYN_TRY(keep_record(client, start));
    client->pending.open.request_count++;
    return SYN_OK;
}

syn_status syn_pending_request(syn_client *client, syn_request_kind kind, syn_id entity,
                               syn_type_id type_id, uint32_t number) {
    return add_request(client, kind, entity, type_id, number, (syn_text){0});
}

syn_status syn_pending_request_text(syn_client *client, syn_request_kind kind, uint32_t number,
                                    syn_text text) {
    return add_request(client, kind, (syn_id){0}, 0, number, text);
}

static size_t begin_definition(syn_buffer *out, syn_text document, bool is_whole) {
    size_t start = syn_record_begin(out, SYN_RECORD_DEFINITION);
    syn_write_text(out, document);
    syn_buffer_append_byte(out, is_whole);
    return start;
}

/* For an import, whose group is still open in the records. */
static syn_status define_ahead(syn_client *client, syn_text document, bool is_whole) {
    syn_buffer *ahead = &client->pending.open.encoder.definitions;
    syn_record_end(ahead, begin_definition(ahead, document, is_whole));
    return ahead->failed ? syn_fail_memory(client->world) : SYN_OK;
}

syn_status syn_pending_define(syn_client *client, syn_text document) {
    if (client->pending.is_importing) {
        return define_ahead(client, document, false);
    }
    /* The server takes a batch's definitions first, so none may follow a publication or a purge. */
    SYN_TRY(client->pending.open.request_count > 0 ? syn_pending_seal(client)
                                                   : start_record(client, document.length));
    return keep_record(client, begin_definition(&client->pending.open.records, document, false));
}

/* Epochs. */

/* Says, once in a batch, under which epoch this world holds something. It goes among the
 * definitions, so that it comes before the writes even while they wait in the run. */
static bool state_epoch(syn_client *client, syn_id entity, syn_type_id type_id) {
    syn_open_batch *open = &client->pending.open;
    syn_hold *hold = syn_holds_find(&client->rules.holds, entity, type_id);
    if (!hold || hold->peer != client->world->peer || hold->stated_in == open->serial ||
        hold->yielded_in > client->pending.answered_serial) {
        return true;
    }
    syn_buffer *fields = &client->link.message;
    syn_encoder_begin(&open->encoder, 0);
    syn_encode_reference(&open->encoder, fields, entity);
    syn_write_number(fields, type_id);
    syn_write_number(fields, hold->epoch);
    syn_buffer *out = &open->encoder.definitions;
    size_t start = syn_record_begin(out, SYN_RECORD_HOLDING);
    syn_buffer_append_buffer(out, fields);
    syn_record_end(out, start);
    syn_buffer_clear(fields);
    if (out->failed) {
        syn_buffer_rewind(out, start);
        return false;
    }
    hold->stated_in = open->serial;
    return true;
}

static syn_status state_epochs(syn_client *client, syn_group_author author,
                               const syn_entry *entries, uint32_t count) {
    syn_world *world = client->world;
    if (syn_holds_empty(&client->rules.holds) ||
        syn_journal_has(&world->journal, SYN_ENTRY_RESTORE)) {
        return SYN_OK;
    }
    bool stated =
        !(author.flags & SYN_GROUP_RUNNER) || state_epoch(client, author.entity, SYN_RUNNER_TYPE);
    for (const syn_entry *entry = entries; stated && entry < entries + count; entry++) {
        if (syn_needs_authority(entry) && syn_encoder_wants(&client->pending.open.encoder, entry)) {
            stated = state_epoch(client, syn_slot_id(&world->entities, entry->entity),
                                 syn_authority_type(world, entry));
        }
    }
    return stated ? SYN_OK : syn_fail_memory(world);
}

/* The history. */

/* Local state is not taken back, except for what went with a shared entity. */
static bool is_kept(const syn_world *world, const syn_entry *entry) {
    if (syn_entry_is_shared(world, entry) || (entry->flags & SYN_ENTRY_WITH_SHARED)) {
        return syn_entry_changes_state(entry);
    }
    return entry->kind == SYN_ENTRY_REMOVE && (entry->flags & SYN_ENTRY_IMPLIED) &&
           syn_entity_is_shared(world, entry->entity) &&
           !syn_slot_visible(&world->entities, entry->entity) &&
           !(syn_row_of(syn_entry_component(world, entry))->flags & SYN_FLAG_FRESH);
}

void syn_pending_keep(syn_client *client, syn_shown *shown, const syn_entry *entries,
                      uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        if (is_kept(client->world, &entries[index])) {
            syn_change_set_add(client->world, &client->pending.history, &entries[index]);
            shown->change_count++;
        }
    }
}

/* Lone writes. */

static uint64_t bytes_of(const syn_world *world, const syn_entry *entry) {
    bool is_text = syn_entry_column(world, entry)->is_blob;
    return SYN_MAX_VALUE_OVERHEAD +
           (uint64_t)(is_text ? syn_blob_text(entry->after.cell.blob).length : 0);
}

static void add_to_run(syn_client *client, const syn_entry *entry) {
    client->pending.open.run.text_bytes +=
        (uint64_t)syn_change_set_write(client->world, &client->pending.history, entry);
}

void syn_run_resume(syn_client *client, const syn_entry *entries, uint32_t count) {
    syn_open_batch *open = &client->pending.open;
    if (count != open->suspended_count) {
        syn_pending_keep(client, &open->shown, entries, count);
        return;
    }
    syn_buffer_rewind(&open->records, open->suspended_at);
    for (uint32_t index = 0; index < count; index++) {
        add_to_run(client, &entries[index]);
    }
}

static syn_status record_writes(syn_client *client, syn_group_author author,
                                const syn_entry *entries, uint32_t count) {
    syn_run *run = &client->pending.open.run;
    uint64_t bytes = 0;
    for (uint32_t index = 0; index < count; index++) {
        bytes += bytes_of(client->world, &entries[index]);
    }
    author.flags |= SYN_GROUP_LOOSE;
    if (client->pending.history.open_count == 0 || author.flags != run->author.flags ||
        !syn_same_id(author.entity, run->author.entity) ||
        syn_run_bytes(&client->pending) + bytes > client->session.max_batch_bytes / 2) {
        SYN_TRY(start_record(client, bytes));
        run->author = author;
    }
    SYN_TRY(check_room(client, bytes));
    if (bytes > SYN_MAX_VALUE_OVERHEAD) {
        syn_revoke_permits(&client->world->extensions); /* They did not count on this text. */
    }
    SYN_TRY(state_epochs(client, author, entries, count));
    for (uint32_t index = 0; index < count; index++) {
        if (syn_entry_is_shared(client->world, &entries[index])) {
            add_to_run(client, &entries[index]);
        }
    }
    return SYN_OK;
}

/* Groups. */

static bool is_shared_message(const syn_world *world, const syn_entry *entry) {
    return entry->kind == SYN_ENTRY_MESSAGE && syn_entry_is_shared(world, entry);
}

static syn_status check_messages(syn_client *client, const syn_entry *entries, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        if (is_shared_message(client->world, &entries[index])) {
            syn_author author = syn_entry_author(&entries[index]);
            syn_writer writer = syn_client_writer(client, &author);
            SYN_TRY(syn_client_require_open(client));
            SYN_TRY(syn_rules_check_message(&client->rules, &writer, entries[index].row));
        }
    }
    return SYN_OK;
}

/* The server must judge each value on the same side of such a change as this world did. */
static bool changes_rights(const syn_client *client, const syn_entry *entry) {
    return client->rules.access->row_count > 0 &&
           (syn_entry_has_component(entry) ? entry->pool == client->rules.access->index
                                           : entry->kind == SYN_ENTRY_PARENT);
}

static void write_entries(syn_client *client, const syn_entry *entries, uint32_t count) {
    syn_encoder *encoder = &client->pending.open.encoder;
    syn_buffer *out = &client->pending.open.records;
    for (uint32_t index = 0; index < count && !out->failed;) {
        const syn_entry *entry = &entries[index];
        if (syn_encoder_wants(encoder, entry)) {
            bool is_ordered = changes_rights(client, entry);
            if (is_ordered) {
                syn_encode_values(encoder, out);
            }
            index += syn_encode_entry(encoder, out, entry, count - index);
            if (is_ordered) {
                syn_encode_values(encoder, out);
            }
            continue;
        }
        if (entry->kind == SYN_ENTRY_RESTORE) {
            syn_encode_values(encoder, out);
            syn_buffer_append_byte(out, SYN_OP_CLEAR);
        } else if (is_shared_message(client->world, entry)) {
            syn_encode_message(encoder, out, entry);
        }
        index++;
    }
    syn_encode_values(encoder, out);
}

/* Whether the edit depends on more than the changes that the history keeps of it. */
static bool depends_on_more(const syn_journal *journal) {
    return syn_journal_has(journal, SYN_ENTRY_MESSAGE) ||
           syn_journal_has(journal, SYN_ENTRY_RESTORE) ||
           syn_journal_has(journal, SYN_ENTRY_VALUE_CONDITION) ||
           syn_journal_has(journal, SYN_ENTRY_ENTITY_CONDITION);
}

/* A batch is taken back whole, so the history needs no value from the middle of one. */
static void count_work(syn_client *client) {
    syn_open_batch *open = &client->pending.open;
    syn_change_set *history = &client->pending.history;
    uint32_t count = open->shown.change_count;
    open->work += client->world->journal.work;
    if (count > 0 && syn_is_worth_folding(open->work - open->folded_work, count)) {
        syn_fold_entries(client->world, history->changes.items + (history->changes.count - count),
                         count);
        open->folded_work = open->work;
    }
}

/* `tracked` is NULL unless the undo history has it. */
static syn_status record_group(syn_client *client, syn_group_author author,
                               const syn_tracked_edit *tracked, const syn_entry *entries,
                               uint32_t count) {
    syn_open_batch *open = &client->pending.open;
    SYN_TRY(check_messages(client, entries, count));
    SYN_TRY(start_record(client, 0));
    SYN_TRY(state_epochs(client, author, entries, count));
    syn_move *move = client->pending.departures->arriving;
    author.flags |= move ? SYN_GROUP_MOVE : 0U;
    if (tracked) {
        SYN_TRY(SYN_RESERVE(open->tracked.all, 1) ? SYN_OK : syn_fail_memory(client->world));
        author.flags |= SYN_GROUP_TRACKED | (tracked->reverses ? SYN_GROUP_UNDO : 0U);
    }
    size_t start = begin_group(&open->encoder, &open->records, author);
    write_entries(client, entries, count);
    SYN_TRY(keep_record(client, start));
    if (tracked) {
        syn_tracked_add(client, tracked);
    }
    open->move = move ? syn_move_await(move) : NULL;
    client->pending.departures->arriving = NULL;
    syn_pending_keep(client, &open->shown, entries, count);
    count_work(client);
    open->shown.reads_values |= syn_journal_has(&client->world->journal, SYN_ENTRY_VALUE_CONDITION);
    open->shown.is_self_contained &= !depends_on_more(&client->world->journal);
    return SYN_OK;
}

/* Imports. */

static syn_status check_import_size(syn_client *client, syn_status status) {
    return status != SYN_ERR_LIMIT
               ? status
               : syn_fail(client->world, status,
                          "the scene is larger than the server's --max-batch, so importing it "
                          "takes the admin role");
}

syn_status syn_client_add_to_import(syn_client *client) {
    syn_pending *pending = &client->pending;
    const syn_journal *journal = &client->world->journal;
    if (!pending->is_importing) {
        SYN_ASSERT(client->session.is_job && syn_pending_bytes(client) == 0);
        pending->is_importing = true;
        pending->lasting_serial = pending->open.serial;
        pending->import_start =
            begin_group(&pending->open.encoder, &pending->open.records, (syn_group_author){0});
    }
    if (client->session.role == SYN_ROLE_ADMIN) {
        SYN_TRY(syn_client_offer_types(client, journal->entries.items, journal->entries.count));
    }
    write_entries(client, journal->entries.items, journal->entries.count);
    syn_edit_forget(client->world);
    return pending->open.records.failed ? syn_fail_memory(client->world)
                                        : check_import_size(client, check_room(client, 0));
}

/* A new link would bring a snapshot, for which the world's memory makes room. */
static syn_status empty_world(syn_world *world) {
    for (uint32_t slot = 1; slot < world->entities.slot_count; slot++) {
        if (syn_slot_visible(&world->entities, slot)) {
            SYN_TRY(syn_edit_destroy(world, &(syn_author){.trusted = true}, slot));
            syn_edit_forget(world);
        }
    }
    return SYN_OK;
}

syn_status syn_client_end_import(syn_client *client, syn_text schema) {
    SYN_TRY(syn_client_add_to_import(client));
    if (schema.length > 0 && client->session.role == SYN_ROLE_ADMIN) {
        SYN_TRY(define_ahead(client, schema, true));
    }
    SYN_TRY(check_import_size(client, keep_record(client, client->pending.import_start)));
    return empty_world(client->world);
}

/* The recorder. */

static syn_group_author author_of(const syn_world *world, const syn_entry *entry) {
    if (entry->origin != SYN_ORIGIN_SCRIPT) {
        return (syn_group_author){0};
    }
    if (!entry->actor || syn_slot_lifetime(&world->entities, entry->actor) == SYN_LIFETIME_LOCAL) {
        return (syn_group_author){.flags = SYN_GROUP_SCRIPT};
    }
    return (syn_group_author){.flags = SYN_GROUP_SCRIPT | SYN_GROUP_RUNNER,
                              .entity = syn_slot_id(&world->entities, entry->actor)};
}

static bool outlasts_session(const syn_world *world, const syn_entry *entry) {
    return syn_entry_is_shared(world, entry) &&
           (entry->kind >= SYN_ENTRY_MESSAGE ||
            syn_slot_lifetime(&world->entities, entry->entity) == SYN_LIFETIME_PERSISTENT);
}

static void note_lasting(syn_client *client, const syn_entry *entries, uint32_t count) {
    uint64_t serial = client->pending.open.serial;
    for (uint32_t index = 0; index < count && client->pending.lasting_serial != serial; index++) {
        if (outlasts_session(client->world, &entries[index])) {
            client->pending.lasting_serial = serial;
        }
    }
}

static syn_status record(void *self, const syn_entry *entries, uint32_t count, syn_edit_kind kind) {
    syn_client *client = self;
    if (kind == SYN_EDIT_REMOTE) {
        syn_rebase_settle(client, entries);
        return SYN_OK;
    }
    const syn_entry *first_shared = NULL;
    bool only_writes = kind == SYN_EDIT_LONE;
    for (uint32_t index = 0; index < count; index++) {
        const syn_entry *entry = &entries[index];
        if (!first_shared && syn_entry_is_shared(client->world, entry)) {
            first_shared = entry;
        }
        only_writes &= entry->kind == SYN_ENTRY_VALUE && !(entry->flags & SYN_ENTRY_COPIED) &&
                       entry->pool != client->rules.access->index;
    }
    const syn_calls *calls = client->calls.own;
    if (!first_shared && !calls->answer) {
        return SYN_OK;
    }
    SYN_TRY(syn_change_set_reserve(client->world, &client->pending.history, count));
    syn_group_author author =
        first_shared ? author_of(client->world, first_shared) : (syn_group_author){0};
    if (client->session.role == SYN_ROLE_ADMIN && author.flags == 0) {
        SYN_TRY(syn_client_offer_types(client, entries, count));
    }
    syn_call_answer answer;
    if (calls->answer) {
        answer = (syn_call_answer){calls->arrived.items->number, *calls->answer};
        author.flags |= SYN_GROUP_ANSWER;
        author.answer = &answer;
    }
    syn_tracked_edit edit;
    bool is_tracked = syn_history_tracks(client->world, entries, count, &edit);
    author.flags |= only_writes && count > 1 ? SYN_GROUP_LOOSE : 0U;
    syn_status status =
        only_writes && !is_tracked
            ? record_writes(client, author, entries, count)
            : record_group(client, author, is_tracked ? &edit : NULL, entries, count);
    if (status == SYN_OK) {
        client->pending.open.shown.is_self_contained &= !(author.flags & SYN_GROUP_RUNNER);
        note_lasting(client, entries, count);
        if (calls->answer) {
            client->calls.answer_serial = client->pending.lasting_serial =
                client->pending.open.serial;
        }
    }
    return status;
}

static syn_status record_write(void *self, const syn_entry *entry) {
    return record(self, entry, 1, SYN_EDIT_LONE);
}

/* Within half a batch, and with a whole batch to spare, no limit can refuse a write. */
static void open_writes(void *self, syn_permit *permit) {
    syn_pending *pending = &((syn_client *)self)->pending;
    uint64_t most = ((syn_client *)self)->session.max_batch_bytes;
    uint64_t used = syn_open_bytes(pending) + BATCH_HEADER_BYTES;
    bool has_room = used < most / 2 && pending->sealed_bytes + most <= SYN_MAX_PENDING_BYTES;
    permit->set = &pending->history;
    permit->most_open = pending->history.open_count +
                        (uint32_t)(has_room ? (most / 2 - used) / SYN_MAX_VALUE_OVERHEAD : 0);
}

/* Another peer may be making the same entity or component with other values. Until the server has
 * answered, even a write that changes nothing here must therefore be sent. */
static bool may_merge(void *self, const syn_entry *entry) {
    const syn_world *world = ((syn_client *)self)->world;
    const uint32_t unconfirmed = SYN_FLAG_MADE_BY_SET | SYN_FLAG_FRESH;
    if (entry->kind != SYN_ENTRY_VALUE) {
        return (world->entities.slots[entry->entity].flags & unconfirmed) &&
               syn_slot_is_derived(&world->entities, entry->entity);
    }
    syn_ref component = syn_entry_component(world, entry);
    return (syn_row_of(component)->flags & unconfirmed) &&
           syn_component_id_is_derived(syn_ref_id(component));
}

syn_recorder syn_pending_recorder(syn_client *client) {
    return (syn_recorder){client, record, record_write, open_writes, may_merge};
}

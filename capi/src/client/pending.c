/* Turns this world's edits into batches, and keeps them until the server has answered. */
#include "base/hash.h"
#include "client/state.h"
#include "schema/validate.h"

enum {
    FULL_BATCH_BYTES = 1 << 18,
    BATCH_HEADER_BYTES = 32,
    BUCKETS_PER_CELL = 3,
    MAX_VALUE_OVERHEAD = 64 /* With definitions of its own. */
};

#define NOT_IN_HISTORY UINT32_MAX

void syn_pending_init(syn_client *client) {
    syn_encoder_init(&client->open.encoder, client->world, SYN_FOR_SERVER);
    client->open.serial = 1;
    client->open.shown_whole = true;
}

void syn_pending_fail_moves(syn_client *client, const syn_error *reason) {
    for (uint32_t index = 0; index < client->batches.count; index++) {
        syn_move_answer(&client->batches.items[index].move, reason);
    }
    syn_move_answer(&client->open.move, reason);
}

/* Moves the batches to the start of their allocation. */
static void pack_batches(syn_client *client) {
    if (client->dropped_batches > 0) {
        syn_batch *start = client->batches.items - client->dropped_batches;
        client->batches.items =
            memmove(start, client->batches.items, client->batches.count * sizeof *start);
        client->batches.capacity += client->dropped_batches;
        client->dropped_batches = 0;
    }
}

/* Leaves room for as many again, so that packing is rare. */
bool syn_pending_reserve_batch(syn_client *client) {
    if (client->batches.count < client->batches.capacity) {
        return true;
    }
    pack_batches(client);
    return SYN_RESERVE(client->batches, client->batches.count + 1);
}

void syn_pending_free(syn_client *client) {
    syn_error reason;
    syn_error_set(&reason, SYN_ERR_NETWORK, "it was destroyed before its server answered");
    syn_pending_fail_moves(client, &reason);
    for (uint32_t index = 0; index < client->batches.count; index++) {
        syn_buffer_free(&client->batches.items[index].records);
    }
    pack_batches(client);
    syn_free(client->batches.items);
    syn_encoder_reset(&client->open.encoder);
    syn_buffer_free(&client->open.records);
    syn_free(client->open.run.items);
    syn_free(client->open.run_buckets);
}

bool syn_pending_has_open(const syn_client *client) {
    return client->open.records.length > 0 || client->open.run.count > 0;
}

static uint64_t open_bytes(const syn_open_batch *open) {
    return (uint64_t)open->encoder.definitions.length + open->records.length + open->run_bytes;
}

uint64_t syn_pending_bytes(const syn_client *client) {
    return client->sealed_bytes + (syn_pending_has_open(client) ? open_bytes(&client->open) : 0);
}

static uint32_t begin_group(syn_encoder *encoder, syn_buffer *out, syn_group_author author) {
    uint32_t start = syn_record_begin(out, SYN_RECORD_GROUP);
    syn_encoder_begin(encoder, 0);
    syn_write_number(out, author.flags);
    if (author.flags & SYN_GROUP_RUNNER) {
        syn_encode_reference(encoder, out, author.entity);
    }
    return start;
}

/* The run. */

void syn_pending_write_run(syn_client *client, syn_buffer *out) {
    syn_open_batch *open = &client->open;
    if (open->run.count > 0) {
        uint32_t start = begin_group(&open->encoder, out, open->run_author);
        syn_encode_values_again(&open->encoder, out);
        syn_record_end(out, start);
    }
}

/* The bucket that has a cell of the run, or the empty one where it belongs. */
static uint32_t bucket_of(const syn_open_batch *open, syn_component component, uint32_t column) {
    uint32_t mask = open->bucket_count - 1;
    uint32_t bucket = (uint32_t)syn_mix(component ^ (uint64_t)column << 44) & mask;
    for (; open->run_buckets[bucket]; bucket = (bucket + 1) & mask) {
        const syn_run_cell *cell = &open->run.items[open->run_buckets[bucket] - 1];
        if (cell->component == component && cell->column == column) {
            break;
        }
    }
    return bucket;
}

SYN_NOINLINE static bool grow_buckets(syn_open_batch *open, uint64_t needed) {
    uint64_t count = 16;
    while (count < needed) {
        count *= 2;
    }
    if (count > UINT32_MAX ||
        !syn_resize_zeroed(&open->run_buckets, 0, (size_t)count, sizeof(uint32_t))) {
        return false;
    }
    open->bucket_count = (uint32_t)count;
    for (uint32_t index = 0; index < open->run.count; index++) {
        syn_run_cell *cell = &open->run.items[index];
        cell->bucket = bucket_of(open, cell->component, cell->column);
        open->run_buckets[cell->bucket] = index + 1;
    }
    return true;
}

static bool reserve_run_cells(syn_open_batch *open, uint32_t extra) {
    uint64_t needed = ((uint64_t)open->run.count + extra) * BUCKETS_PER_CELL;
    return SYN_RESERVE(open->run, extra) &&
           (needed <= open->bucket_count || grow_buckets(open, needed));
}

/* The newest go first, so emptying a bucket breaks the probe of no cell that stays. */
static void forget_run_cells(syn_open_batch *open, uint32_t kept) {
    while (open->run.count > kept) {
        open->run_buckets[open->run.items[--open->run.count].bucket] = 0;
    }
}

static syn_status close_run(syn_client *client) {
    syn_open_batch *open = &client->open;
    if (open->run.count == 0) {
        return SYN_OK;
    }
    /* With room for all of it, nothing can fail once the values have left their places. */
    uint32_t start = begin_group(&open->encoder, &open->records, open->run_author);
    if (!syn_buffer_reserve(&open->records, (size_t)open->run_bytes + MAX_VALUE_OVERHEAD)) {
        syn_buffer_rewind(&open->records, start);
        return syn_fail_memory(client->world);
    }
    syn_encode_values(&open->encoder, &open->records);
    syn_record_end(&open->records, start);
    forget_run_cells(open, 0);
    open->run_bytes = 0;
    return SYN_OK;
}

void syn_pending_history_moved(syn_client *client) {
    for (uint32_t index = 0; index < client->open.run.count; index++) {
        client->open.run.items[index].history_index = NOT_IN_HISTORY;
    }
}

/* Batches. */

syn_status syn_pending_seal(syn_client *client) {
    syn_open_batch *open = &client->open;
    SYN_TRY(close_run(client));
    syn_batch batch = {.serial = open->serial,
                       .move = open->move,
                       .era = client->era,
                       .history_count = open->history_count,
                       .shown_whole = open->shown_whole};
    if (open->records.length > 0) {
        syn_buffer_reserve(&batch.records, (size_t)open_bytes(open));
        syn_buffer_append_buffer(&batch.records, &open->encoder.definitions);
        syn_buffer_append_buffer(&batch.records, &open->records);
    }
    if (batch.records.failed || !syn_pending_reserve_batch(client)) {
        syn_buffer_free(&batch.records);
        return syn_fail_memory(client->world);
    }
    client->batches.items[client->batches.count++] = batch;
    client->sealed_bytes += batch.records.length;
    syn_encoder_reset(&open->encoder);
    syn_buffer_recycle(&open->records);
    open->serial++;
    open->move = NULL;
    open->history_count = open->request_count = 0;
    open->shown_whole = true;
    return SYN_OK;
}

syn_status syn_pending_seal_edits(syn_client *client) {
    if (syn_pending_has_open(client)) {
        return syn_pending_seal(client);
    }
    /* An edit that failed may have left a statement of authority, which must not outlive it. */
    syn_encoder_reset(&client->open.encoder);
    client->open.serial++;
    return SYN_OK;
}

void syn_pending_drop_first(syn_client *client) {
    syn_batch batch = client->batches.items[0];
    SYN_ASSERT(batch.was_sent && (!batch.serial || batch.serial > client->answered_serial));
    syn_move_answer(&batch.move, NULL);
    client->batches.items++;
    client->batches.count--;
    client->batches.capacity--;
    client->dropped_batches++;
    client->sealed_bytes -= batch.records.length;
    syn_buffer_free(&batch.records);
    if (batch.serial) {
        client->answered_serial = batch.serial;
        syn_tickets_settle(client, batch.serial);
    }
}

/* Makes way for a record that takes up to `bytes`, or at least that many if it is not known. */
static syn_status start_record(syn_client *client, uint64_t bytes) {
    const syn_open_batch *open = &client->open;
    SYN_TRY(close_run(client));
    uint64_t used = open_bytes(open);
    bool is_full = used >= FULL_BATCH_BYTES || used + bytes >= client->max_batch_bytes / 8 ||
                   open->request_count == SYN_MAX_BATCH_REQUESTS;
    /* An answer says that a batch had a refusal, not which group, so a move goes alone. */
    return is_full || open->move || client->world->journal.move ? syn_pending_seal_edits(client)
                                                                : SYN_OK;
}

static syn_status check_room(syn_client *client, uint64_t extra) {
    if (open_bytes(&client->open) + extra + BATCH_HEADER_BYTES > client->max_batch_bytes) {
        return syn_fail(client->world, SYN_ERR_LIMIT,
                        "this edit takes more than the %u bytes that the server accepts at once: "
                        "make it in smaller steps",
                        client->max_batch_bytes);
    }
    uint32_t most = client->max_batch_bytes > SYN_MAX_PENDING_BYTES ? client->max_batch_bytes
                                                                    : SYN_MAX_PENDING_BYTES;
    if (syn_pending_bytes(client) + extra > most) {
        return syn_fail(client->world, SYN_ERR_LIMIT,
                        "%u bytes of edits wait for the server, which is the limit: flush first",
                        most);
    }
    return SYN_OK;
}

/* Keeps the record that began at `start`, or drops it and fails. */
static syn_status keep_record(syn_client *client, uint32_t start) {
    syn_buffer *out = &client->open.records;
    syn_record_end(out, start);
    syn_status status = out->failed ? syn_fail_memory(client->world) : check_room(client, 0);
    if (status != SYN_OK) {
        syn_encoder_drop_values(&client->open.encoder);
        syn_buffer_rewind(out, start);
        (void)syn_pending_seal_edits(client); /* The next edit should not carry its definitions. */
    }
    return status;
}

syn_status syn_pending_request(syn_client *client, syn_request_kind kind, syn_id entity,
                               syn_type_id type_id, uint32_t number) {
    SYN_TRY(start_record(client, 0));
    syn_buffer *out = &client->open.records;
    uint32_t start = syn_record_begin(out, SYN_RECORD_REQUEST);
    syn_write_number(out, kind);
    syn_write_id(out, entity);
    syn_write_number(out, type_id);
    syn_write_number(out, number);
    SYN_TRY(keep_record(client, start));
    client->open.request_count++;
    return SYN_OK;
}

/* Epochs. */

/* Says, once in a batch, under which epoch this world holds something. It goes among the
 * definitions, so that it comes before the writes even while they wait in the run. */
static bool state_epoch(syn_client *client, syn_id entity, syn_type_id type_id) {
    syn_open_batch *open = &client->open;
    syn_hold *hold = syn_holds_find(&client->rules.holds, entity, type_id);
    if (!hold || hold->peer != client->world->peer || hold->stated_in == open->serial ||
        hold->yielded_in > client->answered_serial) {
        return true;
    }
    syn_buffer *fields = &client->scratch;
    syn_encoder_begin(&open->encoder, 0);
    syn_encode_reference(&open->encoder, fields, entity);
    syn_write_number(fields, type_id);
    syn_write_number(fields, hold->epoch);
    syn_buffer *out = &open->encoder.definitions;
    uint32_t start = syn_record_begin(out, SYN_RECORD_HOLDING);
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
    if (syn_holds_empty(&client->rules.holds) || client->restoring) {
        return SYN_OK;
    }
    bool stated =
        !(author.flags & SYN_GROUP_RUNNER) || state_epoch(client, author.entity, SYN_RUNNER_TYPE);
    for (const syn_entry *entry = entries; stated && entry < entries + count; entry++) {
        if (syn_needs_authority(entry) && syn_encoder_wants(&client->open.encoder, entry)) {
            stated = state_epoch(client, syn_slot_id(&world->entities, entry->entity),
                                 syn_authority_type(world, entry));
        }
    }
    return stated ? SYN_OK : syn_fail_memory(world);
}

/* Lone writes. */

static syn_component component_of(const syn_world *world, const syn_entry *entry) {
    return syn_ref_handle(syn_entry_component(world, entry));
}

static uint32_t text_bytes(syn_value_type type, syn_cell cell) {
    return syn_is_text_type(type) ? syn_blob_text(cell.blob).length : 0;
}

static syn_value_type type_of(const syn_world *world, const syn_entry *entry) {
    return world->pools.items[entry->pool]->columns.items[entry->column]->type;
}

static uint64_t bytes_of(const syn_world *world, const syn_entry *entry) {
    return MAX_VALUE_OVERHEAD + (uint64_t)text_bytes(type_of(world, entry), entry->after.cell);
}

/* Adds the bytes that a new cell takes to `bytes`. */
static bool enter_cell(syn_client *client, const syn_entry *entry, uint64_t *bytes) {
    syn_open_batch *open = &client->open;
    syn_component component = component_of(client->world, entry);
    uint32_t bucket = bucket_of(open, component, entry->column);
    if (open->run_buckets[bucket]) {
        return true;
    }
    syn_run_cell *cell = &open->run.items[open->run.count];
    *cell = (syn_run_cell){component, entry->column, NOT_IN_HISTORY, .bucket = bucket};
    if (!syn_encoder_add_value(&open->encoder, entry, &cell->place)) {
        return false;
    }
    open->run_buckets[bucket] = ++open->run.count;
    *bytes += bytes_of(client->world, entry);
    return true;
}

/* Gives each cell its place in the run, or none of them. */
static syn_status enter_cells(syn_client *client, const syn_entry *entries, uint32_t count) {
    syn_open_batch *open = &client->open;
    uint32_t old_count = open->run.count;
    uint64_t bytes = 0;
    bool entered = reserve_run_cells(open, count);
    for (const syn_entry *entry = entries; entered && entry < entries + count; entry++) {
        entered = !syn_entry_is_shared(client->world, entry) || enter_cell(client, entry, &bytes);
    }
    if (!entered) {
        for (uint32_t index = open->run.count; index-- > old_count;) {
            syn_encoder_remove_value(&open->encoder, open->run.items[index].place);
        }
        forget_run_cells(open, old_count);
        return syn_fail_memory(client->world);
    }
    open->run_bytes += bytes;
    return SYN_OK;
}

static void write_cell(syn_client *client, const syn_entry *entry) {
    syn_world *world = client->world;
    syn_open_batch *open = &client->open;
    uint32_t bucket = bucket_of(open, component_of(world, entry), entry->column);
    syn_run_cell *cell = &open->run.items[open->run_buckets[bucket] - 1];
    const syn_defined_column *column = &open->encoder.columns.items[cell->place.column];
    open->run_bytes += text_bytes(column->type, entry->after.cell);
    open->run_bytes -= text_bytes(column->type, column->waiting.items[cell->place.index].cell);
    syn_encoder_replace_value(&open->encoder, cell->place, entry);
    if (cell->history_index == NOT_IN_HISTORY) {
        cell->history_index = world->journal.history.count;
        open->history_count += syn_history_keep(world, entry);
    } else {
        syn_history_coalesce(world, cell->history_index, entry);
    }
}

static syn_status record_writes(syn_client *client, syn_group_author author,
                                const syn_entry *entries, uint32_t count) {
    syn_open_batch *open = &client->open;
    uint64_t bytes = 0;
    for (uint32_t index = 0; index < count; index++) {
        bytes += bytes_of(client->world, &entries[index]);
    }
    author.flags |= SYN_GROUP_LOOSE;
    if (open->run.count == 0 || author.flags != open->run_author.flags ||
        !syn_same_id(author.entity, open->run_author.entity) ||
        open->run_bytes + bytes > client->max_batch_bytes / 2) {
        SYN_TRY(start_record(client, bytes));
        open->run_author = author;
    }
    SYN_TRY(check_room(client, bytes));
    SYN_TRY(state_epochs(client, author, entries, count));
    SYN_TRY(enter_cells(client, entries, count));
    for (uint32_t index = 0; index < count; index++) {
        if (syn_entry_is_shared(client->world, &entries[index])) {
            write_cell(client, &entries[index]);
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
            syn_writer writer = syn_client_writer(client);
            SYN_TRY(syn_client_require_open(client));
            SYN_TRY(syn_rules_check_message(&client->rules, &writer, entries[index].row));
        }
    }
    return SYN_OK;
}

static void write_entries(syn_client *client, const syn_entry *entries, uint32_t count) {
    syn_encoder *encoder = &client->open.encoder;
    syn_buffer *out = &client->open.records;
    for (uint32_t index = 0; index < count && !out->failed;) {
        const syn_entry *entry = &entries[index];
        if (syn_encoder_wants(encoder, entry)) {
            index += syn_encode_entry(encoder, out, entry, count - index);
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

static syn_status record_group(syn_client *client, syn_group_author author,
                               const syn_entry *entries, uint32_t count) {
    syn_open_batch *open = &client->open;
    SYN_TRY(check_messages(client, entries, count));
    SYN_TRY(start_record(client, 0));
    SYN_TRY(state_epochs(client, author, entries, count));
    syn_move *move = client->world->journal.move;
    author.flags |= move ? SYN_GROUP_MOVE : 0U;
    uint32_t start = begin_group(&open->encoder, &open->records, author);
    write_entries(client, entries, count);
    SYN_TRY(keep_record(client, start));
    open->move = move ? syn_move_await(move) : NULL;
    for (uint32_t index = 0; index < count; index++) {
        open->history_count += syn_history_keep(client->world, &entries[index]);
    }
    return SYN_OK;
}

static syn_group_author author_of(const syn_world *world, const syn_entry *entry) {
    if (entry->origin != SYN_ORIGIN_SCRIPT) {
        return (syn_group_author){0};
    }
    if (!entry->actor || syn_slot_lifetime(&world->entities, entry->actor) == SYN_LIFETIME_LOCAL) {
        return (syn_group_author){.flags = SYN_GROUP_SCRIPT};
    }
    return (syn_group_author){SYN_GROUP_SCRIPT | SYN_GROUP_RUNNER,
                              syn_slot_id(&world->entities, entry->actor)};
}

static bool outlasts_session(const syn_world *world, const syn_entry *entry) {
    return syn_entry_is_shared(world, entry) &&
           (!syn_entry_changes_state(entry) ||
            syn_slot_lifetime(&world->entities, entry->entity) == SYN_LIFETIME_PERSISTENT);
}

static void note_lasting(syn_client *client, const syn_entry *entries, uint32_t count) {
    uint64_t serial = client->open.serial;
    for (uint32_t index = 0; index < count && client->lasting_serial != serial; index++) {
        if (outlasts_session(client->world, &entries[index])) {
            client->lasting_serial = serial;
        }
    }
}

syn_status syn_pending_record(void *self, const syn_entry *entries, uint32_t count,
                              syn_edit_kind kind) {
    syn_client *client = self;
    const syn_entry *first_shared = NULL;
    bool only_writes = kind == SYN_EDIT_LONE;
    for (const syn_entry *entry = entries; entry < entries + count; entry++) {
        if (!first_shared && syn_entry_is_shared(client->world, entry)) {
            first_shared = entry;
        }
        only_writes &= entry->kind == SYN_ENTRY_VALUE && !(entry->flags & SYN_ENTRY_COPIED);
    }
    if (!first_shared) {
        return SYN_OK;
    }
    SYN_TRY(syn_history_reserve(client->world, count));
    syn_group_author author = author_of(client->world, first_shared);
    syn_status status = only_writes ? record_writes(client, author, entries, count)
                                    : record_group(client, author, entries, count);
    client->restoring = false;
    if (status == SYN_OK) {
        note_lasting(client, entries, count);
    }
    return status;
}

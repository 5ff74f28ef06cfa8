#include "jobs/carrier.h"

#include "jobs/scene_assets.h"

void syn_carrier_free(syn_carrier *carrier) {
    syn_transfer_free(&carrier->download);
    syn_transfer_free(&carrier->upload);
    for (uint32_t index = 0; index < carrier->visits.count; index++) {
        syn_asset_facts_free(&carrier->visits.items[index].facts);
    }
    for (uint32_t index = 0; index < carrier->found.count; index++) {
        syn_asset_facts_free(&carrier->found.items[index]);
    }
    syn_free(carrier->visits.items);
    syn_free(carrier->found.items);
    syn_digest_set_free(&carrier->wanted);
    syn_digest_set_free(&carrier->seen);
    syn_digest_set_free(&carrier->missing);
    *carrier = (syn_carrier){0};
}

static syn_status poll_transfer(syn_carrier *self, syn_transfer *transfer, uint32_t wait_ms,
                                syn_error *error) {
    syn_status status = syn_transfer_poll(transfer, wait_ms, error);
    self->is_busy = transfer->has_moved;
    return status;
}

/* Looking up. */

static bool is_looking(const syn_carrier *self) {
    return self->visits.count > 0 || self->next_wanted < self->wanted.list.count;
}

static syn_status take_description(syn_carrier *self, uint32_t wait_ms, syn_error *error) {
    syn_status status = poll_transfer(self, &self->download, wait_ms, error);
    /* A server that can keep no assets lacks them all. */
    if (status == SYN_ERR_NOT_FOUND || status == SYN_ERR_UNSUPPORTED) {
        syn_asset_facts *facts = &self->visits.items[--self->visits.count].facts;
        (void)syn_digest_set_add(&self->missing, &facts->digest);
        syn_asset_facts_free(facts);
        *error = (syn_error){0};
        return SYN_OK;
    }
    return status;
}

/* Depth first, so that no asset arrives anywhere before its dependencies. */
static syn_status look_further(syn_carrier *self, syn_error *error) {
    syn_visit *visit = self->visits.count ? &self->visits.items[self->visits.count - 1] : NULL;
    if (visit && visit->next_dependency == visit->facts.dependencies.list.count) {
        if (!SYN_PUSH(self->found, visit->facts)) {
            return syn_error_out_of_memory(error);
        }
        self->total_bytes += visit->facts.size;
        self->visits.count--;
        return SYN_OK;
    }
    syn_digest digest = visit ? visit->facts.dependencies.list.items[visit->next_dependency++]
                              : self->wanted.list.items[self->next_wanted++];
    if (!syn_digest_set_add(&self->seen, &digest)) {
        return SYN_OK;
    }
    if (!SYN_PUSH(self->visits, (syn_visit){.facts.digest = digest})) {
        return syn_error_out_of_memory(error);
    }
    return syn_transfer_begin(&self->download, SYN_TRANSFER_DESCRIBE, self->from,
                              &self->visits.items[self->visits.count - 1].facts, error);
}

/* Carrying. Each of these gives SYN_OK once its asset has arrived. */

static syn_status write_asset(syn_carrier *self, syn_asset_facts *facts, uint32_t wait_ms,
                              syn_buffer *text, syn_error *error) {
    if (self->download.kind == SYN_TRANSFER_NONE) {
        syn_write_asset_heading(text, facts, self->carried_count == 0);
        return syn_transfer_begin(&self->download, SYN_TRANSFER_FETCH, self->from, facts, error);
    }
    syn_status status = poll_transfer(self, &self->download, wait_ms, error);
    syn_write_asset_bytes(text, &self->download.answer, status == SYN_OK);
    if (status == SYN_OK && self->carried_count + 1 == self->found.count) {
        syn_write_assets_end(text);
    }
    return status;
}

static syn_status pass_asset_on(syn_carrier *self, syn_asset_facts *facts, uint32_t wait_ms,
                                syn_error *error) {
    if (self->upload.kind == SYN_TRANSFER_NONE) {
        return syn_transfer_begin(&self->upload, SYN_TRANSFER_OFFER, self->to, facts, error);
    }
    if (!syn_transfer_wants_bytes(&self->upload)) {
        return poll_transfer(self, &self->upload, wait_ms, error);
    }
    if (self->download.kind == SYN_TRANSFER_NONE) {
        return syn_transfer_begin(&self->download, SYN_TRANSFER_FETCH, self->from, facts, error);
    }
    syn_status status = poll_transfer(self, &self->download, wait_ms, error);
    syn_buffer *piece = &self->download.answer;
    if (status >= 0 && piece->length > 0) {
        status = syn_transfer_write(&self->upload, syn_buffer_text(piece), error);
        syn_buffer_clear(piece);
    }
    return status < 0 ? status : SYN_PENDING;
}

static syn_status carry(syn_carrier *self, uint32_t wait_ms, syn_buffer *text, syn_error *error) {
    syn_asset_facts *facts = &self->found.items[self->carried_count];
    SYN_TRY(self->to ? pass_asset_on(self, facts, wait_ms, error)
                     : write_asset(self, facts, wait_ms, text, error));
    syn_transfer_free(&self->download);
    syn_transfer_free(&self->upload);
    self->carried_count++;
    self->carried_bytes += facts->size;
    return SYN_PENDING;
}

syn_status syn_carrier_run(syn_carrier *carrier, uint32_t wait_ms, syn_buffer *text,
                           syn_error *error) {
    carrier->is_busy = true;
    while (is_looking(carrier)) {
        if (carrier->download.kind == SYN_TRANSFER_NONE) {
            SYN_TRY(look_further(carrier, error));
        } else {
            SYN_TRY(take_description(carrier, wait_ms, error));
            syn_transfer_free(&carrier->download);
        }
    }
    if (carrier->wanted.failed || carrier->seen.failed || carrier->missing.failed) {
        return syn_error_out_of_memory(error);
    }
    bool is_done = carrier->only_looks || carrier->carried_count == carrier->found.count;
    return is_done ? SYN_OK : carry(carrier, wait_ms, text, error);
}

void syn_carrier_describe(const syn_carrier *carrier, syn_job_progress *progress) {
    const syn_transfer *transfer = carrier->to ? &carrier->upload : &carrier->download;
    progress->state = SYN_CONNECTION_CONNECTED;
    progress->sent_bytes = carrier->carried_bytes + syn_transfer_moved_bytes(transfer);
    progress->total_bytes = carrier->only_looks ? 0 : carrier->total_bytes;
    progress->fraction = syn_fraction(progress->sent_bytes, progress->total_bytes);
    progress->is_busy = carrier->is_busy;
}

#include "client/state.h"
#include "rules/space_schema.h"
#include "schema/export.h"

enum { MAX_TICKETS = 1 << 16 };

void syn_tickets_free(syn_client *client) {
    for (uint32_t index = 0; index < client->tickets.all.count; index++) {
        syn_blob_release(client->tickets.all.items[index].text);
        syn_matches_free(&client->tickets.all.items[index].matches);
    }
    syn_free(client->tickets.all.items);
}

static syn_status reserve_ticket(syn_client *client) {
    if (client->tickets.all.count - client->tickets.spent == MAX_TICKETS) {
        return syn_fail(client->world, SYN_ERR_LIMIT,
                        "%d tickets are open, which is the limit: read or discard each one",
                        MAX_TICKETS);
    }
    return SYN_RESERVE(client->tickets.all, 1) ? SYN_OK : syn_fail_memory(client->world);
}

/* Needs reserve_ticket. */
static syn_open_ticket *add_ticket(syn_client *client, syn_ticket_kind kind, uint64_t serial,
                                   syn_ticket *out_ticket) {
    syn_open_ticket *ticket = &client->tickets.all.items[client->tickets.all.count++];
    *out_ticket = ++client->tickets.last;
    *ticket =
        (syn_open_ticket){.id = *out_ticket, .kind = kind, .serial = serial, .status = SYN_PENDING};
    return ticket;
}

syn_status syn_ticket_open(syn_client *client, syn_ticket_kind kind, uint64_t serial,
                           syn_ticket *out_ticket) {
    SYN_TRY(reserve_ticket(client));
    add_ticket(client, kind, serial, out_ticket);
    return SYN_OK;
}

static void fail_ticket(syn_open_ticket *ticket, const syn_error *reason) {
    ticket->status = reason->status;
    /* Out of memory, the status still tells what happened. */
    (void)syn_blob_create(syn_text_of(reason->text), &ticket->text);
}

static void finish_ticket(syn_client *client, syn_open_ticket *ticket) {
    ticket->status = SYN_OK;
    if (ticket->kind == SYN_TICKET_FLUSH && client->tickets.unreported.status != SYN_OK) {
        fail_ticket(ticket, &client->tickets.unreported);
        client->tickets.unreported.status = SYN_OK;
    }
}

/* A later ticket never waits for an earlier batch, so the first that must go on waiting ends this.
 */
void syn_tickets_settle(syn_client *client, uint64_t serial) {
    for (; client->tickets.settled < client->tickets.all.count; client->tickets.settled++) {
        syn_open_ticket *ticket = &client->tickets.all.items[client->tickets.settled];
        if (ticket->status == SYN_PENDING && ticket->kind < SYN_TICKET_INTEREST) {
            if (ticket->serial > serial) {
                return;
            }
            finish_ticket(client, ticket);
        }
    }
}

void syn_tickets_await_view(syn_client *client) {
    const syn_batch *batch = client->pending.batches.items;
    for (uint32_t index = client->tickets.settled;
         client->pending.batches.count > 0 && index < client->tickets.all.count; index++) {
        syn_open_ticket *ticket = &client->tickets.all.items[index];
        if (ticket->kind == SYN_TICKET_SYNC && ticket->serial == batch->serial) {
            ticket->kind = SYN_TICKET_VIEW;
            ticket->serial = batch->number;
        }
    }
}

void syn_tickets_note_synced(syn_client *client, uint64_t number) {
    for (uint32_t index = 0; index < client->tickets.all.count; index++) {
        syn_open_ticket *ticket = &client->tickets.all.items[index];
        if (ticket->kind == SYN_TICKET_VIEW && ticket->status == SYN_PENDING &&
            ticket->serial <= number) {
            finish_ticket(client, ticket);
        }
    }
}

void syn_tickets_refuse(syn_client *client, uint64_t serial, uint32_t request,
                        const syn_error *reason) {
    for (uint32_t index = client->tickets.settled;
         index < client->tickets.all.count && client->tickets.all.items[index].serial <= serial;
         index++) {
        syn_open_ticket *ticket = &client->tickets.all.items[index];
        if (ticket->status == SYN_PENDING && ticket->kind == SYN_TICKET_REQUEST &&
            ticket->serial == serial && (request == UINT32_MAX || ticket->request == request)) {
            fail_ticket(ticket, reason);
        }
    }
}

void syn_tickets_end_questions(syn_client *client, syn_ticket_kind kind, syn_ticket first,
                               syn_ticket last, const syn_error *reason) {
    for (uint32_t index = 0; index < client->tickets.all.count; index++) {
        syn_open_ticket *ticket = &client->tickets.all.items[index];
        if (ticket->kind != kind || ticket->status != SYN_PENDING || ticket->id < first ||
            ticket->id > last) {
            continue;
        }
        ticket->status = SYN_OK;
        if (reason) {
            fail_ticket(ticket, reason);
        }
    }
}

void syn_tickets_fail_all(syn_client *client, const syn_error *reason) {
    syn_pending_fail_moves(client, reason);
    syn_client_calls_fail(client, UINT64_MAX, reason);
    for (uint32_t index = 0; index < client->tickets.all.count; index++) {
        if (client->tickets.all.items[index].status == SYN_PENDING) {
            fail_ticket(&client->tickets.all.items[index], reason);
        }
    }
}

static int compare_tickets(const void *wanted, const void *item) {
    syn_ticket left = *(const syn_ticket *)wanted;
    syn_ticket right = ((const syn_open_ticket *)item)->id;
    return left < right ? -1 : left > right;
}

static syn_open_ticket *peek_ticket(const syn_client *client, syn_ticket id) {
    syn_open_ticket *ticket = bsearch(&id, client->tickets.all.items, client->tickets.all.count,
                                      sizeof *ticket, compare_tickets);
    return ticket && ticket->kind != SYN_TICKET_SPENT ? ticket : NULL;
}

void syn_ticket_give_matches(syn_client *client, syn_ticket ticket, syn_matches *matches) {
    syn_open_ticket *open = peek_ticket(client, ticket);
    if (open) {
        open->status = SYN_OK;
        open->matches = *matches;
        *matches = (syn_matches){0};
    }
}

bool syn_ticket_give_versions(syn_client *client, syn_ticket ticket, syn_text list) {
    syn_open_ticket *open = peek_ticket(client, ticket);
    if (open && !syn_blob_create(list, &open->text)) {
        return false;
    }
    if (open) {
        open->status = SYN_OK;
    }
    return true;
}

static syn_open_ticket *find_ticket(syn_client *client, syn_ticket id) {
    syn_open_ticket *ticket = peek_ticket(client, id);
    if (!ticket) {
        syn_fail(client->world, SYN_ERR_ARGUMENT,
                 "ticket %llu is not open: it was spent or discarded, or is another world's",
                 (unsigned long long)id);
        return NULL;
    }
    return ticket;
}

static void remove_ticket(syn_client *client, syn_open_ticket *ticket) {
    syn_tickets *tickets = &client->tickets;
    syn_blob_release(ticket->text);
    syn_matches_free(&ticket->matches);
    *ticket = (syn_open_ticket){.id = ticket->id, .kind = SYN_TICKET_SPENT, .status = SYN_OK};
    if (++tickets->spent <= tickets->all.count / 2) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t index = 0; index < tickets->all.count; index++) {
        if (tickets->all.items[index].kind != SYN_TICKET_SPENT) {
            tickets->all.items[kept++] = tickets->all.items[index];
        }
    }
    tickets->all.count = kept;
    tickets->spent = tickets->settled = 0;
}

syn_error syn_client_unreported_refusal(const syn_client *client) {
    syn_error refusal = client->tickets.unreported;
    for (uint32_t index = client->tickets.all.count; index-- > 0;) {
        const syn_open_ticket *ticket = &client->tickets.all.items[index];
        if (ticket->kind == SYN_TICKET_FLUSH && ticket->status < 0) {
            syn_error_set(&refusal, ticket->status, "%s", syn_blob_text(ticket->text).data);
        }
    }
    return refusal;
}

syn_status syn_client_ticket_status(syn_client *client, syn_ticket ticket) {
    syn_open_ticket *open = find_ticket(client, ticket);
    syn_status status = open ? open->status : SYN_ERR_ARGUMENT;
    if (open && status != SYN_PENDING) {
        if (status != SYN_OK) {
            syn_fail(client->world, status, "%s", syn_blob_text(open->text).data);
        } else if (open->kind == SYN_TICKET_SEARCH) {
            syn_keep_matches(client->kept, &open->matches);
        } else if (open->kind == SYN_TICKET_VERSIONS) {
            syn_client_keep_versions(client, open->text);
        }
        remove_ticket(client, open);
    }
    return status;
}

syn_status syn_client_ticket_discard(syn_client *client, syn_ticket ticket) {
    syn_open_ticket *open = find_ticket(client, ticket);
    if (!open) {
        return SYN_ERR_ARGUMENT;
    }
    if (open->kind == SYN_TICKET_FLUSH && open->status < 0) {
        syn_error_set(&client->tickets.unreported, open->status, "%s",
                      syn_blob_text(open->text).data);
    }
    remove_ticket(client, open);
    return SYN_OK;
}

/* Requests. */

syn_status syn_begin_request(syn_client *client, const char *deed) {
    SYN_TRY(syn_require_settled(client->world, deed));
    if (client->session.state == SYN_CONNECTION_CLOSED) {
        syn_status status = client->session.reason.status;
        return syn_fail(client->world, status == SYN_OK ? SYN_ERR_STATE : status,
                        "cannot %s, since the connection is closed: %s", deed,
                        client->session.reason.text);
    }
    return reserve_ticket(client);
}

static syn_batch *last_batch(const syn_client *client) {
    return client->pending.batches.count
               ? &client->pending.batches.items[client->pending.batches.count - 1]
               : NULL;
}

void syn_ticket_open_for_edits(syn_client *client, bool waits, syn_ticket *out_ticket) {
    syn_open_ticket *ticket =
        add_ticket(client, SYN_TICKET_REQUEST, waits ? last_batch(client)->serial : 0, out_ticket);
    if (!waits) {
        finish_ticket(client, ticket);
    }
}

syn_status syn_client_flush(syn_client *client, syn_ticket *out_ticket) {
    SYN_TRY(syn_begin_request(client, "flush"));
    SYN_TRY(syn_pending_seal_edits(client));
    if (last_batch(client) && last_batch(client)->serial == 0) {
        SYN_TRY(syn_pending_seal(client));
    }
    const syn_batch *last = last_batch(client);
    syn_open_ticket *ticket =
        add_ticket(client, SYN_TICKET_FLUSH, last ? last->serial : 0, out_ticket);
    if (!last) {
        finish_ticket(client, ticket);
    }
    return SYN_OK;
}

/* The answer to any batch that is sent from now on comes after all that the server has now,
 * except for what waits to enter a view. */
syn_status syn_client_sync(syn_client *client, syn_ticket *out_ticket) {
    SYN_TRY(syn_begin_request(client, "sync"));
    const syn_batch *last = last_batch(client);
    if (!last || last->was_sent || last->serial == 0 || syn_pending_has_open(client)) {
        SYN_TRY(syn_pending_seal(client));
    }
    last_batch(client)->is_sync = true;
    add_ticket(client, SYN_TICKET_SYNC, last_batch(client)->serial, out_ticket);
    return SYN_OK;
}

/* For the request that has just been added. */
static void add_request_ticket(syn_client *client, syn_ticket *out_ticket) {
    syn_open_ticket *ticket =
        add_ticket(client, SYN_TICKET_REQUEST, client->pending.open.serial, out_ticket);
    ticket->request = client->pending.open.request_count - 1;
}

static syn_status request(syn_client *client, syn_request_kind kind, syn_id entity,
                          syn_type_id type_id, uint32_t number, syn_ticket *out_ticket) {
    SYN_TRY(syn_pending_request(client, kind, entity, type_id, number));
    add_request_ticket(client, out_ticket);
    return SYN_OK;
}

static bool is_local(const syn_world *world, uint32_t entity, const syn_pool *pool) {
    return !pool->replicate || syn_slot_lifetime(&world->entities, entity) == SYN_LIFETIME_LOCAL;
}

syn_status syn_client_request_authority(syn_client *client, syn_authority_action action,
                                        syn_entity entity, syn_type_id type_id, syn_peer peer,
                                        syn_ticket *out_ticket) {
    syn_world *world = client->world;
    uint32_t slot = 0;
    syn_pool *pool = NULL;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    SYN_TRY(syn_resolve_pool(world, type_id, &pool));
    SYN_TRY(syn_begin_request(client, "ask for authority"));
    if (is_local(world, slot, pool)) {
        finish_ticket(client, add_ticket(client, SYN_TICKET_REQUEST, 0, out_ticket));
        return SYN_OK;
    }
    syn_id id = syn_slot_id(&world->entities, slot);
    SYN_TRY(request(client, (syn_request_kind)action, id, type_id, peer, out_ticket));
    /* What this world writes after giving authority up, it writes as anyone may. */
    syn_hold *hold = syn_holds_find(&client->rules.holds, id, type_id);
    if (hold && action != SYN_AUTHORITY_CLAIM) {
        hold->yielded_in = client->pending.open.serial;
    }
    return SYN_OK;
}

syn_status syn_client_get_holder(syn_client *client, syn_entity entity, syn_type_id type_id,
                                 syn_peer *out_peer) {
    uint32_t slot = 0;
    syn_pool *pool = NULL;
    SYN_TRY(syn_resolve_entity(client->world, entity, &slot));
    SYN_TRY(syn_resolve_pool(client->world, type_id, &pool));
    *out_peer =
        is_local(client->world, slot, pool) ? 0 : syn_rules_holder(&client->rules, slot, type_id);
    return SYN_OK;
}

syn_status syn_client_purge(syn_client *client, syn_type_id type_id, uint32_t key,
                            syn_ticket *out_ticket) {
    SYN_REQUIRE(client->world, type_id <= SYN_MAX_TYPE_ID && key <= SYN_WHOLE_TYPE);
    SYN_TRY(syn_begin_request(client, "purge"));
    return request(client, SYN_REQUEST_PURGE, (syn_id){0}, type_id, key, out_ticket);
}

static syn_status request_publication(syn_client *client, const syn_buffer *document, bool loosen,
                                      syn_ticket *out_ticket) {
    syn_writer writer = syn_client_host(client);
    SYN_TRY(document->failed ? syn_fail_memory(client->world) : SYN_OK);
    SYN_TRY(syn_begin_request(client, "publish schemas"));
    SYN_TRY(syn_rules_need_role(&client->rules, &writer, SYN_ROLE_ADMIN, "publish schemas"));
    uint32_t most = client->session.max_batch_bytes < SYN_MAX_DOCUMENT_BYTES
                        ? (uint32_t)client->session.max_batch_bytes
                        : SYN_MAX_DOCUMENT_BYTES;
    if (document->length > most) {
        return syn_fail(client->world, SYN_ERR_LIMIT,
                        "the schemas take %u bytes, and the server accepts %u at once",
                        syn_short_length(document), most);
    }
    SYN_TRY(
        syn_pending_request_text(client, SYN_REQUEST_PUBLISH, loosen,
                                 (syn_text){(char *)document->data, syn_short_length(document)}));
    add_request_ticket(client, out_ticket);
    return SYN_OK;
}

syn_status syn_client_publish(syn_client *client, const syn_documents *documents, bool loosen,
                              syn_report *report, syn_ticket *out_ticket) {
    syn_engine *engine = NULL;
    syn_error error;
    syn_status status = syn_read_documents(documents, false, report, &engine, &error);
    if (status != SYN_OK) {
        return syn_fail(client->world, status, "%s", error.text);
    }
    syn_buffer document = {0};
    syn_export_declared(engine, &document);
    syn_engine_destroy(engine);
    status = request_publication(client, &document, loosen, out_ticket);
    syn_buffer_free(&document);
    return status;
}

/* The server reads or writes a version before it runs the batch, so the request is alone in it. */
syn_status syn_client_request_version(syn_client *client, syn_request_kind kind, syn_text version,
                                      syn_ticket *out_ticket) {
    SYN_TRY(syn_begin_request(client, kind == SYN_REQUEST_DELETE_SPACE ? "delete the space"
                                                                       : "use versions"));
    SYN_TRY(syn_pending_seal_edits(client));
    SYN_TRY(syn_pending_request_text(client, kind, 0, version));
    add_request_ticket(client, out_ticket);
    (void)syn_pending_seal(client); /* Out of memory, the server may refuse it for that. */
    return SYN_OK;
}

syn_status syn_client_begin_restore(syn_client *client) {
    syn_world *world = client->world;
    if (world->journal.transactions == 0) {
        return syn_fail(world, SYN_ERR_STATE, "a restore needs an open transaction");
    }
    syn_writer writer = syn_client_host(client);
    syn_status status =
        syn_rules_need_role(&client->rules, &writer, SYN_ROLE_ADMIN, "restore a space");
    if (status == SYN_OK) {
        status = syn_edit_restore(world, &syn_host);
    }
    return syn_edit_result(world, status);
}

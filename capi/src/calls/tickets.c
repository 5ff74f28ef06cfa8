/* Making calls, and the tickets that carry their outcomes. */
#include "calls/calls.h"
#include "syntity/message.h"

enum { MAX_TICKETS = 1 << 16 };

#define FIRST_TICKET (UINT64_C(1) << 61)

typedef struct open_ticket {
    syn_status status;
    syn_blob *text;
} open_ticket;

syn_caller syn_caller_retain(syn_caller caller) {
    syn_blob_retain(caller.user);
    syn_blob_retain(caller.groups);
    return caller;
}

void syn_caller_release(syn_caller caller) {
    syn_blob_release(caller.user);
    syn_blob_release(caller.groups);
}

void syn_arrived_call_release(const syn_arrived_call *call) {
    syn_caller_release(call->caller);
    syn_blob_release(call->name);
    syn_blob_release(call->text);
}

syn_caller syn_calls_identify(const syn_calls *calls) {
    return calls->client.self ? calls->client.identify(calls->client.self)
                              : (syn_caller){.role = SYN_ROLE_ADMIN};
}

static open_ticket *find_ticket(const syn_calls *calls, syn_ticket ticket) {
    const uint64_t *found = syn_table_find(&calls->tickets, ticket, 0);
    return found ? (open_ticket *)(uintptr_t)*found : NULL;
}

static void free_ticket(open_ticket *open) {
    syn_blob_release(open->text);
    syn_free(open);
}

void syn_call_tickets_free(syn_calls *calls) {
    for (uint32_t index = 0; index < calls->tickets.capacity; index++) {
        if (calls->tickets.slots[index].used) {
            free_ticket((open_ticket *)(uintptr_t)calls->tickets.slots[index].value);
        }
    }
    syn_table_free(&calls->tickets);
    syn_blob_release(calls->result);
}

void syn_call_ticket_end(syn_calls *calls, syn_ticket ticket, syn_outcome outcome) {
    open_ticket *open = find_ticket(calls, ticket);
    calls->waiting--;
    if (open) {
        /* Any other error would say that nothing has changed. */
        bool is_lost = !syn_blob_create(outcome.text, &open->text) && outcome.status == SYN_OK;
        open->status = is_lost ? SYN_ERR_OUTCOME_UNKNOWN : outcome.status;
    }
}

syn_status syn_call_ticket_take(syn_world *world, syn_ticket ticket, bool discards) {
    syn_calls *calls = syn_calls_of(world);
    open_ticket *open = find_ticket(calls, ticket);
    if (!open) {
        return syn_fail(world, SYN_ERR_ARGUMENT, "this world has no such ticket open");
    }
    syn_status status = discards ? SYN_OK : open->status;
    if (status == SYN_PENDING) {
        return status;
    }
    if (status != SYN_OK) {
        syn_fail(world, status, "%s", syn_blob_text(open->text).data);
    } else if (!discards) {
        syn_blob_release(calls->result);
        calls->result = syn_blob_retain(open->text);
    }
    syn_table_remove(&calls->tickets, ticket, 0);
    free_ticket(open);
    return status;
}

static syn_status check_room(syn_calls *calls) {
    if (calls->waiting == SYN_MAX_WAITING_CALLS) {
        return syn_fail(calls->world, SYN_ERR_LIMIT,
                        "%d calls wait for their results, which is the limit",
                        SYN_MAX_WAITING_CALLS);
    }
    if (calls->tickets.count == MAX_TICKETS) {
        return syn_fail(calls->world, SYN_ERR_LIMIT,
                        "%d tickets are open, which is the limit: read or discard each one",
                        MAX_TICKETS);
    }
    return syn_table_reserve(&calls->tickets, 1) ? SYN_OK : syn_fail_memory(calls->world);
}

static syn_status start(syn_calls *calls, syn_ticket ticket, uint32_t entity, syn_text name,
                        syn_text text) {
    syn_world *world = calls->world;
    syn_arrived_call call = {.number = ticket,
                             .entity = syn_slot_id(&world->entities, entity),
                             .caller = syn_caller_retain(syn_calls_identify(calls))};
    syn_status status = syn_blob_create(name, &call.name) && syn_blob_create(text, &call.text)
                            ? SYN_OK
                            : syn_fail_memory(world);
    if (status == SYN_OK && !(calls->client.self && syn_entity_is_shared(world, entity))) {
        return syn_calls_add(calls, &call) ? SYN_OK : syn_fail_memory(world);
    }
    status = status == SYN_OK ? calls->client.send(calls->client.self, &call) : status;
    if (status != SYN_OK) {
        syn_arrived_call_release(&call);
    }
    return status;
}

syn_status syn_entity_call(syn_world *world, syn_entity entity, const char *name,
                           uint32_t name_length, const char *text, uint32_t text_length,
                           syn_ticket *out_ticket) {
    SYN_REQUIRE(world, out_ticket);
    syn_calls *calls = syn_calls_of(world);
    uint32_t slot = 0;
    SYN_TRY(syn_resolve_entity(world, entity, &slot));
    SYN_TRY(syn_require_settled(world, "make a call"));
    SYN_TRY(syn_check_note(world, "a call's name", (syn_text){name, name_length},
                           (syn_text){text, text_length}));
    SYN_TRY(check_room(calls));
    open_ticket *open = syn_calloc(1, sizeof *open);
    syn_ticket ticket = FIRST_TICKET + ++calls->last_ticket;
    syn_status status = open ? start(calls, ticket, slot, (syn_text){name, name_length},
                                     (syn_text){text, text_length})
                             : syn_fail_memory(world);
    if (!open || status != SYN_OK) {
        syn_free(open);
        return status;
    }
    open->status = SYN_PENDING;
    syn_table_put(&calls->tickets, ticket, 0, (uintptr_t)open);
    calls->waiting++;
    *out_ticket = ticket;
    return SYN_OK;
}

syn_status syn_world_get_call_result(syn_world *world, syn_text *out_text) {
    SYN_REQUIRE(world, out_text);
    *out_text = syn_blob_text(syn_calls_of(world)->result);
    return SYN_OK;
}

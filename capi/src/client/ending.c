/* The end of a client's session, and what is still unsaved by then. */
#include "base/fork.h"
#include "client/state.h"

#define INHERITED                                                                                  \
    "the connection belongs to the process that this one was forked from: connect a new world "    \
    "here"

syn_status syn_client_require_open(syn_client *client) {
    const char *reason = NULL;
    if (client->process_mark != syn_process_mark) {
        reason = INHERITED;
    } else if (client->state == SYN_CONNECTION_CLOSED) {
        reason = client->reason.text;
    } else if (client->is_leaving && !client->world->departures.is_finishing) {
        reason = "this world is leaving its space";
    }
    return reason ? syn_fail(client->world, SYN_ERR_STATE, "the connection is closed: %s", reason)
                  : SYN_OK;
}

void syn_client_stop_edits(syn_client *client) {
    client->is_leaving = true;
    client->options.send_rate = 0;
    client->next_batch = 0;
    client->options.run_scripts = false;
    client->world->runner_version++;
}

bool syn_client_has_lasting_edits(const syn_client *client) {
    return client->lasting_serial > client->answered_serial && syn_pending_bytes(client) > 0;
}

syn_error syn_client_unreported_refusal(const syn_client *client) {
    syn_error refusal = client->unreported;
    for (uint32_t index = client->tickets.count; index-- > 0;) {
        const syn_open_ticket *ticket = &client->tickets.items[index];
        if (ticket->kind == SYN_TICKET_FLUSH && ticket->status < 0) {
            syn_error_set(&refusal, ticket->status, "%s", syn_blob_text(ticket->reason).data);
        }
    }
    return refusal;
}

static void set_closed(syn_client *client, const syn_error *reason, const syn_error *for_tickets) {
    client->linked = false;
    client->reason = *reason;
    syn_client_set_state(client, SYN_CONNECTION_CLOSED);
    syn_tickets_fail_all(client, for_tickets);
}

void syn_client_abandon(syn_client *client) {
    if (client->state == SYN_CONNECTION_CLOSED) {
        return;
    }
    if (client->linked) {
        syn_write_goodbye(&client->scratch, SYN_ERR_NETWORK, false, "");
        syn_client_post(client);
    }
    syn_error reason;
    syn_error unanswered;
    syn_error_set(&reason, SYN_OK, "this world has disconnected");
    syn_error_set(&unanswered, SYN_ERR_NETWORK,
                  "this world disconnected before the server answered");
    set_closed(client, &reason, &unanswered);
}

void syn_client_close(syn_client *client) {
    if (client->state == SYN_CONNECTION_CONNECTED) {
        syn_client_post_all(client);
    }
    syn_client_abandon(client);
}

void syn_client_write_farewell(syn_buffer *out) {
    syn_write_goodbye(out, SYN_ERR_NETWORK, true, "");
}

bool syn_client_notice_fork(syn_client *client) {
    if (client->process_mark == syn_process_mark) {
        return false;
    }
    client->process_mark = syn_process_mark;
    syn_error reason;
    syn_error_set(&reason, SYN_ERR_STATE, INHERITED);
    set_closed(client, &reason, &reason);
    return true;
}

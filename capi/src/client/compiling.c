#include "client/state.h"
#include "script/script.h"

/* The server may not have had the edit that makes a script, or may have changed it since. */
enum { RETRY_MS = 100 };

bool syn_compiling_ask(void *self, syn_ref script, const syn_digest *source) {
    syn_client *client = self;
    syn_compile_question question = {
        *source, syn_slot_id(&client->world->entities, syn_row_of(script)->entity),
        syn_ref_id(script)};
    return client->session.state == SYN_CONNECTION_CONNECTED &&
           SYN_PUSH(client->compiling.unsent, question);
}

uint64_t syn_compiling_due(const syn_client *client) {
    return client->compiling.unsent.count > 0 && client->session.state == SYN_CONNECTION_CONNECTED
               ? client->compiling.next_round
               : UINT64_MAX;
}

void syn_compiling_send(syn_client *client) {
    for (uint32_t index = 0; index < client->compiling.unsent.count; index++) {
        syn_write_compile_question(&client->link.message, &client->compiling.unsent.items[index]);
        syn_client_post(client);
    }
    SYN_ARRAY_FREE(client->compiling.unsent);
}

void syn_compiling_read_reply(syn_client *client, syn_reader *reader, uint64_t now) {
    syn_digest source;
    syn_compiled compiled;
    bool has_result = syn_read_compiled(reader, &source, &compiled);
    if (!reader->failed) {
        client->compiling.next_round = has_result ? client->compiling.next_round : now + RETRY_MS;
        syn_scripts_take_compiled(client->world, &source, has_result ? &compiled : NULL);
    }
}

void syn_compiling_note_snapshot(syn_client *client) {
    SYN_ARRAY_FREE(client->compiling.unsent);
    syn_scripts_ask_again(client->world);
}

/* Holds a dial until its gain is 0.25, then turns it and adds another. */
#include <assert.h>
#include <stdio.h>

#include "components.h"

#define OK(call) assert((call) == SYN_OK)

enum { TIMEOUT_MS = 30000 };

int main(int argument_count, char **arguments) {
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    syn_world *world = NULL;
    syn_ticket ticket = 0;
    assert(argument_count == 2);
    OK(syn_documents_create(&documents));
    OK(components_add_schemas(documents));
    OK(syn_engine_create(documents, NULL, NULL, &engine));
    OK(syn_world_create(engine, NULL, &world));
    OK(syn_world_connect(world, SYN_TEXT(arguments[1]), NULL, &ticket));
    OK(syn_ticket_wait(world, ticket, TIMEOUT_MS));

    syn_entity amp = 0;
    components_dial dial;
    OK(syn_world_find_entity(world, SYN_TEXT("Amp"), &amp));
    OK(components_dial_find(world, amp, &dial));
    assert(puts("holds it") >= 0 && fflush(stdout) == 0);

    float gain = 0;
    OK(components_dial_get_gain(dial, &gain));
    while (gain != 0.25F) {
        OK(syn_world_poll(world, TIMEOUT_MS));
        OK(components_dial_get_gain(dial, &gain));
    }
    int64_t turns = 0;
    OK(components_dial_get_turns(dial, &turns));
    OK(components_dial_set_turns(dial, turns + 1));
    OK(components_dial_add(world, amp, &dial));
    OK(components_dial_set_gain(dial, 0.75F));
    OK(syn_world_flush(world, &ticket));
    OK(syn_ticket_wait(world, ticket, TIMEOUT_MS));
    return 0;
}

/* Joins a space with only its lobby, and then fetches each entity that a search finds.
 *
 *     visitor ws://127.0.0.1:7420/museum statue
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <syntity/syntity.h>

enum { TIMEOUT_MS = 10000 };

/* Ends the program with the world's message if a call failed. */
static void check(syn_world *world, syn_status status) {
    if (status != SYN_OK) {
        syn_text message;
        syn_world_get_error(world, &message);
        fprintf(stderr, "%s\n", message.data);
        exit(EXIT_FAILURE);
    }
}

static void print_count(syn_world *world) {
    uint32_t count;
    check(world, syn_world_get_entities(world, NULL, 0, &count));
    printf("holds %" PRIu32 "\n", count);
}

static void visit(syn_world *world, const char *url, const char *text) {
    syn_interest *interest;
    syn_ticket ticket;
    check(world, syn_interest_create(&interest));
    check(world, syn_interest_add_subtree(interest, SYN_TEXT("Lobby"), SYN_ANY_DEPTH));
    check(world, syn_world_set_interest(world, interest, &ticket)); /* Offline, done at once. */
    check(world, syn_world_connect(world, SYN_TEXT(url), NULL, &ticket));
    check(world, syn_ticket_wait(world, ticket, TIMEOUT_MS));
    print_count(world);

    check(world, syn_world_search(world, SYN_TEXT(text), 10, &ticket));
    check(world, syn_ticket_wait(world, ticket, TIMEOUT_MS));
    syn_search_result found = {.size = sizeof found};
    for (uint32_t at = 0; syn_world_get_search_result_at(world, at, &found) == SYN_OK; at++) {
        syn_text id;
        check(world, syn_world_format_id(world, &found.id, &id));
        check(world, syn_interest_add_subtree(interest, id.data, id.length, SYN_ANY_DEPTH));
    }
    check(world, syn_world_set_interest(world, interest, &ticket));
    syn_interest_destroy(interest); /* The world has a copy. */
    check(world, syn_ticket_wait(world, ticket, TIMEOUT_MS));
    print_count(world);
}

int main(int argument_count, char **arguments) {
    if (argument_count != 3) {
        fputs("Usage: visitor URL TEXT\n", stderr);
        return 2;
    }
    syn_engine *engine = NULL;
    syn_world *world = NULL;
    if (syn_engine_create(NULL, NULL, NULL, &engine) != SYN_OK ||
        syn_world_create(engine, NULL, &world) != SYN_OK) {
        return EXIT_FAILURE;
    }
    visit(world, arguments[1], arguments[2]);
    syn_world_destroy(world);
    syn_engine_destroy(engine);
    return EXIT_SUCCESS;
}

/* Random interests, and searches. */
#include "simulator.h"
#include "wire/bytes.h"

/* An id, or a key that random edits and probes ensure. */
static syn_id_digits any_name(simulation *run, syn_world *world) {
    static const syn_id_digits keys[] = {{"a"}, {"b"}, {"@board 0"}, {"@ledger 0"}, {"@switch 0"}};
    uint32_t slot = syn_peek_entity(world, any_entity(run, world));
    return slot && syn_entity_is_shared(world, slot) && draw(run, 4)
               ? syn_id_format(syn_slot_id(&world->entities, slot))
               : keys[draw(run, SYN_COUNT_OF(keys))];
}

static uint32_t any_depth(simulation *run) {
    return draw(run, 2) ? SYN_ANY_DEPTH : draw(run, 3);
}

syn_interest *any_interest(simulation *run, syn_world *world) {
    static const syn_type_id types[] = {LAMP, BELL, BAG, SYN_TRANSFORM};
    static const float radii[] = {0.1F, 0.24F, 0.7F, 300};
    syn_interest *interest = NULL;
    if (!run->has_views || syn_same_id(run->anchor, (syn_id){0}) || draw(run, 6) == 0) {
        return NULL;
    }
    rig_require(&run->rig, syn_interest_create(&interest) == SYN_OK, "out of memory");
    if (draw(run, 8)) {
        syn_interest_add_subtree(interest, SYN_TEXT(syn_id_format(run->anchor).text), 0);
    }
    for (uint32_t count = draw(run, 4); count > 0; count--) {
        syn_id_digits root = any_name(run, world);
        syn_interest_add_subtree(interest, SYN_TEXT(root.text), any_depth(run));
    }
    if (draw(run, 6) == 0) {
        syn_interest_add_roots(interest, any_depth(run));
    }
    if (draw(run, 3) == 0) {
        syn_digits type = syn_number_from_int((int64_t)types[draw(run, SYN_COUNT_OF(types))]);
        syn_interest_add_type(interest, SYN_TEXT(type.text));
    }
    float radius = radii[draw(run, SYN_COUNT_OF(radii))];
    uint32_t choice = draw(run, 4);
    if (choice == 0) {
        syn_id_digits target = any_name(run, world);
        syn_interest_set_near_entity(interest, SYN_TEXT(target.text), radius);
    } else if (choice == 1) {
        syn_interest_set_near_position(interest, (float)draw(run, 9) / 4, 0, 0, radius);
    }
    return interest;
}

void ask_question(simulation *run, actor *who) {
    open_wait wait = {0};
    syn_client *client = who->peer->client;
    syn_interest *interest = any_interest(run, syn_space_world(run->rig.space));
    const syn_search search = {.text = syn_text_of("a"), .limit = 3};
    bool searches = draw(run, 8) == 0;
    if (who->wait_count < MAX_WAITS &&
        (searches ? syn_client_search(client, &search, &wait.ticket)
                  : syn_client_set_interest(client, interest, &wait.ticket)) == SYN_OK) {
        who->waits[who->wait_count++] = wait;
        run->totals->interests += !searches;
    }
    syn_interest_destroy(interest);
}
